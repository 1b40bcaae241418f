//===- Ops.cpp - The tf dialect -------------------------------------------===//

#include "passes/tf/IR/Ops.h"

#include "passes/lowering/Driver/PureOps.h"
#include "passes/tf/IR/Advice.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlird::tf;

//===----------------------------------------------------------------------===//
// The dialect
//===----------------------------------------------------------------------===//

namespace {

/// Prints constants as `%cst`, as TensorFlow does.
struct ConstantNames : OpAsmOpInterface::FallbackModel<ConstantNames> {
  void getAsmResultNames(Operation *op, OpAsmSetValueNameFn setName) const {
    if (op->getNumResults() == 1)
      setName(op->getResult(0), "cst");
  }
  void getAsmBlockArgumentNames(Operation *, Region &,
                                OpAsmSetValueNameFn) const {}
  void getAsmBlockNames(Operation *, OpAsmSetBlockNameFn) const {}
  static StringRef getDefaultDialect() { return ""; }
};

} // namespace

#include "passes/tf/IR/Dialect.cpp.inc"

void TFDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "passes/tf/IR/Ops.cpp.inc"
      >();
  allowUnknownOperations();
  addInterfaces<lowering::PureOps, TFAdvice>();
}

void *TFDialect::getRegisteredInterfaceForOp(TypeID id, OperationName name) {
  // The model holds no state; MLIR only asks for it without const.
  static ConstantNames constantNames;
  if (id == OpAsmOpInterface::getInterfaceID() &&
      name.getStringRef() == "tf.Const")
    return &constantNames;
  return getRegisteredInterface<lowering::PureOps>()->getInterfaceForOp(id,
                                                                        name);
}

//===----------------------------------------------------------------------===//
// Verifiers
//===----------------------------------------------------------------------===//

/// Checks that values of the types `actual` can stand for `expected`. Shapes
/// are free, because TensorFlow refines them on one side at a time.
static LogicalResult verifyTypes(Operation *op, const Twine &what,
                                 TypeRange actual, TypeRange expected) {
  if (actual.size() != expected.size())
    return op->emitOpError() << "needs " << expected.size() << " " << what
                             << ", but there are " << actual.size();
  for (auto [index, have, want] : llvm::enumerate(actual, expected))
    if (!isa<TensorType>(have) || !haveSameElements(have, want))
      return op->emitOpError() << "needs " << want << " as #" << index
                               << " of the " << what << ", not " << have;
  return success();
}

/// Checks a use of `callee`. Without `results`, it must return a condition.
static LogicalResult verifyCall(Operation *op, SymbolTableCollection &symbols,
                                FlatSymbolRefAttr callee, TypeRange inputs,
                                std::optional<TypeRange> results) {
  auto function =
      symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, callee);
  if (!function)
    return op->emitOpError() << "calls " << callee << ", which is no function";
  if (failed(verifyTypes(op, "arguments of @" + callee.getValue(),
                         function.getArgumentTypes(), inputs)))
    return failure();
  if (results)
    return verifyTypes(op, "results of @" + callee.getValue(),
                       function.getResultTypes(), *results);
  if (function.getNumResults() != 1)
    return op->emitOpError() << "needs " << callee << " to return one value";
  return success();
}

LogicalResult IfOp::verifySymbolUses(SymbolTableCollection &symbols) {
  for (FlatSymbolRefAttr branch : {getThenBranchAttr(), getElseBranchAttr()})
    if (failed(verifyCall(*this, symbols, branch, getInputs().getTypes(),
                          getResultTypes())))
      return failure();
  return success();
}

LogicalResult CaseOp::verifySymbolUses(SymbolTableCollection &symbols) {
  for (auto branch : getBranches().getAsRange<FlatSymbolRefAttr>())
    if (failed(verifyCall(*this, symbols, branch, getInputs().getTypes(),
                          getResultTypes())))
      return failure();
  return success();
}

LogicalResult WhileOp::verifySymbolUses(SymbolTableCollection &symbols) {
  TypeRange carried = getInputs().getTypes();
  return success(
      succeeded(verifyTypes(*this, "results", getResultTypes(), carried)) &&
      succeeded(
          verifyCall(*this, symbols, getCondAttr(), carried, std::nullopt)) &&
      succeeded(verifyCall(*this, symbols, getBodyAttr(), carried, carried)));
}

static OperandRange getYielded(Region &region) {
  return region.front().back().getOperands();
}

static LogicalResult verifyBranches(Operation *op) {
  if (op->getNumRegions() == 0)
    return op->emitOpError("needs a branch");
  for (Region &region : op->getRegions())
    if (failed(verifyTypes(op, "yielded values", getYielded(region).getTypes(),
                           op->getResultTypes())))
      return failure();
  return success();
}

LogicalResult IfRegionOp::verifyRegions() { return verifyBranches(*this); }

LogicalResult CaseRegionOp::verifyRegions() { return verifyBranches(*this); }

LogicalResult WhileRegionOp::verifyRegions() {
  auto carries = [&](StringRef what, ValueRange values) {
    return succeeded(
        verifyTypes(*this, what, values.getTypes(), getInputs().getTypes()));
  };
  OperandRange condition = getYielded(getCondRegion());
  if (condition.empty())
    return emitOpError("needs its first region to yield a condition");
  return success(
      carries("results", getResults()) &&
      carries("condition arguments", getCondRegion().getArguments()) &&
      carries("body arguments", getBodyRegion().getArguments()) &&
      carries("yielded values", getYielded(getBodyRegion())) &&
      (condition.size() == 1 ||
       carries("forwarded values", condition.drop_front())));
}

#define GET_OP_CLASSES
#include "passes/tf/IR/Ops.cpp.inc"
