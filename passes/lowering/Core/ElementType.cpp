//===- ElementType.cpp - Element types, as the source spells them ---------===//

#include "passes/lowering/Core/ElementType.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace mlird::lowering {

NumberKind kindOf(Type type) {
  if (!type)
    return NumberKind::None;
  if (isa<FloatType>(type))
    return NumberKind::Float;
  if (type.isInteger(1))
    return NumberKind::Bool;
  if (type.isUnsignedInteger())
    return NumberKind::Unsigned;
  if (type.isIntOrIndex())
    return type.isInteger(0) ? NumberKind::None : NumberKind::Signed;
  if (auto complex = dyn_cast<ComplexType>(type))
    if (isa<FloatType>(complex.getElementType()))
      return NumberKind::Complex;
  return NumberKind::None;
}

bool isInteger(Type type) {
  NumberKind kind = kindOf(type);
  return kind == NumberKind::Signed || kind == NumberKind::Unsigned;
}

bool isStorable(Type type) {
  return kindOf(type) != NumberKind::None ||
         isa_and_present<quant::QuantizedType>(type);
}

Type normalizeType(Type type) {
  return type.isSignedInteger() || type.isInteger(1) ? lowerType(type) : type;
}

Type lowerType(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return RankedTensorType::get(tensor.getShape(),
                                 lowerType(tensor.getElementType()));
  if (auto quantized = dyn_cast<quant::QuantizedType>(type))
    return lowerType(quantized.getStorageType());
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(type.getContext(), integer.getWidth());
  return type;
}

Type widenType(Type type) {
  if (kindOf(type) == NumberKind::Float && type.getIntOrFloatBitWidth() < 32)
    return Float32Type::get(type.getContext());
  return type;
}

} // namespace mlird::lowering
