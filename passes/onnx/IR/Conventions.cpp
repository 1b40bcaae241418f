//===- Conventions.cpp - Opsets, names and types of onnx ops --------------===//

#include "passes/onnx/IR/OnnxDialect.h"

using namespace mlir;

namespace mlird::onnx {

int64_t getOpset(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto opset = op->getAttrOfType<IntegerAttr>(opsetAttrName))
      return opset.getValue().getSExtValue();
  return newestOpset;
}

std::string getOperatorName(Operation *op) {
  if (op->getName().getStringRef() == customOpName) {
    auto domain = op->getAttrOfType<StringAttr>(domainAttrName);
    auto function = op->getAttrOfType<StringAttr>(functionAttrName);
    if (domain && function)
      return (domain.getValue() + "." + function.getValue()).str();
  }
  return op->getName().stripDialect().str();
}

InFlightDiagnostic emitNodeError(Operation *op) {
  InFlightDiagnostic error = emitError(op->getLoc());
  if (auto name = op->getAttrOfType<StringAttr>(nodeNameAttrName))
    error << "node '" << name.getValue() << "' (" << getOperatorName(op) << ")";
  else
    error << getOperatorName(op);
  error << ": ";
  return error;
}

Type getElementType(MLIRContext *context, int64_t dataType) {
  Builder builder(context);
  auto getUnsigned = [&](unsigned width) {
    return builder.getIntegerType(width, /*isSigned=*/false);
  };
  switch (dataType) {
    // clang-format off
  case 1:  return builder.getF32Type();
  case 2:  return getUnsigned(8);
  case 3:  return builder.getI8Type();
  case 4:  return getUnsigned(16);
  case 5:  return builder.getI16Type();
  case 6:  return builder.getI32Type();
  case 7:  return builder.getI64Type();
  case 9:  return builder.getI1Type();
  case 10: return builder.getF16Type();
  case 11: return builder.getF64Type();
  case 12: return getUnsigned(32);
  case 13: return getUnsigned(64);
  case 14: return ComplexType::get(builder.getF32Type());
  case 15: return ComplexType::get(builder.getF64Type());
  case 16: return builder.getBF16Type();
  case 17: return builder.getType<Float8E4M3FNType>();
  case 18: return builder.getType<Float8E4M3FNUZType>();
  case 19: return builder.getType<Float8E5M2Type>();
  case 20: return builder.getType<Float8E5M2FNUZType>();
  case 21: return getUnsigned(4);
  case 22: return builder.getI4Type();
  case 23: return builder.getType<Float4E2M1FNType>();
  case 24: return builder.getType<Float8E8M0FNUType>();
  case 25: return getUnsigned(2);
  case 26: return builder.getI2Type();
  default: return {};
    // clang-format on
  }
}

TensorType getUnknownTensorType(MLIRContext *context) {
  return UnrankedTensorType::get(UnknownType::get(context));
}

} // namespace mlird::onnx
