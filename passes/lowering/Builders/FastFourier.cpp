//===- FastFourier.cpp - Fourier transforms in n log n --------------------===//

#include "passes/lowering/Builders/FastFourier.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Heap.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// Unlike `complex.mul`, this spends nothing on infinities.
static Scalar multiply(Scalar x, Scalar y) {
  Scalar a = realPart(x), b = imaginaryPart(x);
  Scalar c = realPart(y), d = imaginaryPart(y);
  return makeComplex(a * c - b * d, a * d + b * c);
}

static Scalar conjugate(Scalar z) {
  return makeComplex(realPart(z), -imaginaryPart(z));
}

/// exp(-2 pi i * step / steps).
static Scalar getRoot(Emitter &b, Dim step, Dim steps) {
  Scalar angle = convert(b, step, b.getF64Type()) /
                 convert(b, steps, b.getF64Type()) * (-2 * llvm::numbers::pi);
  return makeComplex(cos(angle), sin(angle));
}

static Dim getPowerOfTwo(Emitter &b, Dim exponent) {
  if (std::optional<int64_t> known = exponent.getConstant())
    return int64_t{1} << std::min<int64_t>(*known, 62);
  Type i64 = b.getI64Type();
  return convert(b, shiftLeft(b.scalar(1, i64), convert(b, exponent, i64)),
                 b.getIndexType());
}

/// The roots that `transformByHalving` needs for rows of `size`.
static Tensor getRoots(Emitter &b, Dim size) {
  return generate(b, size / 2 + 1, {},
                  [&](ArrayRef<Dim> at) { return getRoot(b, at[0], size); });
}

/// Stockham's passes, for a length that is a power of two. Each combines the
/// two halves of a row, and interleaves runs of their sums and turned
/// differences, so the result needs no reordering.
static Tensor transformByHalving(Emitter &b, const Tensor &rows,
                                 const Tensor &roots) {
  Dim size = rows.dim(1), half = size / 2;
  auto pass = [&](ArrayRef<Dim> number, ArrayRef<Tensor> state) -> Tensors {
    Dim run = getPowerOfTwo(b, number[0]);
    return {
        generate(b, rows.getShape(), {state[0], roots}, [&](ArrayRef<Dim> at) {
          Dim start = (at[1] / 2) & -run, source = start + (at[1] & (run - 1));
          Scalar isSum = (at[1] & run) == 0;
          Scalar x = extract(b, state[0], {at[0], source});
          Scalar y = extract(b, state[0], {at[0], source + half});
          Scalar sign = select(isSum, b.scalar(1, b.getF64Type()), -1);
          return multiply(
              makeComplex(realPart(x) + sign * realPart(y),
                          imaginaryPart(x) + sign * imaginaryPart(y)),
              extract(b, roots, select(isSum, 0, start)));
        })};
  };
  return iterate(b, countDoublings(b, size), rows, roots, pass).front();
}

/// Bluestein's way, for any length n. Since 2jk = j^2 + k^2 - (k - j)^2, the
/// transform is a convolution with the chirp exp(pi i j^2 / n), which can be
/// padded to a power of two.
static Tensor transformByChirp(Emitter &b, const Tensor &rows) {
  Dim length = rows.dim(1);
  Dim size = getPowerOfTwo(b, countDoublings(b, 2 * length - 1));
  Shape padded = {rows.dim(0), size};
  Tensor roots = getRoots(b, size);
  Tensor chirp = generate(b, length, {}, [&](ArrayRef<Dim> at) {
    return getRoot(b, at[0] * at[0] % (2 * length), 2 * length);
  });
  auto orZero = [&](Dim index, function_ref<Scalar(Dim)> get) {
    Scalar z = get(min(index, length - 1)), isInside = index < length;
    return makeComplex(select(isInside, realPart(z), 0),
                       select(isInside, imaginaryPart(z), 0));
  };
  Tensor signal = generate(b, padded, {rows, chirp}, [&](ArrayRef<Dim> at) {
    return orZero(at[1], [&](Dim j) {
      return multiply(extract(b, rows, {at[0], j}), extract(b, chirp, j));
    });
  });
  Tensor filter = generate(b, {1, size}, chirp, [&](ArrayRef<Dim> at) {
    return orZero(min(at[1], size - at[1]),
                  [&](Dim j) { return conjugate(extract(b, chirp, j)); });
  });
  signal = transformByHalving(b, signal, roots);
  filter = transformByHalving(b, filter, roots);

  // Between two conjugations, a forward transform is an inverse one.
  Tensor both = generate(b, padded, {signal, filter}, [&](ArrayRef<Dim> at) {
    return conjugate(
        multiply(extract(b, signal, at), extract(b, filter, {0, at[1]})));
  });
  both = transformByHalving(b, both, roots);
  Scalar scale = 1 / convert(b, size, b.getF64Type());
  return generate(b, rows.getShape(), {both, chirp}, [&](ArrayRef<Dim> at) {
    Scalar z =
        multiply(conjugate(extract(b, both, at)), extract(b, chirp, at[1]));
    return makeComplex(realPart(z) * scale, imaginaryPart(z) * scale);
  });
}

Tensor transformRows(Emitter &b, const Tensor &rows) {
  Dim length = rows.dim(1);
  Tensors result = branch(
      b, (length & (length - 1)) == 0,
      [&]() -> Tensors {
        return {transformByHalving(b, rows, getRoots(b, length))};
      },
      [&]() -> Tensors { return {transformByChirp(b, rows)}; });
  return b.hasFailed() ? b.placeholder()
                       : assumeShape(b, result.front(), rows.getShape());
}

} // namespace mlird::lowering
