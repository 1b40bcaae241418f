//===- AlgebraOperators.cpp - The factorizations of tf.linalg -------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Tensors lowerCholesky(Emitter &b, Node &node) {
  return {factorCholesky(b, node.input(0), Triangle::Lower).factor};
}

/// The batches broadcast.
static Tensors lowerTriangularSolve(Emitter &b, Node &node) {
  Tensor a = node.input(0), rhs = node.input(1);
  if (!requireMatrices(b, a) || !requireMatrices(b, rhs))
    return {};
  Shape batch = broadcastShapes(b, getBatchShape(a), getBatchShape(rhs));
  for (Tensor *x : {&a, &rhs}) {
    Shape shape = batch;
    shape.append({x->dim(-2), x->dim(-1)});
    *x = broadcastTo(b, *x, shape);
  }
  bool isAdjoint = node.getBool("adjoint", false);
  return {solveTriangular(b, a, rhs,
                          {.triangle = node.getBool("lower", true)
                                           ? Triangle::Lower
                                           : Triangle::Upper,
                           .isTransposed = isAdjoint,
                           .isConjugated = isAdjoint})};
}

/// Like TensorFlow, this fails only for a pivot that is exactly zero.
static Lu factorInvertible(Emitter &b, const Tensor &x) {
  requireSquareMatrices(b, x);
  Lu lu = factorLu(b, x, PivotSize::Modulus);
  Tensor infos = reshape(b, lu.info, product(lu.info.getShape()));
  LoopNest nest(b);
  nest.read(infos, nest.reduction(infos.dim(0)));
  Tensors combined = nest.reduce(b.scalar(0, b.getI32Type()),
                                 [](const LoopNest::Point &p) -> Scalars {
                                   return {p.accumulators[0] | p.inputs[0]};
                                 });
  b.require(toScalar(b, combined[0]) == 0, "a matrix is not invertible");
  return lu;
}

static Tensors lowerLu(Emitter &b, Node &node) {
  node.ignore("output_idx_type");
  Lu lu = factorInvertible(b, node.input(0));
  if (!b.require(node.getResultTypes().size() == 2, "expected two results"))
    return {};
  Type indexType = getElementTypeOrSelf(node.getResultTypes()[1]);
  return {lu.factors, convert(b, lu.order, indexType)};
}

static Tensor getSystemMatrix(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return node.getBool("adjoint", false) ? adjoint(b, x) : x;
}

static Tensors lowerSolve(Emitter &b, Node &node) {
  return {solveWithLu(b, factorInvertible(b, getSystemMatrix(b, node)),
                      node.input(1))};
}

static Tensors lowerInverse(Emitter &b, Node &node) {
  Tensor x = getSystemMatrix(b, node);
  Lu lu = factorInvertible(b, x);
  if (b.hasFailed())
    return {};
  Tensor identity = generate(b, x.getShape(), {}, [&](ArrayRef<Dim> at) {
    Type type = x.getElementType();
    return select(at.back() == at[at.size() - 2], b.scalar(1, type), 0);
  });
  return {solveWithLu(b, lu, identity)};
}

static Tensors lowerDeterminant(Emitter &b, Node &node) {
  return {determinant(b, node.input(0))};
}

static Tensors lowerLogDeterminant(Emitter &b, Node &node) {
  auto [sign, logarithm] = logDeterminant(b, node.input(0));
  return {sign, logarithm};
}

static Tensors lowerQr(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Qr qr = factorQr(b, x);
  if (b.hasFailed())
    return {};
  Dim m = x.dim(-2), n = x.dim(-1);
  Dim count = node.getBool("full_matrices", false) ? m : min(m, n);
  SmallVector<Span> spans = wholeSpans(qr.factors);
  spans[spans.size() - 2].size = count;
  return {formQ(b, qr, count), keepBand(b, slice(b, qr.factors, spans), 0, n)};
}

/// What stands for vectors that were not asked for.
static Tensor getNoVectors(Emitter &b, const Tensor &x) {
  return uninitialized(b, {0}, x.getElementType());
}

/// In this and the next, the values have the type of the matrices.
static Tensors lowerSelfAdjointEig(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  bool needsVectors = node.getBool("compute_v", true);
  Eigensystem system = findEigensystem(b, x, Triangle::Lower, needsVectors);
  return {convert(b, system.values, x.getElementType()),
          needsVectors ? system.vectors : getNoVectors(b, x)};
}

static Tensors lowerSvd(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SingularVectors vectors = node.getBool("full_matrices", false)
                                ? SingularVectors::Full
                                : SingularVectors::Thin;
  bool needsVectors = node.getBool("compute_uv", true);
  Svd svd = factorSvd(b, x, needsVectors ? vectors : SingularVectors::None);
  Tensor values = convert(b, svd.values, x.getElementType());
  if (!needsVectors)
    return {values, getNoVectors(b, x), getNoVectors(b, x)};
  return {values, svd.left, adjoint(b, svd.rightAdjoint)};
}

void addAlgebraOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Cholesky", lowerCholesky},
      {"tf.LogMatrixDeterminant", lowerLogDeterminant},
      {"tf.Lu", lowerLu},
      {"tf.MatrixDeterminant", lowerDeterminant},
      {"tf.MatrixInverse", lowerInverse},
      {"tf.MatrixSolve", lowerSolve},
      {"tf.MatrixTriangularSolve", lowerTriangularSolve},
      {"tf.Qr", lowerQr},
      {"tf.SelfAdjointEigV2", lowerSelfAdjointEig},
      {"tf.Svd", lowerSvd},
  });
}

} // namespace mlird::tf
