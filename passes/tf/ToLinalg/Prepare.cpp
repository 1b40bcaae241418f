//===- Prepare.cpp - Readies a module for its operators -------------------===//

#include "passes/tf/ToLinalg/Prepare.h"

#include "passes/tf/IR/Ops.h"
#include "passes/tf/ToLinalg/Flag.h"
#include "passes/tf/ToLinalg/Variants.h"
#include "passes/tf/Transforms/Globals.h"
#include "passes/tf/Transforms/TFBuilder.h"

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

/// Any other op would take the handle of a record for its value.
static bool knowsVariants(Operation *op) {
  static constexpr StringLiteral names[] = {
      "tf.AddN",      "tf.Cast",     "tf.FakeParam",    "tf.Identity",
      "tf.IdentityN", "tf.Snapshot", "tf.StopGradient", "tf.ZerosLike"};
  StringRef name = op->getName().getStringRef();
  return op->isRegistered() || name.contains("TensorList") ||
         name.starts_with("tf.Optional") || llvm::is_contained(names, name);
}

static LogicalResult checkVariants(Operation *op) {
  if (auto function = dyn_cast<func::FuncOp>(op);
      function && isVariant(function.getResultTypes()) &&
      !getEntryNames(op).empty())
    return emitError(op->getLoc())
           << "entry point '" << getEntryNames(op).front()
           << "' returns a tensor list or an optional, which is not supported";
  if (!knowsVariants(op) &&
      (isVariant(op->getOperandTypes()) || isVariant(op->getResultTypes())))
    return emitError(op->getLoc())
           << "'" << op->getName() << "' is not supported on variants";
  return success();
}

/// The gradient of reading an item in a loop adds a whole list on each trip:
///
///   AddN(list, SetItem(Reserve(...), i, x))
///
/// becomes
///
///   SetItem(list, i, GetItem(list, i, Shape(x)) + x)
static void addOneItem(Operation *sum) {
  if (!isNamed(sum, "tf.AddN") || sum->getNumOperands() != 2 ||
      sum->getNumResults() != 1)
    return;
  for (unsigned side : {1, 0}) {
    Operation *set = sum->getOperand(side).getDefiningOp();
    if (!isNamed(set, "tf.TensorListSetItem") || set->getNumOperands() != 3 ||
        !isNamed(set->getOperand(0).getDefiningOp(), "tf.TensorListReserve") ||
        isVariant(set->getOperand(2).getType()))
      continue;
    TFBuilder b(sum);
    Value list = sum->getOperand(1 - side), index = set->getOperand(1),
          x = set->getOperand(2);
    Value shape =
        b.emit("tf.Shape", UnrankedTensorType::get(b.getI32Type()), x);
    Value old =
        b.emit("tf.TensorListGetItem", x.getType(), {list, index, shape});
    sum->getResult(0).replaceAllUsesWith(
        b.emit("tf.TensorListSetItem", sum->getResult(0).getType(),
               {list, index, b.emit("tf.AddV2", {old, x})}));
    sum->erase();
    return;
  }
}

LogicalResult prepareModule(ModuleOp module) {
  if (failed(lowerSession(module)))
    return failure();
  module.walk([](Operation *op) {
    if (isNamed(op, "tf.Assert") && op->getNumOperands() > 0)
      foldAssertData(op);
    addOneItem(op);
  });
  WalkResult walk = module.walk([](Operation *op) -> WalkResult {
    if (!isUnusedText(op))
      return checkVariants(op);
    op->erase();
    return success();
  });
  return failure(walk.wasInterrupted());
}

} // namespace mlird::tf
