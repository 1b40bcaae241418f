//===- GroupKernels.cpp - Joins a reduction with its neighbours -----------===//

//   %sums = memref.alloc()                     %out = memref.alloc()
//   linalg.fill outs(%sums)                    scf.execute_region {
//   linalg.matmul ins(%x, %w) outs(%sums)        %sums = memref.alloc()
//   memref.dealloc %x                      =>    linalg.fill outs(%sums)
//   %out = memref.alloc()                        linalg.matmul ...
//   linalg.add ins(%sums, %b) outs(%out)         linalg.add ...
//   memref.dealloc %sums                         memref.dealloc %sums
//                                              } {mlird.kernel}
//                                              memref.dealloc %x

#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Kernels/Group.h"
#include "passes/codegen/Kernels/Steps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace mlird::codegen {

/// An op moves past at most so many others, which keeps the time linear.
constexpr int maxDistance = 200;

std::optional<Group> Group::match(scf::ExecuteRegionOp region) {
  if (!region->hasAttr(groupAttribute) || region.getNumResults() != 0 ||
      !region.getRegion().hasOneBlock())
    return std::nullopt;
  SmallVector<Operation *> ops(llvm::make_pointer_range(
      region.getRegion().front().without_terminator()));
  Group group;
  if (ops.size() == 5) {
    group.alloc = dyn_cast<memref::AllocOp>(ops[0]);
    group.epilogue = dyn_cast<linalg::LinalgOp>(ops[3]);
    group.dealloc = dyn_cast<memref::DeallocOp>(ops[4]);
    if (!group.alloc || !group.epilogue || !group.dealloc ||
        group.dealloc.getMemref() != group.alloc.getMemref())
      return std::nullopt;
    ops = {ops[1], ops[2]};
  }
  if (ops.size() != 2)
    return std::nullopt;
  group.fill = dyn_cast<linalg::FillOp>(ops[0]);
  group.reduction = dyn_cast<linalg::LinalgOp>(ops[1]);
  if (!group.fill || !group.reduction ||
      !llvm::equal(group.fill.getOutputs(), group.reduction.getDpsInits()))
    return std::nullopt;
  Value sums = group.fill.output();
  if (group.fill.value().getType() != getElementTypeOrSelf(sums) ||
      llvm::count(group.reduction->getOperands(), sums) != 1 ||
      (group.alloc && group.alloc.getMemref() != sums))
    return std::nullopt;
  return group;
}

/// The buffer that `view` is a part of, as far as the ops show.
static Value getRoot(Value view) {
  while (Operation *op = view.getDefiningOp()) {
    if (!isa<ViewLikeOpInterface, memref::ExtractStridedMetadataOp>(op))
      break;
    view = op->getOperand(0);
  }
  return view;
}

/// Whether `fresh` is an allocation that `other` cannot lie in.
static bool isNewerThan(Value fresh, Value other) {
  auto alloc = fresh.getDefiningOp<memref::AllocOp>();
  if (!alloc || fresh == other)
    return false;
  if (isa_and_present<memref::AllocOp, memref::GetGlobalOp>(
          other.getDefiningOp()))
    return true;
  Operation *inside = other.getParentBlock()->findAncestorOpInBlock(*alloc);
  return inside && (isa<BlockArgument>(other) ||
                    other.getDefiningOp()->isBeforeInBlock(inside));
}

namespace {

class GroupFinder {
public:
  explicit GroupFinder(ModuleOp module) : symbols(module) {}

  std::optional<Group> find(linalg::LinalgOp reduction);

private:
  bool isConstant(Value root) const;
  bool overlap(ValueRange xs, ValueRange ys) const;
  bool mayPass(Operation *op, ValueRange read, ValueRange written) const;
  linalg::FillOp findFill(linalg::LinalgOp reduction) const;
  void findEpilogue(Group &group, Nest &nest);

  SymbolTable symbols;
  DenseSet<Operation *> epilogues;
};

} // namespace

bool GroupFinder::isConstant(Value root) const {
  auto address = root.getDefiningOp<memref::GetGlobalOp>();
  auto global =
      address ? symbols.lookup<memref::GlobalOp>(address.getName()) : nullptr;
  return global && global.getConstant();
}

/// Whether a write to one side might show on the other.
bool GroupFinder::overlap(ValueRange xs, ValueRange ys) const {
  auto isBuffer = [](Value value) {
    return isa<BaseMemRefType>(value.getType());
  };
  for (Value x :
       llvm::map_range(llvm::make_filter_range(xs, isBuffer), getRoot))
    for (Value y :
         llvm::map_range(llvm::make_filter_range(ys, isBuffer), getRoot))
      if (!isConstant(x) && !isConstant(y) && !isNewerThan(x, y) &&
          !isNewerThan(y, x))
        return true;
  return false;
}

/// Whether an op that reads and writes those buffers may change places with
/// `op`. The frees between them are moved along.
bool GroupFinder::mayPass(Operation *op, ValueRange read,
                          ValueRange written) const {
  if (isa<memref::AllocOp, memref::DeallocOp, cf::AssertOp>(op))
    return true;
  std::optional<SmallVector<MemoryEffects::EffectInstance>> effects =
      getEffectsRecursively(op);
  return effects && llvm::all_of(*effects, [&](const auto &effect) {
           Value buffer = effect.getValue();
           return buffer && !overlap(buffer, written) &&
                  (isa<MemoryEffects::Read>(effect.getEffect()) ||
                   !overlap(buffer, read));
         });
}

linalg::FillOp GroupFinder::findFill(linalg::LinalgOp reduction) const {
  Value sums = reduction.getDpsInits()[0];
  Operation *op = reduction->getPrevNode();
  for (int passed = 0; op && passed < maxDistance;
       op = op->getPrevNode(), ++passed) {
    if (auto fill = dyn_cast<linalg::FillOp>(op); fill && fill.output() == sums)
      return fill.value().getType() == getElementTypeOrSelf(sums) ? fill
                                                                  : nullptr;
    if (!mayPass(op, {}, sums))
      break;
  }
  return nullptr;
}

void GroupFinder::findEpilogue(Group &group, Nest &nest) {
  auto alloc = group.fill.output().getDefiningOp<memref::AllocOp>();
  if (!alloc)
    return;
  linalg::LinalgOp epilogue;
  memref::DeallocOp dealloc;
  for (Operation *user : alloc->getUsers()) {
    if (user == group.fill || user == group.reduction || user == epilogue)
      continue;
    if (user->getBlock() != alloc->getBlock())
      return;
    if (!dealloc && isa<memref::DeallocOp>(user))
      dealloc = cast<memref::DeallocOp>(user);
    else if (!epilogue && isa<linalg::LinalgOp>(user))
      epilogue = cast<linalg::LinalgOp>(user);
    else
      return;
  }
  SmallVector<Value> inputs = group.reduction.getDpsInputs();
  if (!epilogue || !dealloc || epilogues.contains(epilogue) ||
      failed(nest.addEpilogue(epilogue)) ||
      overlap(SmallVector<Value>(epilogue.getDpsInits()), inputs))
    return;
  Operation *op = group.reduction->getNextNode();
  for (int passed = 0; op != epilogue; op = op->getNextNode(), ++passed)
    if (!op || passed == maxDistance || !mayPass(op, inputs, {}))
      return;
  epilogues.insert(epilogue);
  group.epilogue = epilogue;
  group.alloc = alloc;
  group.dealloc = dealloc;
}

std::optional<Group> GroupFinder::find(linalg::LinalgOp reduction) {
  auto decline = [](const Twine &) { return failure(); };
  FailureOr<Nest> nest = Nest::match(reduction, /*reassociate=*/true, decline);
  if (failed(nest) || nest->outputs.size() != 1 || !mayFuse(reduction, *nest) ||
      overlap(nest->outputs.front().buffer, reduction.getDpsInputs()))
    return std::nullopt;
  Group group{findFill(reduction), reduction};
  if (!group.fill)
    return std::nullopt;
  findEpilogue(group, *nest);
  return group;
}

static void formRegion(Group &group) {
  Operation *last = group.epilogue ? group.epilogue : group.reduction;
  SmallVector<Operation *> frees;
  for (Operation *op = group.reduction; op != last; op = op->getNextNode())
    if (isa<memref::DeallocOp>(op))
      frees.push_back(op);

  OpBuilder b(last);
  auto region = scf::ExecuteRegionOp::create(
      b, b.getFusedLoc({last->getLoc(), group.reduction.getLoc()}),
      TypeRange());
  region->setAttr(groupAttribute, b.getUnitAttr());
  b.createBlock(&region.getRegion());
  Operation *yield = scf::YieldOp::create(b, region.getLoc());
  for (Operation *op :
       std::array<Operation *, 5>{group.alloc, group.fill, group.reduction,
                                  group.epilogue, group.dealloc})
    if (op)
      op->moveBefore(yield);
  for (Operation *free : llvm::reverse(frees))
    free->moveAfter(region);
}

/// Leaves an allocation only the users that need its memory.
static void foldSizes(ModuleOp module) {
  module.walk([](memref::DimOp size) {
    auto alloc = size.getSource().getDefiningOp<memref::AllocOp>();
    std::optional<int64_t> axis = size.getConstantIndex();
    if (!alloc || !axis || *axis < 0 || *axis >= alloc.getType().getRank())
      return;
    OpBuilder b(size);
    size.replaceAllUsesWith(
        b.createOrFold<memref::DimOp>(size.getLoc(), alloc, *axis));
    size.erase();
  });
}

LogicalResult groupKernels(ModuleOp module) {
  foldSizes(module);
  // Of two reductions with one user, the later has less far to move.
  GroupFinder finder(module);
  SmallVector<Group> groups;
  module.walk<WalkOrder::PostOrder, ReverseIterator>([&](linalg::LinalgOp op) {
    if (op->getParentOp()->hasAttr(groupAttribute))
      return;
    if (std::optional<Group> group = finder.find(op))
      groups.push_back(*group);
  });
  for (Group &group : llvm::reverse(groups))
    formRegion(group);
  return success();
}

} // namespace mlird::codegen
