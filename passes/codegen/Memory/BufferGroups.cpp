//===- BufferGroups.cpp - Which memrefs may be the same buffer ------------===//

#include "passes/codegen/Memory/BufferGroups.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;

namespace mlird::codegen {

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

static bool isPlainControlFlow(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp>(op);
}

/// The memrefs that `use` passes its buffer on to.
static SmallVector<Value, 2> getReceivers(OpOperand &use) {
  Operation *op = use.getOwner(), *parent = op->getParentOp();
  unsigned number = use.getOperandNumber();
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return {loop.getTiedLoopRegionIterArg(&use), loop.getTiedLoopResult(&use)};
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return {loop.getBeforeArguments()[number]};
  if (auto condition = dyn_cast<scf::ConditionOp>(op))
    return {condition.getParentOp().getAfterArguments()[number - 1],
            parent->getResult(number - 1)};
  if (isa<scf::YieldOp>(op) && isPlainControlFlow(parent)) {
    if (auto loop = dyn_cast<scf::WhileOp>(parent))
      return {loop.getBeforeArguments()[number]};
    return {parent->getResult(number)};
  }
  auto view = dyn_cast<ViewLikeOpInterface>(op);
  if ((view && view.getViewSource() == use.get()) ||
      isa<memref::CastOp, memref::TransposeOp, memref::ExtractStridedMetadataOp,
          arith::SelectOp>(op))
    if (isBuffer(op->getResult(0)))
      return {op->getResult(0)};
  return {};
}

/// For a use that has no receivers. A callee borrows its arguments, but it may
/// return one.
static bool isExit(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return &use == &store.getValueMutable();
  if (llvm::any_of(op->getResults(), isBuffer) && !isa<memref::ReshapeOp>(op) &&
      !hasEffect<MemoryEffects::Allocate>(op))
    return true;
  return op->hasTrait<OpTrait::IsTerminator>() ||
         isa<UnrealizedConversionCastOp, memref::ReallocOp>(op) ||
         hasEffect<MemoryEffects::Free>(op) ||
         !isa<func::CallOp, MemoryEffectOpInterface>(op);
}

std::vector<BufferGroup> findBufferGroups(func::FuncOp function) {
  SmallVector<Value> buffers;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    llvm::copy_if(op->getResults(), std::back_inserter(buffers), isBuffer);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::copy_if(block.getArguments(), std::back_inserter(buffers),
                      isBuffer);
  });
  llvm::EquivalenceClasses<Value> classes;
  DenseSet<Value> receivers;
  for (Value buffer : buffers) {
    classes.insert(buffer);
    for (OpOperand &use : buffer.getUses()) {
      for (Value receiver : getReceivers(use)) {
        classes.unionSets(buffer, receiver);
        receivers.insert(receiver);
      }
    }
  }

  std::vector<BufferGroup> groups;
  DenseMap<Value, size_t> numbers;
  for (Value buffer : buffers) {
    auto [number, isNew] =
        numbers.try_emplace(classes.getLeaderValue(buffer), groups.size());
    BufferGroup &group = isNew ? groups.emplace_back() : groups[number->second];
    if (!receivers.contains(buffer))
      group.sources.push_back(buffer);
    for (OpOperand &use : buffer.getUses()) {
      if (isa<memref::DeallocOp>(use.getOwner()))
        group.frees.push_back(use.getOwner());
      else if (getReceivers(use).empty())
        isExit(use) ? group.exits.push_back(&use)
                    : group.accesses.push_back(&use);
    }
  }
  return groups;
}

bool mayWrite(OpOperand &use) {
  auto op = dyn_cast<MemoryEffectOpInterface>(use.getOwner());
  if (!op)
    return true;
  SmallVector<MemoryEffects::EffectInstance> effects;
  op.getEffects(effects);
  return llvm::any_of(effects, [&](MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Write>(effect.getEffect()) &&
           (!effect.getValue() || effect.getValue() == use.get());
  });
}

} // namespace mlird::codegen
