//===- AudioOperators.cpp - The features of speech models -----------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Fourier.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// From [sample, channel] to [channel, frame, frequency], with Hann's window.
/// Like the next op, it computes in f64.
static Tensors lowerSpectrogram(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t size = node.getInt("window_size"), stride = node.getInt("stride");
  bool isSquared = node.getBool("magnitude_squared", false);
  b.require(x.getRank() == 2, "expected a matrix of samples by channels");
  if (!b.require(size >= 2 && llvm::isInt<31>(size) && stride >= 1,
                 "the window size or the stride is out of range"))
    return {};
  Dim frames = select(x.dim(0) < size, 0, (x.dim(0) - size) / stride + 1);
  Type f64 = b.getF64Type();
  double turn = 2 * llvm::numbers::pi / static_cast<double>(size);
  Tensor window = generate(b, Dim(size), {}, [&](ArrayRef<Dim> at) {
    return 0.5 - 0.5 * cos(convert(b, at[0], f64) * turn);
  });
  Tensor pieces =
      generate(b, {x.dim(1), frames, size}, {x, window}, [&](ArrayRef<Dim> at) {
        Scalar sample = extract(b, x, {at[1] * stride + at[2], at[0]});
        return convert(b, sample, f64) * extract(b, window, at[2]);
      });
  Tensor spectrum =
      fourier(b, pieces, Dim(llvm::PowerOf2Ceil(size)), {.isOnesided = true});
  return {elementwise(b, spectrum, [&](ArrayRef<Scalar> z) {
    Scalar real = realPart(z[0]), imaginary = imaginaryPart(z[0]);
    Scalar power = real * real + imaginary * imaginary;
    return convert(b, isSquared ? power : sqrt(power), x.getElementType());
  })};
}

/// The cosine transform of the logarithms of triangular bands, which are evenly
/// spaced in mel.
static Tensors lowerMfcc(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type f64 = b.getF64Type();
  Scalar rate = convert(b, toScalar(b, node.input(1)), f64);
  Scalar low = b.scalar(node.getFloat("lower_frequency_limit", 20), f64);
  Scalar high = b.scalar(node.getFloat("upper_frequency_limit", 4000), f64);
  int64_t bands = node.getInt("filterbank_channel_count", 40);
  int64_t count = node.getInt("dct_coefficient_count", 13);
  b.require(x.getRank() == 3, "expected a spectrogram of rank 3");
  Dim bins = x.dim(2);
  b.require((bins >= 2) & (rate > 0) & (low >= 0) & (low < high),
            "the frequencies are out of range");
  if (!b.require(count >= 1 && count <= bands && llvm::isInt<32>(bands),
                 "cannot take {0} coefficients of {1} bands", count, bands))
    return {};
  auto real = [&](Dim number) { return convert(b, number, f64); };
  auto toMel = [](Scalar hertz) { return 1127 * log1p(hertz / 700); };
  Scalar step = 0.5 * rate / real(bins - 1);
  Scalar spacing = (toMel(high) - toMel(low)) / (bands + 1);
  b.require(floor(high / step) < real(bins),
            "the upper frequency limit is above half the sample rate");
  Tensor triangles = generate(b, {bins, bands}, {}, [&](ArrayRef<Dim> at) {
    Scalar bin = real(at[0]);
    Scalar place = (toMel(bin * step) - toMel(low)) / spacing;
    return select(bin >= floor(1.5 + low / step),
                  max(1 - abs(place - real(at[1] + 1)), 0), 0);
  });
  Tensor cosines = generate(b, {bands, count}, {}, [&](ArrayRef<Dim> at) {
    Scalar angle = real(at[1]) * (real(at[0]) + 0.5) * llvm::numbers::pi;
    return sqrt(2 / real(bands)) * cos(angle / bands);
  });
  Tensor magnitudes = elementwise(
      b, x, [&](ArrayRef<Scalar> e) { return sqrt(convert(b, e[0], f64)); });
  Tensor levels =
      elementwise(b, matmul(b, magnitudes, triangles, f64),
                  [](ArrayRef<Scalar> e) { return log(max(e[0], 1e-12)); });
  return {convert(b, matmul(b, levels, cosines, f64), x.getElementType())};
}

void addAudioOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.AudioSpectrogram", lowerSpectrogram},
      {"tf.Mfcc", lowerMfcc},
  });
}

} // namespace mlird::tf
