//===- Platforms.cpp - Choosing one of an export's platforms --------------===//

// `jax.global_constant` marks the index in each function, but cannot be used to
// find it: an export that another calls numbers its platforms in its own way.

#include "passes/stablehlo/Format/Platforms.h"

#include "passes/stablehlo/Format/Calls.h"
#include "passes/stablehlo/IR/ControlOps.h"
#include "passes/stablehlo/IR/ElementwiseOps.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace mlird::stablehlo {

namespace {
using Index = std::optional<int32_t>;

/// What a function's callers say of it.
struct Callers {
  /// The mentions that are in functions not yet visited.
  size_t numWaiting = 0;
  bool any = false;
  /// The arguments on which all calls so far agree.
  SmallVector<Index> arguments;
};
} // namespace

static bool isIndexType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == 0 &&
         (tensor.getElementType().isSignlessInteger(32) ||
          tensor.getElementType().isSignlessInteger(64));
}

static Index getIndex(Value value) {
  APInt index;
  if (!isIndexType(value.getType()) ||
      !matchPattern(value, m_ConstantInt(&index)) || !index.isSignedIntN(32))
    return std::nullopt;
  return index.getSExtValue();
}

static void replaceWithIndex(Value value, int32_t index) {
  if (value.use_empty() || !isIndexType(value.getType()))
    return;
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto type = cast<RankedTensorType>(value.getType());
  value.replaceAllUsesWith(ConstantOp::create(
      builder, value.getLoc(),
      DenseElementsAttr::get(type, APInt(type.getElementTypeBitWidth(), index,
                                         /*isSigned=*/true))));
}

/// JAX converts and clamps an index on its way to a `case`.
static Index evaluate(Operation *op) {
  if (auto convert = dyn_cast<ConvertOp>(op))
    return getIndex(convert.getOperand());
  if (auto clamp = dyn_cast<ClampOp>(op)) {
    Index least = getIndex(clamp.getMin()), most = getIndex(clamp.getMax());
    if (Index index = getIndex(clamp.getOperand()); least && most && index)
      return std::min(std::max(*index, *least), *most);
  }
  return std::nullopt;
}

/// Null if the branch is not known, or gives other types than the op.
static Block *findBranch(Operation *op) {
  auto choice = dyn_cast<CaseOp>(op);
  Index index = choice ? getIndex(choice.getIndex()) : std::nullopt;
  if (!index)
    return nullptr;
  Block &branch =
      op->getRegion(std::min<unsigned>(*index, op->getNumRegions() - 1))
          .front();
  return llvm::equal(branch.back().getOperandTypes(), op->getResultTypes())
             ? &branch
             : nullptr;
}

static void dropOtherBranches(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (Block *branch = findBranch(&op)) {
      dropOtherBranches(*branch);
      op.replaceAllUsesWith(branch->back().getOperands());
      branch->back().erase();
      block.getOperations().splice(op.getIterator(), branch->getOperations());
      op.erase();
    } else if (Index index = evaluate(&op)) {
      replaceWithIndex(op.getResult(0), *index);
    } else {
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          dropOtherBranches(nested);
    }
  }
}

static void noteCall(Operation *user, Callers &callers) {
  SmallVector<Index> arguments;
  if (isa<func::CallOp, CompositeOp>(user))
    arguments = llvm::map_to_vector(user->getOperands(), getIndex);
  if (!std::exchange(callers.any, true))
    callers.arguments = arguments;
  callers.arguments.resize(
      std::min(callers.arguments.size(), arguments.size()));
  for (auto [known, given] : llvm::zip(callers.arguments, arguments))
    if (known != given)
      known.reset();
}

void choosePlatform(func::FuncOp main, int64_t index) {
  replaceWithIndex(main.getArgument(0), static_cast<int32_t>(index));
  (void)main.eraseArgument(0);

  // A function's turn comes after all its callers', so never if it recurses.
  auto module = main->getParentOfType<ModuleOp>();
  SymbolTable symbols(module);
  DenseMap<StringAttr, Callers> callersOf;
  walkCallees(module, [&](Operation *, StringAttr callee) {
    ++callersOf[callee].numWaiting;
  });
  SmallVector<func::FuncOp> ready = {main};
  while (!ready.empty()) {
    func::FuncOp function = ready.pop_back_val();
    if (function.isExternal())
      continue;
    walkCallees(function, [&](Operation *, StringAttr callee) {
      if (--callersOf[callee].numWaiting == 0)
        if (auto next = symbols.lookup<func::FuncOp>(callee))
          ready.push_back(next);
    });
    Callers callers = callersOf.lookup(function.getSymNameAttr());
    if (function != main && !callers.any)
      continue;
    for (auto [argument, known] :
         llvm::zip(function.getArguments(), callers.arguments))
      if (known)
        replaceWithIndex(argument, *known);
    dropOtherBranches(function.front());
    walkCallees(function, [&](Operation *user, StringAttr callee) {
      noteCall(user, callersOf[callee]);
    });
  }
}

} // namespace mlird::stablehlo
