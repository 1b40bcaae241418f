//===- SavedModel.cpp - The tf_saved_model dialect ------------------------===//

#include "passes/tf/IR/SavedModel.h"

#include "passes/tf/IR/Types.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlird::tf;

#include "passes/tf/IR/SavedModelDialect.cpp.inc"

#define GET_OP_CLASSES
#include "passes/tf/IR/SavedModel.cpp.inc"

void SavedModelDialect::initialize() {
  addOperations<AssetOp, GlobalTensorOp, SessionInitializerOp>();
}

LogicalResult
SavedModelDialect::verifyOperationAttribute(Operation *op,
                                            NamedAttribute attribute) {
  if (attribute.getName() != exportedNamesAttrName)
    return success();
  auto names = dyn_cast<ArrayAttr>(attribute.getValue());
  if (!names || !llvm::all_of(names, llvm::IsaPred<StringAttr>))
    return op->emitOpError()
           << "needs '" << exportedNamesAttrName << "' to be a list of strings";
  return success();
}

// What the symbol names is left to the passes: without a symbol table at hand,
// looking up each argument's would take quadratic time.
LogicalResult
SavedModelDialect::verifyRegionArgAttribute(Operation *op, unsigned, unsigned,
                                            NamedAttribute attribute) {
  if (attribute.getName() == boundInputAttrName &&
      !isa<FlatSymbolRefAttr>(attribute.getValue()))
    return op->emitOpError()
           << "needs '" << boundInputAttrName << "' to be a symbol";
  return success();
}

LogicalResult GlobalTensorOp::verify() {
  if (getSymName().empty())
    return emitOpError("needs a name that is not empty");
  TypedAttr value = getValueAttr();
  if (value && (!haveSameElements(value.getType(), getType()) ||
                failed(verifyCompatibleShape(value.getType(), getType()))))
    return emitOpError() << "has type " << getType() << ", but a value of type "
                         << value.getType();
  return success();
}

LogicalResult
SessionInitializerOp::verifySymbolUses(SymbolTableCollection &symbols) {
  for (auto name : getInitializers().getAsRange<FlatSymbolRefAttr>())
    if (!symbols.lookupNearestSymbolFrom<FunctionOpInterface>(*this, name))
      return emitOpError() << "names " << name << ", which is no function";
  return success();
}

SmallVector<StringAttr> mlird::tf::getExportedNames(Operation *op) {
  auto names = op->getAttrOfType<ArrayAttr>(exportedNamesAttrName);
  if (!names)
    return {};
  return llvm::to_vector(names.getAsRange<StringAttr>());
}
