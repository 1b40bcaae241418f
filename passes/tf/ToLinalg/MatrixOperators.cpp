//===- MatrixOperators.cpp - Matrix products, Einsum and FFTs -------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Fourier.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ComplexFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Tensor conjugateAll(Emitter &b, const Tensor &x) {
  if (kindOf(x.getElementType()) != NumberKind::Complex)
    return x;
  return elementwise(b, x, [](ArrayRef<Scalar> e) { return conjugate(e[0]); });
}

static Tensors lowerConjugateTranspose(Emitter &b, Node &node) {
  return {conjugateAll(b, tfcommon::lowerTranspose(b, node).front())};
}

static Tensors lowerCross(Emitter &b, Node &node) {
  Shape shape = node.input(0).getShape();
  if (!b.require(!shape.empty(), "expected vectors of three elements"))
    return {};
  shape.back() = 3;
  Tensor x = requireShape(b, node.input(0), shape);
  Tensor y = requireShape(b, node.input(1), shape);
  return {generate(b, shape, {x, y}, [&](ArrayRef<Dim> at) {
    Shape next(at), last(at);
    next.back() = (at.back() + 1) % 3;
    last.back() = (at.back() + 2) % 3;
    Scalar first = extract(b, x, next) * extract(b, y, last);
    return first - extract(b, x, last) * extract(b, y, next);
  })};
}

static Tensors lowerMatMul(Emitter &b, Node &node) {
  // These only tell a GPU which products belong to a gradient.
  node.ignore("grad_a");
  node.ignore("grad_b");
  Tensor x = node.input(0), y = node.input(1);
  b.require(x.getRank() == 2 && y.getRank() == 2, "expected two matrices");
  return {matmul(b, x, y, x.getElementType(),
                 node.getBool("transpose_a", false),
                 node.getBool("transpose_b", false))};
}

static Tensors lowerBatchMatMul(Emitter &b, Node &node) {
  node.ignore("grad_x");
  node.ignore("grad_y");
  Tensor x = node.input(0), y = node.input(1);
  b.require(x.getRank() >= 2 && y.getRank() >= 2,
            "expected operands of rank 2 or more");
  Type type = getResultElementType(b, node);
  bool adjointX = node.getBool("adj_x", false);
  bool adjointY = node.getBool("adj_y", false);
  x = adjointX ? conjugateAll(b, x) : x;
  y = adjointY ? conjugateAll(b, y) : y;
  if (x.getElementType() != y.getElementType()) {
    x = convert(b, x, type);
    y = convert(b, y, type);
  }
  return {matmul(b, x, y, type, adjointX, adjointY)};
}

static Tensors lowerEinsum(Emitter &b, Node &node) {
  return {einsum(b, node.getString("equation"), node.inputs(),
                 {.buildsDiagonals = true})};
}

/// Transforms the last `count` dimensions. A one-sided op is given their
/// lengths.
static Lowering transform(size_t count, Fourier kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    node.ignore("Tcomplex");
    node.ignore("Treal");
    Tensor x = node.input(0);
    Shape lengths = kind.isOnesided
                        ? toDims(b, node.input(1))
                        : Shape(ArrayRef(x.getShape()).take_back(count));
    b.require(lengths.size() == count, "expected {0} dimensions to transform",
              count);
    return {fourier(b, x, lengths, kind)};
  };
}

void addMatrixOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BatchMatMul", lowerBatchMatMul},
      {"tf.BatchMatMulV2", lowerBatchMatMul},
      {"tf.BatchMatMulV3", lowerBatchMatMul},
      {"tf.ConjugateTranspose", lowerConjugateTranspose},
      {"tf.Cross", lowerCross},
      {"tf.Einsum", lowerEinsum},
      {"tf.FFT", transform(1, {})},
      {"tf.FFT2D", transform(2, {})},
      {"tf.FFT3D", transform(3, {})},
      {"tf.IFFT", transform(1, {.isInverse = true})},
      {"tf.IFFT2D", transform(2, {.isInverse = true})},
      {"tf.IFFT3D", transform(3, {.isInverse = true})},
      {"tf.IRFFT", transform(1, {.isInverse = true, .isOnesided = true})},
      {"tf.IRFFT2D", transform(2, {.isInverse = true, .isOnesided = true})},
      {"tf.IRFFT3D", transform(3, {.isInverse = true, .isOnesided = true})},
      {"tf.MatMul", lowerMatMul},
      {"tf.RFFT", transform(1, {.isOnesided = true})},
      {"tf.RFFT2D", transform(2, {.isOnesided = true})},
      {"tf.RFFT3D", transform(3, {.isOnesided = true})},
  });
}

} // namespace mlird::tf
