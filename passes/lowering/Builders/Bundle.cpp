//===- Bundle.cpp - Several tensors that travel as one value --------------===//

#include "passes/lowering/Builders/Bundle.h"

#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace mlird::lowering {

constexpr StringLiteral kindName = "kind", numbersName = "numbers",
                        elementTypesName = "element_types";

std::optional<Bundle::Kind> getBundleKind(const Tensor &x) {
  auto op = x ? x.getValue().getDefiningOp<UnrealizedConversionCastOp>()
              : UnrealizedConversionCastOp();
  auto kind = op ? op->getAttrOfType<IntegerAttr>(kindName) : IntegerAttr();
  if (!kind)
    return std::nullopt;
  return static_cast<Bundle::Kind>(kind.getInt());
}

Tensor Bundle::close(Emitter &b) const {
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Value> operands;
  SmallVector<Type> elementTypes;
  for (const Tensor &part : parts) {
    operands.push_back(part.getValue());
    elementTypes.push_back(part.getElementType());
    for (const Dim &size : part.getShape())
      if (size.getValue())
        operands.push_back(size.getValue());
  }
  Type type = RankedTensorType::get({0}, b.getI1Type());
  auto op = UnrealizedConversionCastOp::create(b, type, operands);
  op->setAttr(kindName, b.getI64IntegerAttr(static_cast<int64_t>(kind)));
  op->setAttr(numbersName, b.getDenseI64ArrayAttr(numbers));
  op->setAttr(elementTypesName, b.getTypeArrayAttr(elementTypes));
  return Tensor(b, op.getResult(0), b.getNoneType());
}

Bundle Bundle::open(Emitter &b, const Tensor &handle) {
  Operation *op = handle.getValue().getDefiningOp();
  Bundle bundle = {
      static_cast<Kind>(op->getAttrOfType<IntegerAttr>(kindName).getInt()),
      {},
      llvm::to_vector(
          op->getAttrOfType<DenseI64ArrayAttr>(numbersName).asArrayRef())};
  auto operand = op->operand_begin();
  for (Type element : op->getAttrOfType<ArrayAttr>(elementTypesName)
                          .getAsValueRange<TypeAttr>()) {
    Value value = *operand++;
    Shape shape;
    for (int64_t size : cast<RankedTensorType>(value.getType()).getShape())
      shape.push_back(ShapedType::isStatic(size)
                          ? Dim(size)
                          : Dim(b, *operand++, b.getIndexType()));
    bundle.parts.emplace_back(b, value, element, shape);
  }
  return bundle;
}

Tensor wrapDim(Emitter &b, Dim size) {
  return fromElements(b, {}, b.getI64Type(), convert(b, size, b.getI64Type()));
}

Dim unwrapDim(Emitter &b, const Tensor &x) {
  return convert(b, toScalar(b, x), b.getIndexType());
}

} // namespace mlird::lowering
