//===- Finite.cpp - Whether a tensor is free of NaN and infinity ----------===//

#include "passes/lowering/Builders/Finite.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace mlird::lowering {

/// The tensor whose elements `op` only moves or widens. Null if there is none.
static Value getSource(Operation *op) {
  if (isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
          tensor::ExtractSliceOp, linalg::TransposeOp>(op))
    return op->getOperand(0);
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic || generic.getNumResults() != 1)
    return {};
  Block *body = generic.getBody();
  Value element = body->getTerminator()->getOperand(0);
  if (auto widening = element.getDefiningOp<arith::ExtFOp>())
    element = widening.getIn();
  bool isInput =
      generic.getNumDpsInputs() > 0 && element == body->getArgument(0);
  return isInput ? op->getOperand(0) : Value();
}

/// Reads the bytes, since a blob would be copied to give its elements.
static bool isFiniteConstant(Value value) {
  ElementsAttr elements;
  if (!matchPattern(value, m_Constant(&elements)))
    return false;
  Type type = elements.getElementType();
  if (!type.isF16() && !type.isBF16() && !type.isF32() && !type.isF64())
    return false;
  auto blob = dyn_cast<DenseResourceElementsAttr>(elements);
  ArrayRef<char> bytes =
      blob ? blob.getData() : cast<DenseElementsAttr>(elements).getRawData();
  uint64_t exponent = APFloat::getInf(cast<FloatType>(type).getFloatSemantics())
                          .bitcastToAPInt()
                          .getZExtValue();
  size_t width = type.getIntOrFloatBitWidth() / 8;
  for (size_t at = 0; at < bytes.size(); at += width) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], width);
    if ((bits & exponent) == exponent)
      return false;
  }
  return true;
}

Scalar isAllFinite(Emitter &b, const Tensor &x) {
  Value origin = x.getValue();
  while (Operation *op = origin.getDefiningOp()) {
    Value source = getSource(op);
    if (!source)
      break;
    origin = source;
  }
  if (!isa<FloatType>(x.getElementType()) || isFiniteConstant(origin))
    return b.scalar(1, b.getI1Type());
  Tensor each =
      elementwise(b, x, [](ArrayRef<Scalar> e) { return isFinite(e[0]); });
  auto all = llvm::to_vector_of<Dim>(llvm::seq(x.getRank()));
  return toScalar(b, reduce(b, Reduction::Min, each,
                            Axes::of(b, x.getRank(), all, /*keepDims=*/false)));
}

} // namespace mlird::lowering
