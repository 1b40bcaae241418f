//===- Eigensystem.cpp - Hermitian eigenvalues and vectors ----------------===//
//
// Reflectors make the matrix real and tridiagonal, and rotations then make it
// diagonal.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Algebra/Reflectors.h"
#include "passes/lowering/Algebra/Rotations.h"

using namespace mlir;

namespace mlird::lowering {

/// Reflects the rows and the columns of `a` after `k`, with the reflector in
/// column `k`. That is a - v w^H - w v^H, for a suitable `w`. Both triangles
/// are kept, so that all loops run along rows.
static void reflectBothSides(Routine &r, const Array &a, Dim k, Scalar scale,
                             const Array &v, const Array &w) {
  Interval rest = {k + 1, a.dim(0)};
  r.loop(rest.from, rest.to, [&](Dim i) {
    v(i) = select(i == rest.from, 1, a(i, k));
    w(i) = 0;
  });
  subtractRows(r, w, a, rest, rest, [&](Dim i) { return -conjugate(v(i)); });
  Place overlap = r.variable(0, a.getElementType());
  r.loop(rest.from, rest.to, [&](Dim i) {
    Scalar element = scale * conjugate(w(i));
    w(i) = element;
    overlap = overlap + conjugate(element) * v(i);
  });
  subtractMultiple(r, w, v, multiplyParts(scale * overlap, 0.5), rest);
  r.loop(rest.from, rest.to, [&](Dim i) {
    Scalar ofV = v(i), ofW = w(i);
    r.loop(rest.from, rest.to, [&](Dim j) {
      a(i, j) = a(i, j) - (ofV * conjugate(w(j)) + ofW * conjugate(v(j)));
    });
  });
}

/// Gives whether it failed. LAPACK reduces an upper triangle from its end,
/// which is to reduce the lower one of the matrix with its rows and columns
/// reversed.
static Scalar decompose(Routine &r, const Array &given, const Array &values,
                        const Array &vectors, bool isReversed) {
  Type type = given.getElementType(), real = getRealType(type);
  Dim n = given.dim(0), width = vectors.dim(1);
  auto flip = [&](Dim i) { return isReversed ? n - 1 - i : i; };
  Array a = r.array({n, n}, type), scales = r.array(n, type);
  r.loop(0, n, [&](Dim i) {
    r.loop(0, i, [&](Dim j) {
      Scalar element = given(flip(i), flip(j));
      a(i, j) = element;
      a(j, i) = conjugate(element);
    });
    a(i, i) = convert(r.b, realPart(given(flip(i), flip(i))), type);
  });
  auto [scaling, isFinite] = normalize(r, a);

  Band band = {r.array(n, real), r.array(n, real)};
  Array v = r.array(n, type), w = r.array(n, type);
  r.loop(0, n - 1, [&](Dim k) {
    Scalar scale = makeReflector(r, a.column(k), k + 1);
    scales(k) = scale;
    band.beside(flip(isReversed ? k + 1 : k)) = realPart(a(k + 1, k));
    r.when(scale != 0, [&] { reflectBothSides(r, a, k, scale, v, w); });
  });
  r.loop(0, n, [&](Dim i) { band.diagonal(flip(i)) = realPart(a(i, i)); });

  Array rotated = r.array({n, width}, real);
  Scalar hasFailed = !diagonalizeTridiagonal(r, band, rotated, isFinite);
  r.loop(0, n, [&](Dim i) {
    values(i) = invalidateIf(hasFailed, scaling.undo(band.diagonal(i)));
  });
  Array reflected = r.array({n, width}, type);
  r.loopOver(n, width, [&](Dim i, Dim j) {
    reflected(i, j) = convert(r.b, rotated(j, flip(i)), type);
  });
  applyReflectors(r, reflected, a, scales, n - 1, /*shift=*/1);
  r.loopOver(n, width, [&](Dim i, Dim j) {
    vectors(i, j) = invalidateIf(hasFailed, reflected(flip(i), j));
  });
  return hasFailed;
}

Eigensystem findEigensystem(Emitter &b, const Tensor &x, Triangle triangle,
                            bool needsVectors) {
  requireSquareMatrices(b, x);
  bool isUpper = triangle == Triangle::Upper;
  Type type = x.getElementType();
  Dim n = x.dim(-1);
  auto body = [&](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      Scalar hasFailed =
          decompose(r, in[0][entry], out[0][entry], out[1][entry], isUpper);
      out[2](entry) = convert(r.b, hasFailed, r.b.getI32Type());
    });
  };
  Tensors results =
      callRoutine(b, isUpper ? "eigensystem_upper" : "eigensystem_lower", x,
                  {{{n}, getRealType(type)},
                   {{n, needsVectors ? n : 0}, type},
                   {{}, b.getI32Type()}},
                  body);
  return {results[0], results[1], results[2]};
}

} // namespace mlird::lowering
