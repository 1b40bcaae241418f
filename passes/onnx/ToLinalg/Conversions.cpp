//===- Conversions.cpp - ONNX's rules for converting numbers --------------===//

#include "passes/onnx/ToLinalg/Conversions.h"

#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

Overflow getOverflow(Node &node) {
  if (!node.getBool("saturate", true))
    return Overflow::Special;
  return getOpset(node.getOp()) < 24 ? Overflow::SaturateFinite
                                     : Overflow::Saturate;
}

Scalar castNumber(Emitter &b, Scalar x, Type type, Overflow overflow) {
  if (b.hasFailed())
    return {};
  if (isTinyFloat(x.getType()))
    x = decodeTinyFloat(b, x);
  if (isTinyFloat(type))
    return encodeTinyFloat(b, x, type, overflow);
  // Unlike the wider ones, these integers round and wrap.
  if (x.getKind() == NumberKind::Float && isInteger(type) && type.isInteger() &&
      type.getIntOrFloatBitWidth() < 8)
    x = convert(b, roundToEven(widen(x)), b.getI64Type());
  return convert(b, x, type);
}

Type getDataType(Emitter &b, Node &node, StringRef name, Type otherwise) {
  int64_t number = node.getInt(name, 0);
  Type type = getElementType(b.getContext(), number);
  b.require(type || number == 0, "data type {0} is not supported", number);
  return type ? type : otherwise;
}

} // namespace mlird::onnx
