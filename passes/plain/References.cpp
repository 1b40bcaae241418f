//===- References.cpp - Frees tensors and memrefs after their last use ----===//

// Each tensor value holds one reference. An op that takes one over gets the
// value's own at its last use, and otherwise a new one:
//
//   %b = tensor.insert %x into %a          retain(%a)
//   %y = tensor.extract %a          =>     %b = tensor.insert %x into %a
//                                          %y = tensor.extract %a
//                                          release(%a)
//
// Whether a write needs a copy is then decided by the count, at run time.

#include "passes/plain/Builder.h"
#include "passes/plain/Steps.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::plain {
namespace {

using ValueSet = SetVector<Value>;

class ReferenceCounter {
public:
  explicit ReferenceCounter(ModuleOp module) : b(module) {}

  /// `given` are the values from outside whose references `region` takes over.
  void visit(Region &region, ArrayRef<Value> given);

private:
  void findLiveValues(Region &region);
  void visit(Block &block, SmallVector<Value> owned);
  void visit(Operation *op, ValueSet ending);
  void visitEdges(Operation *branch, ArrayRef<Value> owned);
  void count(StringRef change, Value tensor) {
    b.call(change, nullptr, b.getHandle(tensor));
  }

  Builder b;
  /// The tensors of its region's other blocks that a block or a later one uses.
  DenseMap<Block *, ValueSet> liveIn;
};

} // namespace

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

/// Whether the op takes over the reference. Any other only borrows it.
static bool consumes(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return writer.isDpsInit(&use);
  if (isa<tensor::CastOp, tensor::BitcastOp, tensor::ReshapeOp,
          tensor::ExpandShapeOp, tensor::CollapseShapeOp>(op))
    return use.getOperandNumber() == 0;
  return op->hasTrait<OpTrait::IsTerminator>() ||
         isa<CallOpInterface, scf::ForOp, scf::WhileOp,
             UnrealizedConversionCastOp>(op);
}

static SmallVector<Value> getDefinedTensors(Block &block) {
  SmallVector<Value> tensors;
  llvm::copy_if(block.getArguments(), std::back_inserter(tensors), isTensor);
  for (Operation &op : block)
    llvm::copy_if(op.getResults(), std::back_inserter(tensors), isTensor);
  return tensors;
}

void ReferenceCounter::findLiveValues(Region &region) {
  for (Block &home : region) {
    for (Value tensor : getDefinedTensors(home)) {
      SmallVector<Block *> pending;
      for (Operation *user : tensor.getUsers())
        pending.push_back(region.findAncestorBlockInRegion(*user->getBlock()));
      while (!pending.empty())
        if (Block *block = pending.pop_back_val();
            block != &home && liveIn[block].insert(tensor))
          llvm::append_range(pending, block->getPredecessors());
    }
  }
}

/// Each edge gets a block, which takes a reference for each tensor that it
/// passes, and drops those of the values that are needed no more.
void ReferenceCounter::visitEdges(Operation *branch, ArrayRef<Value> owned) {
  for (BlockOperand &edge : branch->getBlockOperands()) {
    Block *target = edge.get();
    auto ending = llvm::filter_to_vector(
        owned, [&](Value tensor) { return !liveIn[target].contains(tensor); });
    if (ending.empty() && llvm::none_of(target->getArguments(), isTensor))
      continue;
    Block *between = b.createBlock(
        target, target->getArgumentTypes(),
        SmallVector<Location>(target->getNumArguments(), b.getLoc()));
    for (Value passed : between->getArguments())
      if (isTensor(passed))
        count("retain", passed);
    for (Value tensor : ending)
      count("release", tensor);
    cf::BranchOp::create(b, target, between->getArguments());
    edge.set(between);
  }
}

/// `ending` are the owned values that nothing after `op` uses.
void ReferenceCounter::visit(Operation *op, ValueSet ending) {
  b.startAt(op);
  if (op->hasSuccessors())
    return visitEdges(op, ending.getArrayRef());
  auto isOnlyUse = [&](OpOperand &use) {
    return llvm::none_of(use.get().getUses(), [&](OpOperand &other) {
      return &other != &use && op->isAncestor(other.getOwner());
    });
  };
  bool isExit = op->hasTrait<OpTrait::IsTerminator>();
  for (OpOperand &use : op->getOpOperands())
    if (isTensor(use.get()) && consumes(use) &&
        !(ending.contains(use.get()) && (isExit || isOnlyUse(use)) &&
          ending.remove(use.get())))
      count("retain", use.get());

  // Just one region runs, once, so it can have what ends here.
  bool handsOver =
      isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op) &&
      llvm::all_of(op->getRegions(),
                   [](Region &region) { return region.hasOneBlock(); });
  for (Region &region : op->getRegions())
    visit(region, handsOver ? ending.getArrayRef() : ArrayRef<Value>());
  if (handsOver)
    ending.clear();
  for (Value result : op->getResults())
    if (isTensor(result) && result.use_empty())
      ending.insert(result);
  b.startAt(op);
  if (!isExit)
    b.setInsertionPointAfter(op);
  for (Value tensor : ending)
    count("release", tensor);
}

void ReferenceCounter::visit(Block &block, SmallVector<Value> owned) {
  owned.append(getDefinedTensors(block));
  DenseMap<Operation *, ValueSet> endings;
  SmallVector<Value> unused;
  for (Value tensor : owned) {
    Operation *last = nullptr;
    for (Operation *user : tensor.getUsers())
      if (Operation *op = block.findAncestorOpInBlock(*user);
          op && (!last || last->isBeforeInBlock(op)))
        last = op;
    if (llvm::any_of(block.getSuccessors(), [&](Block *next) {
          return liveIn[next].contains(tensor);
        }))
      last = &block.back();
    if (last)
      endings[last].insert(tensor);
    else if (!isa<OpResult>(tensor) || tensor.getParentBlock() != &block)
      unused.push_back(tensor);
  }
  auto ops = llvm::to_vector(llvm::make_pointer_range(block));
  b.setInsertionPointToStart(&block);
  for (Value tensor : unused)
    count("release", tensor);
  for (Operation *op : ops)
    visit(op, endings.lookup(op));
}

void ReferenceCounter::visit(Region &region, ArrayRef<Value> given) {
  if (!region.hasOneBlock())
    findLiveValues(region);
  for (Block *block : llvm::to_vector(llvm::make_pointer_range(region))) {
    SmallVector<Value> owned(given);
    llvm::append_range(owned, liveIn.lookup(block));
    visit(*block, std::move(owned));
  }
}

/// The last op in its block that uses `alloc` or a view of it. Null if the
/// buffer may be freed already, or be used in a way that this does not follow.
static Operation *findLastUse(memref::AllocOp alloc) {
  Operation *last = alloc;
  SmallVector<Value> views = {alloc};
  while (!views.empty()) {
    for (OpOperand &use : views.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      Operation *op = alloc->getBlock()->findAncestorOpInBlock(*user);
      bool isView = isa<memref::SubViewOp, memref::CastOp, memref::ViewOp,
                        memref::ExpandShapeOp, memref::CollapseShapeOp,
                        memref::ReinterpretCastOp, memref::TransposeOp>(user);
      bool isAccess =
          isa<linalg::LinalgOp, memref::LoadOp, memref::CopyOp, memref::DimOp,
              VectorTransferOpInterface, vector::LoadOp, vector::StoreOp,
              vector::GatherOp, bufferization::ToTensorOp,
              bufferization::MaterializeInDestinationOp>(user) ||
          (isa<memref::StoreOp>(user) && use.getOperandNumber() > 0);
      if (!op || !(isView || isAccess))
        return nullptr;
      if (isView)
        views.push_back(user->getResult(0));
      if (last->isBeforeInBlock(op))
        last = op;
    }
  }
  return last;
}

LogicalResult freeMemory(ModuleOp module) {
  SmallVector<std::pair<memref::AllocOp, Operation *>> frees;
  module.walk([&](memref::AllocOp alloc) {
    if (Operation *last = findLastUse(alloc))
      frees.emplace_back(alloc, last);
  });
  OpBuilder b(module.getContext());
  for (auto [alloc, last] : frees) {
    b.setInsertionPointAfter(last);
    memref::DeallocOp::create(b, alloc.getLoc(), alloc);
  }

  ReferenceCounter counter(module);
  for (auto function : llvm::to_vector(module.getOps<FunctionOpInterface>()))
    counter.visit(function.getFunctionBody(), {});
  return success();
}

} // namespace mlird::plain
