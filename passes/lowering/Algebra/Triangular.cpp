//===- Triangular.cpp - Cholesky and triangular systems -------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Algebra/Rows.h"
#include "passes/lowering/Builders/Shapes.h"

using namespace mlir;

namespace mlird::lowering {

/// Replaces the upper triangle of `u` by its factor, row by row. Gives `info`.
static Dim factorUpper(Routine &r, const Array &u) {
  Dim n = u.dim(0);
  Place info = r.variable(0);
  r.loop(0, n, [&](Dim i) {
    subtractRows(r, u[i], u, {0, i}, {i, n},
                 [&](Dim k) { return conjugate(u(k, i)); });
    Scalar square = realPart(u(i, i)), root = sqrt(square);
    info = select((info == 0) & !(square > 0), i + 1, info);
    u(i, i) = convert(r.b, root, u.getElementType());
    r.loop(i + 1, n, [&](Dim j) { u(i, j) = divideParts(u(i, j), root); });
  });
  return info;
}

/// If a = l l^H, then its transpose is u^H u for the transpose u of l.
Cholesky factorCholesky(Emitter &b, const Tensor &x, Triangle triangle) {
  requireSquareMatrices(b, x);
  bool isLower = triangle == Triangle::Lower;
  auto body = [&](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    Dim n = in[0].dim(1);
    Array u = r.array({n, n}, in[0].getElementType());
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      Array a = in[0][entry].transposedIf(isLower);
      r.loopOver(n, n,
                 [&](Dim i, Dim j) { u(i, j) = select(j < i, 0, a(i, j)); });
      Dim info = factorUpper(r, u);
      r.loopOver(n, n, [&](Dim i, Dim j) {
        out[0][entry](i, j) =
            invalidateIf(info != 0, u.transposedIf(isLower)(i, j));
      });
      out[1](entry) = convert(r.b, info, r.b.getI32Type());
    });
  };
  Tensors results = callRoutine(
      b, isLower ? "cholesky_lower" : "cholesky_upper", x,
      {{{x.dim(-1), x.dim(-1)}, x.getElementType()}, {{}, b.getI32Type()}},
      body);
  return {results[0], results[1]};
}

/// Replaces `x` by the solution of a system with `matrix` on the left.
static void substitute(Routine &r, const Array &matrix, const Array &x,
                       TriangularSystem system) {
  Dim n = x.dim(0), width = x.dim(1);
  bool isForward = (system.triangle == Triangle::Lower) != system.isTransposed;
  auto get = [&](Dim i, Dim j) {
    Scalar element = matrix.transposedIf(system.isTransposed)(i, j);
    return system.isConjugated ? conjugate(element) : element;
  };
  r.loop(0, n, [&](Dim step) {
    Dim i = isForward ? step : n - 1 - step;
    Interval solved = isForward ? Interval{0, i} : Interval{i + 1, n};
    auto updateVector = [&] {
      Place rest = r.variable(x(i, 0));
      r.loop(solved.from, solved.to,
             [&](Dim k) { rest = rest - get(i, k) * x(k, 0); });
      x(i, 0) = rest;
    };
    r.when(width == 1, updateVector, [&] {
      subtractRows(r, x[i], x, solved, {0, width},
                   [&](Dim k) { return get(i, k); });
    });
    if (system.hasUnitDiagonal)
      return;
    Scalar pivot = get(i, i);
    r.loop(0, width, [&](Dim j) { x(i, j) = x(i, j) / pivot; });
  });
}

Tensor solveTriangular(Emitter &b, const Tensor &a, const Tensor &rhs,
                       TriangularSystem system) {
  if (!requireSquareMatrices(b, a) || !requireMatrices(b, rhs) ||
      !b.require(a.getElementType() == rhs.getElementType(),
                 "expected {0}, but got {1}", a.getElementType(),
                 rhs.getElementType()))
    return b.placeholder();
  Dim n = a.dim(-1);
  if (system.isOnRight) {
    system.isOnRight = false;
    system.isTransposed = !system.isTransposed;
    Tensor checked = requireShape(b, rhs, getBatchShape(a, {rhs.dim(-2), n}));
    return transposeMatrices(
        b, solveTriangular(b, a, transposeMatrices(b, checked), system));
  }
  system.isConjugated &= kindOf(a.getElementType()) == NumberKind::Complex;
  std::string name =
      llvm::formatv("solve_{0}{1}{2}{3}",
                    system.triangle == Triangle::Lower ? "lower" : "upper",
                    system.hasUnitDiagonal ? "_unit" : "",
                    system.isTransposed ? "_transposed" : "",
                    system.isConjugated ? "_conjugated" : "");
  auto body = [&](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      copyMatrix(r, out[0][entry], in[1][entry]);
      substitute(r, in[0][entry], out[0][entry], system);
    });
  };
  Shape shape = {n, rhs.dim(-1)};
  return callRoutine(b, name,
                     {a, requireShape(b, rhs, getBatchShape(a, shape))},
                     RoutineResult{shape, a.getElementType()}, body)
      .front();
}

} // namespace mlird::lowering
