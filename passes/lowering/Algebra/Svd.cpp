//===- Svd.cpp - The singular value decomposition -------------------------===//
//
// Reflectors make the matrix real and bidiagonal, and rotations then make it
// diagonal. A wide matrix is taken by its adjoint. One that is far from square
// is first reduced to the triangle of its QR, from the same ratio on as in
// LAPACK, since that decides the signs of the vectors.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Algebra/Reflectors.h"
#include "passes/lowering/Algebra/Rotations.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

/// The sizes of one matrix, and the space for working on it.
class SvdEmitter {
public:
  SvdEmitter(Routine &r, ArrayRef<Array> in, ArrayRef<Array> out)
      : r(r), type(in[0].getElementType()), real(getRealType(type)),
        isWide(in[0].dim(1) < in[0].dim(2)),
        length(max(in[0].dim(1), in[0].dim(2))), count(out[0].dim(1)),
        longWidth(max(out[1].dim(2), out[2].dim(1))),
        shortWidth(min(out[1].dim(2), out[2].dim(1))) {}

  /// Gives whether it failed.
  Scalar decompose(const Array &a, const Array &values, const Array &left,
                   const Array &rightAdjoint);

private:
  void load(const Array &a);
  void takeCore();
  void clearRow(Dim k);
  void formVectors();
  void store(const Array &left, const Array &rightAdjoint, Scalar hasFailed);

  Routine &r;
  Type type, real;
  Scalar isWide;
  /// The longer and the shorter side, and how many vectors each needs.
  Dim length, count, longWidth, shortWidth;
  Scalar startsWithQr =
      length >= (type == real ? count * 11 / 6 : count * 17 / 9);
  /// Whether the band is that of the adjoint of the matrix, and so its lower.
  Scalar isLower = isWide & !startsWithQr;

  Array tall = r.array({length, count}, type);
  /// What is made bidiagonal.
  Array core = r.array({select(startsWithQr, count, length), count}, type);
  Array qrScales = r.array(count, type);
  Array columnScales = r.array(count, type), rowScales = r.array(count, type);
  Array diagonal = r.array(count, real), beside = r.array(count, real);
  Array rotated = r.array({2, count, shortWidth}, real);
  Array longVectors = r.array({length, longWidth}, type);
  Array shortVectors = r.array({count, shortWidth}, type);
};

} // namespace

/// So many partial sums of a dot product run side by side.
static constexpr int64_t dotLanes = 4;

void SvdEmitter::load(const Array &a) {
  auto loadAdjoint = [&] {
    r.loopOver(length, count,
               [&](Dim i, Dim j) { tall(i, j) = conjugate(a(j, i)); });
  };
  r.when(isWide, loadAdjoint, [&] { copyMatrix(r, tall, a); });
}

/// The triangle of a wide matrix is turned back.
void SvdEmitter::takeCore() {
  auto takeTriangle = [&] {
    Array sums = r.array(count, type);
    r.loop(0, count,
           [&](Dim k) { qrScales(k) = clearColumn(r, tall, k, sums); });
    r.loopOver(count, count, [&](Dim i, Dim j) {
      Scalar element = select(j < i, 0, tall(i, j));
      core(select(isWide, j, i), select(isWide, i, j)) =
          select(isWide, conjugate(element), element);
    });
  };
  r.when(startsWithQr, takeTriangle, [&] { copyMatrix(r, core, tall); });
}

/// The sum of x[j] y[j] from `from` on.
static Scalar dot(Routine &r, const Array &x, const Array &y, Dim from) {
  SmallVector<Place> lanes;
  while (std::ssize(lanes) < dotLanes)
    lanes.push_back(r.variable(0, x.getElementType()));
  Dim steps = (x.dim(0) - from) / dotLanes;
  r.loop(0, steps, [&](Dim step) {
    for (auto [offset, lane] : llvm::enumerate(lanes)) {
      Dim j = from + step * dotLanes + offset;
      lane = lane + x(j) * y(j);
    }
  });
  r.loop(from + steps * dotLanes, x.dim(0),
         [&](Dim j) { lanes[0] = lanes[0] + x(j) * y(j); });
  Scalar total = lanes[0];
  for (const Place &lane : llvm::drop_begin(lanes))
    total = total + lane;
  return total;
}

/// Replaces row `k` of the core, after its diagonal, by a reflector, and
/// multiplies the rows below by that.
void SvdEmitter::clearRow(Dim k) {
  Array v = core[k];
  Dim first = k + 1;
  if (type != real)
    r.loop(first, count, [&](Dim j) { v(j) = conjugate(v(j)); });
  Scalar scale = makeReflector(r, v, first);
  rowScales(k) = scale;
  beside(k) = realPart(v(first));
  v(first) = 1;
  r.loop(first, core.dim(0), [&](Dim i) {
    Scalar factor = scale * dot(r, core[i], v, first);
    r.loop(first, count,
           [&](Dim j) { core(i, j) = core(i, j) - factor * conjugate(v(j)); });
  });
}

/// Takes the vectors of the band back through all reflectors.
void SvdEmitter::formVectors() {
  setIdentity(r, longVectors);
  r.loopOver(count, shortWidth, [&](Dim i, Dim j) {
    longVectors(i, j) =
        convert(r.b, rotated[select(isLower, 1, 0)](j, i), type);
    shortVectors(i, j) =
        convert(r.b, rotated[select(isLower, 0, 1)](j, i), type);
  });
  applyReflectors(r, longVectors, core, columnScales, count, /*shift=*/0);
  applyReflectors(r, shortVectors, core.transposedIf(true), rowScales,
                  count - 1, /*shift=*/1);
  r.when(startsWithQr, [&] {
    r.loopOver(select(isWide, count, 0), shortWidth, [&](Dim i, Dim j) {
      Scalar element = longVectors(i, j);
      longVectors(i, j) = shortVectors(i, j);
      shortVectors(i, j) = element;
    });
    applyReflectors(r, longVectors, tall, qrScales, count, /*shift=*/0);
  });
}

void SvdEmitter::store(const Array &left, const Array &rightAdjoint,
                       Scalar hasFailed) {
  auto storeFrom = [&](const Array &u, const Array &v) {
    r.loopOver(u.dim(0), u.dim(1), [&](Dim i, Dim j) {
      left(i, j) = invalidateIf(hasFailed, u(i, j));
    });
    r.loopOver(v.dim(1), v.dim(0), [&](Dim i, Dim j) {
      rightAdjoint(i, j) = invalidateIf(hasFailed, conjugate(v(j, i)));
    });
  };
  r.when(
      isWide, [&] { storeFrom(shortVectors, longVectors); },
      [&] { storeFrom(longVectors, shortVectors); });
}

Scalar SvdEmitter::decompose(const Array &a, const Array &values,
                             const Array &left, const Array &rightAdjoint) {
  load(a);
  auto [scaling, isFinite] = normalize(r, tall);
  takeCore();
  Array sums = r.array(count, type);
  r.loop(0, count, [&](Dim k) {
    columnScales(k) = clearColumn(r, core, k, sums);
    diagonal(k) = realPart(core(k, k));
    r.when(k + 1 < count, [&] { clearRow(k); });
  });
  Scalar hasFailed =
      !diagonalizeBidiagonal(r, {diagonal, beside}, isLower, rotated, isFinite);
  r.loop(0, count, [&](Dim k) {
    values(k) = invalidateIf(hasFailed, scaling.undo(diagonal(k)));
  });
  formVectors();
  store(left, rightAdjoint, hasFailed);
  return hasFailed;
}

Svd factorSvd(Emitter &b, const Tensor &x, SingularVectors vectors) {
  requireMatrices(b, x);
  Type type = x.getElementType();
  Dim m = x.dim(-2), n = x.dim(-1), count = min(m, n);
  auto countVectors = [&](Dim side) -> Dim {
    if (vectors == SingularVectors::None)
      return 0;
    return vectors == SingularVectors::Full ? side : count;
  };
  auto body = [](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      SvdEmitter svd(r, in, out);
      Scalar hasFailed = svd.decompose(in[0][entry], out[0][entry],
                                       out[1][entry], out[2][entry]);
      out[3](entry) = convert(r.b, hasFailed, r.b.getI32Type());
    });
  };
  Tensors results = callRoutine(b, "svd", x,
                                {{{count}, getRealType(type)},
                                 {{m, countVectors(m)}, type},
                                 {{countVectors(n), n}, type},
                                 {{}, b.getI32Type()}},
                                body);
  return {results[0], results[1], results[2], results[3]};
}

} // namespace mlird::lowering
