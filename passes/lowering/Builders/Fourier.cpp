//===- Fourier.cpp - Discrete Fourier transforms --------------------------===//

#include "passes/lowering/Builders/Fourier.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/FastFourier.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <complex>

using namespace mlir;

namespace mlird::lowering {

/// Up to this size, a product with the transform's matrix beats the passes of a
/// fast transform. It admits 512 real samples.
constexpr int64_t maxMatrixElements = 512 * 514;

/// The square of a position must not overflow.
constexpr int64_t maxLength = int64_t{1} << 30;

/// The number of samples, and of parts in each, that a transform gives.
static Shape getResultSizes(Dim length, Fourier kind) {
  if (!kind.isOnesided)
    return {length, 2};
  return kind.isInverse ? Shape{length, 1} : Shape{length / 2 + 1, 2};
}

/// exp(2 pi i k / length) for each k. Those on the axes are exact.
static SmallVector<std::complex<double>> listRoots(int64_t length) {
  return llvm::map_to_vector(llvm::seq(length), [&](int64_t k) {
    std::complex<double> root =
        std::polar(1.0, 2 * llvm::numbers::pi * static_cast<double>(k) /
                            static_cast<double>(length));
    if (4 * k % length == 0)
      root = {std::round(root.real()), std::round(root.imag())};
    return root;
  });
}

/// `x` has the shape [rows, samples, parts], of which the last two are static.
static Tensor transformByMatrix(Emitter &b, const Tensor &x, int64_t length,
                                Fourier kind) {
  Shape sizes = getResultSizes(length, kind);
  int64_t samples = *x.dim(1).getConstant(), parts = *x.dim(2).getConstant();
  SmallVector<std::complex<double>> roots = listRoots(length);
  SmallVector<double> weights;
  for (int64_t row : llvm::seq(samples * parts)) {
    int64_t j = row / parts;
    std::complex<double> unit = row % parts ? std::complex(0.0, 1.0) : 1.0;
    // A frequency also stands for its missing mirror image.
    if (kind.isInverse)
      unit *= (kind.isOnesided && 2 * j % length ? 2.0 : 1.0) /
              static_cast<double>(length);
    for (int64_t k : llvm::seq(*sizes[0].getConstant())) {
      std::complex<double> root = roots[j * k % length];
      std::complex<double> z = unit * (kind.isInverse ? root : std::conj(root));
      weights.push_back(z.real());
      if (sizes[1].is(2))
        weights.push_back(z.imag());
    }
  }
  Type type = widenType(x.getElementType());
  auto matrixType = RankedTensorType::get(
      {samples * parts, *product(sizes).getConstant()}, type);
  DenseElementsAttr matrix =
      type.isF64() ? DenseElementsAttr::get(matrixType, ArrayRef(weights))
                   : DenseElementsAttr::get(
                         matrixType,
                         ArrayRef<float>(llvm::to_vector_of<float>(weights)));
  Tensor rows = convert(b, reshape(b, x, {x.dim(0), samples * parts}), type);
  return matmul(b, rows, constant(b, matrix), x.getElementType());
}

/// The same for any sizes. An inverse is the conjugate of the forward transform
/// of the conjugate.
static Tensor transformFast(Emitter &b, const Tensor &x, Dim length,
                            Fourier kind) {
  Type f64 = b.getF64Type();
  Tensor rows = generate(b, {x.dim(0), length}, x, [&](ArrayRef<Dim> at) {
    Scalar isMirrored =
        kind.isInverse && kind.isOnesided ? at[1] > length / 2 : Scalar(false);
    Dim j = select(isMirrored, length - at[1], at[1]);
    auto getPart = [&](Dim part) {
      return convert(b, extract(b, x, {at[0], j, part}), f64);
    };
    Scalar imaginary = select(x.dim(2) == 2, getPart(x.dim(2) - 1), 0);
    if (kind.isInverse)
      imaginary = select(isMirrored, imaginary, -imaginary);
    return makeComplex(getPart(0), imaginary);
  });
  rows = transformRows(b, rows);
  Shape sizes = getResultSizes(length, kind);
  return generate(
      b, {x.dim(0), sizes[0], sizes[1]}, rows, [&](ArrayRef<Dim> at) {
        Scalar z = extract(b, rows, at.drop_back());
        Scalar part =
            select(at[2] == 0, realPart(z),
                   kind.isInverse ? -imaginaryPart(z) : imaginaryPart(z));
        return convert(b,
                       kind.isInverse ? part / convert(b, length, f64) : part,
                       x.getElementType());
      });
}

/// Crops `axis` to `size`, or pads it with zeros.
static Tensor fitAxis(Emitter &b, const Tensor &x, int64_t axis, Dim size) {
  if (x.dim(axis).isSameAs(size))
    return x;
  if ((x.dim(axis) > size).is(true))
    return sliceAxis(b, x, axis, 0, size);
  SmallVector<Margin> margins(x.getRank());
  margins[axis].high = size - x.dim(axis);
  Shape shape = x.getShape();
  shape[axis] = size;
  return assumeShape(b, pad(b, x, margins, b.scalar(0, x.getElementType())),
                     shape);
}

Tensor fourierOfParts(Emitter &b, const Tensor &x, int64_t axis, Dim length,
                      Fourier kind) {
  int64_t rank = x.getRank();
  axis = normalizeAxis(b, axis, rank);
  b.require(axis < rank - 1, "the last dimension cannot be transformed");
  b.require(
      kindOf(x.getElementType()) == NumberKind::Float &&
          (widenType(x.getElementType()).isF32() || x.getElementType().isF64()),
      "expected floats, but got {0}", x.getElementType());
  Dim parts = x.dim(-1);
  requireShowing(b, (parts == 1) | (parts == 2),
                 "the last size must be 1 or 2 (got {0})", {parts});
  if (!requireShowing(
          b, (length > 0) & (length <= maxLength),
          "the lengths must be positive, and at most 2^30 (got {0})", {length}))
    return b.placeholder();

  SmallVector<int64_t> order = llvm::to_vector(llvm::seq(rank));
  std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end() - 1);
  Dim samples = kind.isInverse && kind.isOnesided ? length / 2 + 1 : length;
  Tensor rows = transpose(b, fitAxis(b, x, axis, samples), order);
  if (b.hasFailed())
    return b.placeholder();
  Shape shape(ArrayRef(rows.getShape()).drop_back(2));
  rows = reshape(b, rows, {product(shape), samples, parts});
  if (b.hasFailed())
    return b.placeholder();

  Shape sizes = getResultSizes(length, kind);
  bool isShort =
      length.getConstant() && rows.dim(1).getConstant() &&
      rows.dim(2).getConstant() &&
      (samples * parts <= maxMatrixElements / product(sizes)).is(true);
  rows = isShort ? transformByMatrix(b, rows, *length.getConstant(), kind)
                 : transformFast(b, rows, length, kind);
  shape.append(sizes);
  return transpose(b, reshape(b, rows, shape), invertPermutationVector(order));
}

static Tensor splitIntoParts(Emitter &b, const Tensor &x) {
  bool isComplex = isa<ComplexType>(x.getElementType());
  Shape shape = x.getShape();
  shape.push_back(isComplex ? 2 : 1);
  if (!isComplex)
    return reshape(b, x, shape);
  return generate(b, shape, x, [&](ArrayRef<Dim> at) {
    Scalar z = extract(b, x, at.drop_back());
    return select(at.back() == 0, realPart(z), imaginaryPart(z));
  });
}

static Tensor joinParts(Emitter &b, const Tensor &x) {
  int64_t last = x.getRank() - 1;
  Tensor real = selectAlongAxis(b, x, last, 0);
  if (x.dim(last).is(1))
    return real;
  return elementwise(
      b, {real, selectAlongAxis(b, x, last, 1)},
      [](ArrayRef<Scalar> e) { return makeComplex(e[0], e[1]); });
}

Tensor fourier(Emitter &b, const Tensor &x, ArrayRef<Dim> lengths,
               Fourier kind) {
  int64_t count = std::ssize(lengths), first = x.getRank() - count;
  b.require(count > 0 && first >= 0,
            "cannot transform {0} dimensions of rank {1}", count, x.getRank());
  bool takesReal = kind.isOnesided && !kind.isInverse;
  if (!b.require(isa<ComplexType>(x.getElementType()) != takesReal,
                 "expected {0} numbers, but got {1}",
                 takesReal ? "real" : "complex", x.getElementType()))
    return b.placeholder();
  Tensor parts = splitIntoParts(b, x);
  // The last axis is the one-sided one, so it is next to the real signal.
  for (int64_t step : llvm::seq(count)) {
    int64_t index = kind.isInverse ? step : count - 1 - step;
    parts =
        fourierOfParts(b, parts, first + index, lengths[index],
                       {kind.isInverse, kind.isOnesided && index == count - 1});
  }
  return b.hasFailed() ? b.placeholder() : joinParts(b, parts);
}

} // namespace mlird::lowering
