//===- TFBuilder.cpp - Builds tf ops by name ------------------------------===//

#include "passes/tf/Transforms/TFBuilder.h"

#include "passes/tf/IR/Types.h"

using namespace mlir;

namespace mlird::tf {

Value TFBuilder::emit(StringRef name, Type type, ValueRange operands,
                      ArrayRef<NamedAttribute> properties) {
  OperationState state(getLoc(), name, operands, type);
  if (!properties.empty())
    state.propertiesAttr = getDictionaryAttr(properties);
  return OpBuilder::create(state)->getResult(0);
}

Value TFBuilder::constant(ArrayRef<int32_t> values, ArrayRef<int64_t> shape) {
  auto type = RankedTensorType::get(shape, getI32Type());
  return emit("tf.Const", type, {},
              getNamedAttr("value", DenseElementsAttr::get(type, values)));
}

Value TFBuilder::castTo(Type type, Value value) {
  if (value.getType() == type)
    return value;
  return emit("tf.Cast", type, value,
              getNamedAttr("Truncate", getBoolAttr(false)));
}

Value TFBuilder::ensureShape(TensorType type, Value value) {
  if (joinShapes(type, cast<TensorType>(value.getType())) == type)
    return castTo(type, value);
  auto shape = ShapeAttr::get(getContext(), type.getShape(), /*ranked=*/true);
  return emit("tf.EnsureShape", type, value, getNamedAttr("shape", shape));
}

} // namespace mlird::tf
