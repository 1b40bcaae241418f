//===- QuantizedProducts.cpp - Convolutions and matmuls on integers -------===//
//
// The plain row sums products of steps, so padding with 0 is right. The bias,
// the scales and the activation are applied to its sums.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/ToLinalg/Hybrid.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"
#include "passes/tflite/ToLinalg/Rescaling.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {
namespace {

enum class Kind { Conv, Depthwise, TransposeConv, FullyConnected, BatchMatMul };

/// An op that multiplies an input by weights. The channels of its result are
/// the last dimension.
class Product {
public:
  Product(Emitter &b, Node &node, Kind kind);

  Tensors lower() {
    if (b.hasFailed())
      return {};
    return {isQuantized(x.getElementType()) ? lowerInteger() : lowerHybrid()};
  }

private:
  int64_t getChannelAxis();
  Tensor sum(const Tensor &steps);
  bool hasOneMultiplier(const Quantization &from) const;
  Tensor getIntegerBias(const Quantization &from, const Quantization &to,
                        Type type);
  Dim countHalvesUp(Dim channels);
  std::optional<SmallVector<int64_t>> getBiasReaches();
  SmallVector<Rescaling> findRescalings(ArrayRef<Multiplier> factors,
                                        const Quantization &from, Dim channels);
  Tensor lowerInteger();
  bool isInputAsymmetric();
  Tensor lowerHybrid();

  Emitter &b;
  Node &node;
  Kind kind;
  unsigned inputIndex, biasIndex;
  Tensor x, weights;
  Quantization ofWeights;
};

} // namespace

Product::Product(Emitter &b, Node &node, Kind kind)
    : b(b), node(node), kind(kind),
      inputIndex(kind == Kind::TransposeConv ? 2 : 0),
      biasIndex(kind == Kind::TransposeConv ? 3 : 2), x(node.input(inputIndex)),
      weights(node.input(1)),
      ofWeights(Quantization::of(b, weights.getElementType())) {
  b.require(ofWeights.isPerTensor() || ofWeights.axis == getChannelAxis(),
            "the weights have scales along dimension {0}, which is not that of "
            "the result's channels",
            ofWeights.axis);
  b.require(ofWeights.getWidth() <= 16, "weights of {0} are not supported",
            weights.getElementType());
  b.require(x.getRank() > (kind == Kind::BatchMatMul ? 1 : 0),
            "an input of rank {0} is not supported", x.getRank());
}

int64_t Product::getChannelAxis() {
  if (kind == Kind::BatchMatMul)
    return weights.getRank() - (node.getBool("adj_y", false) ? 2 : 1);
  return kind == Kind::Depthwise ? 3 : 0;
}

Tensor Product::sum(const Tensor &steps) {
  Type type = steps.getElementType();
  Tensors inputs = getInputs(node);
  inputs[inputIndex] = steps;
  inputs[1] = getSteps(b, weights, type);
  if (node.has(biasIndex))
    inputs[biasIndex] = {};
  return lowerPlain(b, node, inputs, type, Fused::Dropped).front();
}

/// Whether the kernel has one multiplier for all channels. It then multiplies
/// the two scales in f32, and otherwise in f64, even if all channels share one.
bool Product::hasOneMultiplier(const Quantization &from) const {
  return ofWeights.isPerTensor() &&
         (kind == Kind::FullyConnected || kind == Kind::BatchMatMul ||
          from.storage.isUnsigned());
}

/// The bias in steps of the sums, which the kernels take it to be in.
Tensor Product::getIntegerBias(const Quantization &from, const Quantization &to,
                               Type type) {
  if (!node.has(biasIndex))
    return fromElements(b, {}, type, Scalar(0));
  Tensor bias = node.input(biasIndex);
  if (isInteger(bias.getElementType()))
    return convert(b, bias, type);

  // TFLite's own check. It has none with a multiplier for each channel,
  // and the converter lets layers of different scales share a bias there.
  constexpr double tolerance = 0.02;
  float scale = Quantization::of(b, bias.getElementType()).getScale();
  b.require(!hasOneMultiplier(from) ||
                std::abs(from.getScale() * ofWeights.getScale() - scale) <=
                    tolerance * to.getScale(),
            "the scale of the bias is not the input's times the weights'");
  return getSteps(b, bias, type);
}

/// The kernels multiply a sum of 64 bits by a significand cut to 16.
static Scalar multiplyWide(Scalar x, Scalar significand, Scalar exponent) {
  constexpr int64_t limit = int64_t{1} << 47;
  Scalar narrow = min(shiftRight(significand + (1 << 15), 16), INT16_MAX);
  Scalar halves = shiftRight(clamp(x, -limit, limit) * narrow, 14 - exponent);
  return shiftRight(halves + 1, 1);
}

/// A half goes up in this many channels from the first, and in the others away
/// from zero. See `getVectorized`.
Dim Product::countHalvesUp(Dim channels) {
  constexpr int64_t lanes = 8;
  bool isSigned = !ofWeights.storage.isUnsigned();
  if (isSigned && (kind == Kind::Depthwise || kind == Kind::TransposeConv))
    return channels / lanes * lanes;
  Scalar up = kind == Kind::Conv ? x.dim(-1) == weights.dim(-1)
                                 : Scalar(kind != Kind::Depthwise);
  return select(up, channels, 0);
}

/// How far each element of the bias is from 0, if that is known now.
std::optional<SmallVector<int64_t>> Product::getBiasReaches() {
  if (!node.has(biasIndex))
    return SmallVector<int64_t>{0};
  Type type = node.input(biasIndex).getElementType();
  DenseElementsAttr elements = getElements(node.getOp()->getOperand(biasIndex));
  if (isQuantized(type)) {
    Quantization q = Quantization::of(b, type);
    if (llvm::any_of(q.zeroPoints, [](int64_t zero) { return zero != 0; }))
      return std::nullopt;
    type = q.storage;
  }
  if (!type.isSignlessInteger(32) || !elements ||
      !elements.getElementType().isSignlessInteger(32))
    return std::nullopt;
  return llvm::map_to_vector(elements.getValues<int32_t>(),
                             [](int64_t value) { return std::abs(value); });
}

/// One for each channel, or none unless their totals are known to fit an i32.
SmallVector<Rescaling> Product::findRescalings(ArrayRef<Multiplier> factors,
                                               const Quantization &from,
                                               Dim channels) {
  Dim depth = kind == Kind::BatchMatMul
                  ? weights.dim(node.getBool("adj_y", false) ? -1 : -2)
                  : product(weights.getShape()) / max(channels, 1);
  std::optional<int64_t> count = channels.getConstant();
  std::optional<int64_t> halvesUp = countHalvesUp(channels).getConstant();
  std::optional<int64_t> sumReach =
      (depth * getReach(from) * getReach(ofWeights)).getConstant();
  std::optional<SmallVector<int64_t>> biases = getBiasReaches();
  auto suits = [&](int64_t size) { return size == 1 || size == count; };
  if (!count || !halvesUp || !sumReach || *sumReach > INT32_MAX || !biases ||
      !suits(std::ssize(*biases)) || !suits(std::ssize(factors)))
    return {};
  if (biases->size() == 1 && factors.size() == 1 &&
      (*halvesUp == 0 || halvesUp == count))
    count = 1;
  // A type alone may claim any number of channels.
  constexpr int64_t maxChannels = 1 << 20;
  if (*count > maxChannels)
    return {};
  SmallVector<Rescaling> rescalings;
  for (int64_t channel : llvm::seq(*count)) {
    rescalings.push_back({factors[channel % factors.size()],
                          *sumReach + (*biases)[channel % biases->size()],
                          channel < *halvesUp});
    if (!staysInRange(rescalings.back()))
      return {};
  }
  return rescalings;
}

Tensor Product::lowerInteger() {
  Quantization from = Quantization::perTensor(b, x.getElementType());
  Quantization to = Quantization::ofResult(b, getResultType(b, node));
  b.require(from.getWidth() <= 16, "an input of {0} is not supported",
            from.type);
  Type i64 = b.getI64Type();
  bool isWide = std::max(from.getWidth(), ofWeights.getWidth()) > 8;
  Tensor sums = sum(getSteps(b, x, isWide ? i64 : b.getI32Type()));
  Dim channels = sums.dim(-1);
  auto getBias = [&](Type type) {
    Tensor bias = getIntegerBias(from, to, type);
    if (!node.has(biasIndex))
      return bias;
    return alignWithAxis(b, reshape(b, bias, product(bias.getShape())), sums,
                         /*axis=*/-1);
  };
  // The type of the bias does not tell: TensorFlow prints an i64 one as i32.
  constexpr int64_t int32Code = 2;
  isWide &= node.getInt("mlird.quantized_bias_type", 0) != int32Code;

  SmallVector<Multiplier> factors;
  SmallVector<int64_t> significands, exponents;
  for (float scale : ofWeights.scales) {
    double both = hasOneMultiplier(from) ? double(from.getScale() * scale)
                                         : double(from.getScale()) * scale;
    Multiplier factor = Multiplier::of(both / to.getScale());
    b.require(!isWide || factor.exponent <= 14,
              "the scale of the result is too small for 64-bit sums");
    factors.push_back(factor);
    significands.push_back(factor.significand);
    exponents.push_back(factor.exponent);
  }
  Activation bounds = Activation::of(b, node);
  if (Type i32 = b.getI32Type(); sums.getElementType() == i32)
    if (auto all = findRescalings(factors, from, channels); !all.empty())
      return storeRescaled(b, sums, getBias(i32), all, to, bounds)
          .reinterpret(to.type);

  auto multiply = [&](Scalar total, Scalar significand, Scalar exponent,
                      Scalar halfGoesUp) {
    if (!isWide)
      return multiplyFixed(total, significand, exponent, halfGoesUp);
    Scalar wide = multiplyWide(total, significand, exponent);
    if (kind != Kind::FullyConnected || node.has(biasIndex))
      return wide;
    // Without a bias this kernel sums in 32 bits, and is wrong past them.
    return select((total >= INT32_MIN) & (total <= INT32_MAX),
                  multiplyFixed(total, significand, exponent, halfGoesUp),
                  wide);
  };
  Dim halvesUp = countHalvesUp(channels);
  Tensor halfGoesUp = generate(b, channels, {}, [&](ArrayRef<Dim> position) {
    return b.scalar(position[0] < halvesUp, b.getI1Type());
  });
  return elementwise(
             b,
             {sums, getBias(i64), vectorOf<int64_t>(b, i64, significands),
              vectorOf<int64_t>(b, i64, exponents), halfGoesUp},
             [&](ArrayRef<Scalar> e) {
               Scalar total = convert(b, e[0], i64) + e[1];
               return store(b, multiply(total, e[2], e[3], e[4]), to, bounds);
             })
      .reinterpret(to.type);
}

bool Product::isInputAsymmetric() {
  if (kind == Kind::FullyConnected || kind == Kind::BatchMatMul)
    return node.getBool("asymmetric_quantize_inputs", false);
  return kind != Kind::Conv || !llvm::all_equal(ofWeights.scales) ||
         (x.dim(-1) != weights.dim(-1)).is(true);
}

/// Each image, or each row of a matrix, is quantized by its own range.
Tensor Product::lowerHybrid() {
  Type f32 = b.getF32Type();
  // Old files mark signed weights as unsigned.
  if (!b.require(x.getElementType() == f32 && ofWeights.getWidth() <= 8 &&
                     !ofWeights.storage.isUnsigned(),
                 "an input of {0} does not go with weights of {1}",
                 x.getElementType(), weights.getElementType()))
    return b.placeholder();
  Tensor rows = x;
  Shape within = getAxesFrom(1, x.getRank());
  if (kind == Kind::FullyConnected) {
    rows = reshape(b, x, resolveWildcard(b, x, {-1, weights.dim(-1)}));
    within = {1};
  } else if (kind == Kind::BatchMatMul) {
    within = {node.getBool("adj_x", false) ? -2 : -1};
  }
  Axes axes = Axes::of(b, rows.getRank(), within, /*keepDims=*/true);
  auto [steps, scales] = quantizeByRange(b, rows, axes, isInputAsymmetric());

  Tensor sums = sum(reshape(b, steps, x.getShape()));
  if (b.hasFailed())
    return b.placeholder();
  Shape shape = scales.getShape();
  if (kind == Kind::FullyConnected) {
    shape = sums.getShape();
    shape.back() = 1;
  } else if (kind == Kind::BatchMatMul && within.front().is(-2)) {
    std::swap(shape[shape.size() - 2], shape.back());
  }
  Tensor reals =
      computeAs(b, f32,
                {sums, reshape(b, scales, shape),
                 vectorOf<float>(b, f32, ofWeights.scales)},
                [](ArrayRef<Scalar> e) { return e[0] * (e[1] * e[2]); });
  return addBiasAndActivate(b, node, reals, biasIndex);
}

static Lowering productOf(Kind kind) {
  return [=](Emitter &b, Node &node) { return Product(b, node, kind).lower(); };
}

void addQuantizedProductRows(QuantizedRows &rows) {
  rows["tfl.batch_matmul"] = productOf(Kind::BatchMatMul);
  rows["tfl.conv_2d"] = productOf(Kind::Conv);
  rows["tfl.depthwise_conv_2d"] = productOf(Kind::Depthwise);
  rows["tfl.fully_connected"] = productOf(Kind::FullyConnected);
  rows["tfl.transpose_conv"] = productOf(Kind::TransposeConv);
}

} // namespace mlird::tflite
