//===- QuantizedArithmetic.cpp - Scales and zero points -------------------===//

#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarTable.h"
#include "passes/tflite/IR/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

bool isQuantized(Type type) {
  return type && isa<quant::QuantizedType>(getElementTypeOrSelf(type));
}

static int64_t getLeast(IntegerType type) {
  return type.isUnsigned() ? 0 : llvm::minIntN(type.getWidth());
}

static int64_t getGreatest(IntegerType type) {
  return llvm::maxIntN(type.getWidth() + type.isUnsigned());
}

static bool isValid(const Quantization &q) {
  auto isStorable = [&](int64_t value) {
    return value >= getLeast(q.storage) && value <= getGreatest(q.storage);
  };
  return !q.scales.empty() && q.scales.size() == q.zeroPoints.size() &&
         llvm::all_of(q.zeroPoints, isStorable) &&
         llvm::all_of(q.scales, [](float scale) {
           return scale > 0 && std::isfinite(scale);
         });
}

Quantization Quantization::of(Emitter &b, Type type) {
  Quantization standIn{b.getI8Type(), b.getI8Type()}, q = standIn;
  if (auto uniform = dyn_cast<quant::UniformQuantizedType>(type)) {
    q.scales = {static_cast<float>(uniform.getScale())};
    q.zeroPoints = {uniform.getZeroPoint()};
  } else if (auto each = dyn_cast<quant::UniformQuantizedPerAxisType>(type)) {
    q.scales.assign(each.getScales().begin(), each.getScales().end());
    q.zeroPoints.assign(each.getZeroPoints());
    q.axis = each.getQuantizedDimension();
  } else {
    b.fail("expected a uniformly quantized type, but got {0}", type);
    return standIn;
  }
  auto quantized = cast<quant::QuantizedType>(type);
  auto storage = dyn_cast<IntegerType>(quantized.getStorageType());
  if (!b.require(storage && storage.getWidth() > 1 && storage.getWidth() <= 32,
                 "the storage type of {0} is not supported", type))
    return standIn;
  q.type = type;
  q.storage = quantized.isSigned()
                  ? b.getIntegerType(storage.getWidth())
                  : b.getIntegerType(storage.getWidth(), /*isSigned=*/false);
  if (!b.require(isValid(q), "a scale or zero point of {0} is out of range",
                 type))
    return standIn;
  llvm::replace(q.scales, zeroScale, 0.0F);
  return q;
}

Quantization Quantization::perTensor(Emitter &b, Type type) {
  Quantization q = of(b, type);
  b.require(q.isPerTensor(),
            "expected one scale for the whole tensor, but got {0}",
            q.scales.size());
  return q;
}

static void requireScales(Emitter &b, const Quantization &result) {
  b.require(!llvm::is_contained(result.scales, 0.0F),
            "the result has a scale of 0, so no number can be stored in it; "
            "quantize the model again");
}

Quantization Quantization::ofResult(Emitter &b, Type type) {
  Quantization q = perTensor(b, type);
  requireScales(b, q);
  return q.getScale() == 0 ? Quantization{q.type, q.storage} : q;
}

bool Quantization::agreesWith(const Quantization &other) const {
  return storage == other.storage && scales == other.scales &&
         zeroPoints == other.zeroPoints &&
         (isPerTensor() || axis == other.axis);
}

Multiplier Multiplier::of(double factor) {
  // Past these, every i32 but 0 gives 0 or saturates.
  constexpr double least = 0x1p-32, greatest = 0x1p30;
  if (!(std::abs(factor) >= least))
    return {0, 0};
  int exponent = 0;
  int64_t significand = std::llround(
      std::frexp(std::clamp(factor, -greatest, greatest), &exponent) * 0x1p31);
  if (significand > INT32_MAX)
    return {significand / 2, exponent + 1};
  return {significand, exponent};
}

static Scalar powerOfTwo(Scalar exponent) {
  if (std::optional<int64_t> known = exponent.getConstant())
    return int64_t{1} << *known;
  return shiftLeft(1, exponent);
}

Scalar shiftRounding(Scalar x, Scalar count, Scalar halfGoesUp) {
  if (count.is(0))
    return x;
  Scalar half = powerOfTwo(count) / 2;
  Scalar ifNegative = x + max(half - 1, 0);
  return shiftRight(select((x >= 0) | halfGoesUp, x + half, ifNegative), count);
}

Scalar multiplyFixed(Scalar x, Scalar significand, Scalar exponent,
                     Scalar halfGoesUp) {
  x = clamp(x, INT32_MIN, INT32_MAX);
  if (Scalar left = max(exponent, 0); !left.is(0))
    x = clamp(x * powerOfTwo(left), INT32_MIN, INT32_MAX);
  Scalar high = shiftRight(x * significand + (1 << 30), 31);
  return shiftRounding(high, max(0 - exponent, 0), halfGoesUp);
}

Scalar rescale(Scalar x, double factor, Scalar halfGoesUp) {
  Multiplier multiplier = Multiplier::of(factor);
  return multiplyFixed(x, multiplier.significand, multiplier.exponent,
                       halfGoesUp);
}

Tensor getVectorized(Emitter &b, Dim channels, int64_t lanes) {
  return generate(b, channels, {}, [&](ArrayRef<Dim> position) {
    return b.scalar(position[0] < channels / lanes * lanes, b.getI1Type());
  });
}

Scalar roundAway(Scalar x) {
  return evaluate(x, {.name = "round", .real = use<math::RoundOp>});
}

std::pair<int64_t, int64_t> getStepRange(const Quantization &to,
                                         Activation bounds) {
  auto toStored = [&](std::optional<int> bound, float otherwise) {
    float real = bound ? static_cast<float>(*bound) : otherwise;
    double stored = real == 0 ? 0 : std::round(real / to.getScale());
    return static_cast<int64_t>(
        std::clamp(stored + static_cast<double>(to.getZeroPoint()),
                   static_cast<double>(getLeast(to.storage)),
                   static_cast<double>(getGreatest(to.storage))));
  };
  return {toStored(bounds.low, -INFINITY) - to.getZeroPoint(),
          toStored(bounds.high, INFINITY) - to.getZeroPoint()};
}

int64_t getReach(const Quantization &q) {
  return std::max(getGreatest(q.storage) - *llvm::min_element(q.zeroPoints),
                  *llvm::max_element(q.zeroPoints) - getLeast(q.storage));
}

/// The narrowest of i32 and i64 that holds any steps of `q`.
static Type getStepType(Emitter &b, const Quantization &q) {
  return q.getWidth() < 32 ? b.getI32Type() : b.getI64Type();
}

Scalar store(Emitter &b, Scalar steps, const Quantization &to,
             Activation bounds) {
  if (to.getWidth() == 32)
    steps = convert(b, steps, b.getI64Type());
  auto [low, high] = getStepRange(to, bounds);
  // The zero point is added last, where it takes the fewest bits.
  return convert(b, clamp(steps, low, high), to.storage) + to.getZeroPoint();
}

Scalar roundWithin(Emitter &b, Scalar x, int64_t low, int64_t high) {
  x = select(isNaN(x), 0, b.scalar(x, b.getF32Type()));
  x = select(x > low, x, low);
  x = select(x < high, x, high);
  // A whole half would also carry the number just below it up to 1.
  double nearlyHalf = std::nextafter(0.5F, 0.0F);
  x = x + evaluate({nearlyHalf, x},
                   {.name = "round", .real = use<math::CopySignOp>});
  if (b.hasFailed())
    return {};
  Type i32 = b.getI32Type();
  return Scalar(b, b.emit<arith::FPToSIOp>(i32, x.getValue()), i32);
}

Scalar storeNearest(Emitter &b, Scalar steps, const Quantization &to) {
  if (to.getWidth() > 16)
    return store(b, convert(b, roundAway(steps), b.getI32Type()), to);
  auto [low, high] = getStepRange(to);
  return convert(b, roundWithin(b, steps, low, high), to.storage) +
         to.getZeroPoint();
}

Tensor storeAll(Emitter &b, const Tensor &x, int64_t zero,
                const Quantization &q, Activation activation) {
  Type type = getStepType(b, q);
  return elementwise(b, x,
                     [&](ArrayRef<Scalar> e) {
                       return store(b, convert(b, e[0], type) - zero, q,
                                    activation);
                     })
      .reinterpret(q.type);
}

/// The scales or zero points of `q`, shaped to broadcast to `x`.
template <typename T>
static Tensor spread(Emitter &b, const Quantization &q, const Tensor &x,
                     Type elementType, ArrayRef<T> values) {
  if (!q.isPerTensor())
    requireShowing(b, x.dim(q.axis) == values.size(),
                   "{0} scales do not fit dimension {1} of the shape {2}",
                   {values.size(), q.axis, x.getShape()});
  if (llvm::all_equal(values))
    return fromElements(b, {}, elementType, Scalar(values.front()));
  return alignWithAxis(b, vectorOf(b, elementType, values), x, q.axis);
}

/// Applies `body` to each element of `x`, its scale and its i64 zero point.
static Tensor
mapWithParameters(Emitter &b, const Tensor &x, const Quantization &q,
                  function_ref<Scalar(Scalar, Scalar, Scalar)> body) {
  return elementwise(
      b,
      {x, spread<float>(b, q, x, b.getF32Type(), q.scales),
       spread<int64_t>(b, q, x, b.getI64Type(), q.zeroPoints)},
      [&](ArrayRef<Scalar> e) { return body(e[0], e[1], e[2]); });
}

Tensor getStored(Emitter &b, const Tensor &x) {
  return x.reinterpret(Quantization::of(b, x.getElementType()).storage);
}

Tensor getSteps(Emitter &b, const Tensor &x, Type integerType) {
  return mapWithParameters(
      b, getStored(b, x), Quantization::of(b, x.getElementType()),
      [&](Scalar stored, Scalar, Scalar zero) {
        return convert(b, stored, integerType) - convert(b, zero, integerType);
      });
}

Tensor dequantize(Emitter &b, const Tensor &x) {
  Quantization q = Quantization::of(b, x.getElementType());
  Type type = getStepType(b, q);
  return mapWithParameters(
      b, getStored(b, x), q, [&](Scalar stored, Scalar scale, Scalar zero) {
        Scalar steps = convert(b, stored, type) - convert(b, zero, type);
        return convert(b, steps, b.getF32Type()) * scale;
      });
}

Tensor quantize(Emitter &b, const Tensor &x, const Quantization &to) {
  b.require(x.getElementType().isF32(), "expected f32, but got {0}",
            x.getElementType());
  requireScales(b, to);
  Quantization uncentered = to;
  uncentered.zeroPoints = {0};
  return mapWithParameters(
             b, x, to,
             [&](Scalar real, Scalar scale, Scalar zero) {
               if (to.isPerTensor())
                 return storeNearest(b, real / scale, to);
               Scalar steps =
                   convert(b, roundAway(real / scale), b.getI32Type());
               return store(b, convert(b, steps, b.getI64Type()) + zero,
                            uncentered);
             })
      .reinterpret(to.type);
}

} // namespace mlird::tflite
