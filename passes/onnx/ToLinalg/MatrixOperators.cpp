//===- MatrixOperators.cpp - MatMul, Gemm, Einsum and Det -----------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerMatMul(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {matmul(b, x, node.input(1), x.getElementType())};
}

/// Integers take only a whole factor.
static Scalar scale(Scalar x, double factor) {
  if (std::abs(factor) <= INT32_MAX && factor == std::trunc(factor))
    return x * static_cast<int64_t>(factor);
  return x * factor;
}

Tensors lowerGemm(Emitter &b, Node &node) {
  Tensor x = node.input(0), y = node.input(1);
  // As in onnxruntime. PyTorch's Linear gets one if a batch of 1 is squeezed.
  if (x.getRank() == 1)
    x = unsqueeze(b, x, Dim(0));
  b.require(x.getRank() == 2 && y.getRank() == 2, "expected two matrices");
  double alpha = node.getFloat("alpha", 1), beta = node.getFloat("beta", 1);
  Type type = x.getElementType();
  Tensor sums = matmul(b, x, y, widenType(type), node.getInt("transA", 0) != 0,
                       node.getInt("transB", 0) != 0);
  Tensors operands = {sums};
  // As in BLAS, a beta of 0 also hides a NaN in C.
  if (Tensor addend = node.optionalInput(2); addend && beta != 0)
    operands.push_back(addend);
  if (alpha == 1 && operands.size() == 1)
    return {convert(b, sums, type)};
  Tensor result = computeAs(b, type, operands, [&](ArrayRef<Scalar> e) {
    Scalar scaled = scale(e[0], alpha);
    return e.size() == 1 ? scaled : scaled + scale(e[1], beta);
  });
  return {requireShape(b, result, sums.getShape())};
}

static Tensors lowerEinsum(Emitter &b, Node &node) {
  return {einsum(b, node.getString("equation"), node.inputs(),
                 {.lettersBroadcast = true})};
}

static Tensors lowerDet(Emitter &b, Node &node) {
  return {determinant(b, node.input(0))};
}

void addMatrixOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Det", lowerDet},
      {"onnx.Einsum", lowerEinsum},
      {"onnx.Gemm", lowerGemm},
      {"onnx.MatMul", lowerMatMul},
  });
}

} // namespace mlird::onnx
