//===- Constants.cpp - The values of constant tensors ---------------------===//

#include "passes/tflite/IR/Constants.h"

#include "passes/tflite/IR/Ops.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tflite {

bool isConstant(Operation *op) {
  return (isNamed(op, "tfl.pseudo_const") || isNamed(op, "tfl.pseudo_qconst") ||
          isNamed(op, "arith.constant")) &&
         op->getNumOperands() == 0 && op->getNumResults() == 1;
}

static bool fits(ShapedType stored, Type declared) {
  if (!isa<TensorType>(declared) ||
      failed(verifyCompatibleShape(stored, declared)))
    return false;
  Type element = getElementTypeOrSelf(declared);
  if (auto quantized = dyn_cast<quant::QuantizedType>(element))
    return stored.getElementType().isInteger(
        quantized.getStorageTypeIntegralWidth());
  return stored.getElementType() == element;
}

DenseElementsAttr getElements(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isConstant(op))
    return {};
  return getElements(getOption<ElementsAttr>(op, "value"), value.getType());
}

DenseElementsAttr getElements(ElementsAttr stored, Type declared) {
  if (!stored || !fits(stored.getShapedType(), declared))
    return {};
  auto resource = dyn_cast<DenseResourceElementsAttr>(stored);
  if (!resource)
    return dyn_cast<DenseElementsAttr>(stored);

  // A resource keeps a byte for each bool, and a dense attribute a bit.
  ShapedType type = resource.getType();
  ArrayRef<char> bytes = resource.getData();
  Type element = type.getElementType();
  if (!element.isIntOrFloat() || !type.hasStaticShape() ||
      bytes.size() != llvm::divideCeil(element.getIntOrFloatBitWidth(), 8) *
                          size_t(type.getNumElements()))
    return {};
  if (element.isInteger(1))
    return DenseElementsAttr::get(
        type, SmallVector<bool>(bytes.begin(), bytes.end()));
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

LogicalResult checkNotElided(Operation *op) {
  if (!op)
    return success();
  auto resource = getOption<DenseResourceElementsAttr>(
      op, isConstant(op) ? "value" : "compressed_data");
  if (!resource || resource.getRawHandle().getBlob())
    return success();
  return emitError(op->getLoc())
         << ErrorCode::ElidedConstant << "the values of this "
         << resource.getType()
         << " were left out when the model was printed; send the .tflite file "
            "instead";
}

Value createConstant(OpBuilder &builder, Location location,
                     DenseElementsAttr elements, Type type) {
  if (!type)
    type = elements.getType();
  SmallVector<NamedAttribute, 2> options = {{"value", elements}};
  bool isQuantized = isa<quant::QuantizedType>(getElementTypeOrSelf(type));
  if (isQuantized)
    options.emplace_back("qtype", TypeAttr::get(type));
  return createOp(builder, location,
                  isQuantized ? "tfl.pseudo_qconst" : "tfl.pseudo_const", type,
                  {}, options)
      ->getResult(0);
}

Value createNone(OpBuilder &builder, Location location) {
  return createOp(builder, location, "tfl.no_value", builder.getNoneType(), {},
                  {{"value", builder.getUnitAttr()}})
      ->getResult(0);
}

} // namespace mlird::tflite
