//===- Prepare.cpp - Readies a module for its operators -------------------===//

#include "passes/tf/ToLinalg/Prepare.h"

#include "passes/tf/IR/Ops.h"
#include "passes/tf/ToLinalg/Flag.h"
#include "passes/tf/ToLinalg/Lists.h"
#include "passes/tf/Transforms/Globals.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::tf {

SmallVector<StringRef> getEntryNames(Operation *function) {
  if (function->hasAttr(exportedNamesAttrName))
    return llvm::map_to_vector(getExportedNames(function),
                               std::mem_fn(&StringAttr::getValue));
  auto symbol = cast<SymbolOpInterface>(function);
  if (symbol.isPublic())
    return {symbol.getName()};
  return {};
}

/// Starts each entry point with
///
///   scf.if %pending {
///     pending = false
///     func.call @initializer()
///   }
static void runOnFirstCall(ModuleOp module, SymbolTable &symbols,
                           ArrayRef<func::FuncOp> initializers) {
  Flag pending(symbols, "initialization_pending", true);
  for (auto entry : module.getOps<func::FuncOp>()) {
    if (entry.isExternal() || getEntryNames(entry).empty())
      continue;
    auto b = ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &entry.front());
    auto once = scf::IfOp::create(b, pending.load(b), /*withElseRegion=*/false);
    b.setInsertionPointToStart(once.thenBlock());
    pending.store(b, false);
    for (func::FuncOp initializer : initializers)
      func::CallOp::create(b, initializer);
  }
}

static LogicalResult lowerSession(ModuleOp module) {
  SymbolTable symbols(module);
  FailureOr<SmallVector<func::FuncOp>> initializers =
      getInitializers(module, symbols);
  if (failed(initializers))
    return emitError(module.getLoc()) << "a session initializer has no body";
  SmallVector<func::FuncOp> withWork;
  for (func::FuncOp function : *initializers) {
    function.setPrivate();
    function->removeAttr(exportedNamesAttrName);
    if (function.getBody().hasOneBlock() &&
        llvm::all_of(function.front(),
                     [](Operation &op) { return isMemoryEffectFree(&op); }))
      continue;
    if (function.getNumArguments() != 0)
      return emitError(function.getLoc())
             << "session initializer '" << function.getName()
             << "' takes arguments, such as assets, which is not supported";
    withWork.push_back(function);
  }
  if (!withWork.empty())
    runOnFirstCall(module, symbols, withWork);
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (isa<AssetOp, SessionInitializerOp>(op))
      op.erase();
  return success();
}

/// Strings cannot be lowered, but the constant ones can word the assertion.
static void foldAssertData(Operation *op) {
  SmallVector<StringRef> words;
  for (Value data : llvm::drop_begin(op->getOperands())) {
    Operation *source = data.getDefiningOp();
    if (!isNamed(source, "tf.Const"))
      continue;
    if (auto text = source->getAttrOfType<DenseStringElementsAttr>("value"))
      llvm::append_range(words, text.getRawStringData());
  }
  op->setDiscardableAttr(
      "message", StringAttr::get(op->getContext(), llvm::join(words, " ")));
  op->eraseOperands(1, op->getNumOperands() - 1);
}

static bool isUnusedText(Operation *op) {
  return isNamed(op, "tf.Const") && op->use_empty() &&
         op->getAttrOfType<DenseStringElementsAttr>("value");
}

/// Any other op would take the tensor that stands for a list as its value.
static bool knowsLists(Operation *op) {
  static constexpr StringLiteral names[] = {
      "tf.AddN",     "tf.Cast",         "tf.Identity", "tf.IdentityN",
      "tf.Snapshot", "tf.StopGradient", "tf.ZerosLike"};
  StringRef name = op->getName().getStringRef();
  return op->isRegistered() || name.contains("TensorList") ||
         llvm::is_contained(names, name);
}

static LogicalResult checkLists(Operation *op) {
  if (auto function = dyn_cast<func::FuncOp>(op);
      function && isList(function.getResultTypes()) &&
      !getEntryNames(op).empty())
    return emitError(op->getLoc())
           << "entry point '" << getEntryNames(op).front()
           << "' returns a tensor list, which is not supported";
  if (!knowsLists(op) &&
      (isList(op->getOperandTypes()) || isList(op->getResultTypes())))
    return emitError(op->getLoc())
           << "'" << op->getName() << "' is not supported on variants";
  return success();
}

LogicalResult prepareModule(ModuleOp module) {
  if (failed(lowerSession(module)))
    return failure();
  module.walk([](Operation *op) {
    if (isNamed(op, "tf.Assert") && op->getNumOperands() > 0)
      foldAssertData(op);
  });
  WalkResult walk = module.walk([](Operation *op) -> WalkResult {
    if (!isUnusedText(op))
      return checkLists(op);
    op->erase();
    return success();
  });
  return failure(walk.wasInterrupted());
}

} // namespace mlird::tf
