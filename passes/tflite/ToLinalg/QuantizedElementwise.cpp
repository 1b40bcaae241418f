//===- QuantizedElementwise.cpp - Fixed-point elementwise kernels ---------===//
//
// These ops would be within a step through floats. But they are in every layer
// of common models, where steps add up, so they round as the kernels do.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"
#include "passes/tflite/ToLinalg/Rescaling.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {
namespace {

/// The operands and the result of an elementwise op, each with one scale.
class Operands {
public:
  Operands(Emitter &b, Node &node, unsigned count)
      : b(b), to(Quantization::ofResult(b, getResultType(b, node))) {
    for (unsigned index : llvm::seq(count)) {
      Tensor x = node.input(index);
      from.push_back(Quantization::perTensor(b, x.getElementType()));
      b.require(getWidth(index) <= 16, "tensors of {0} are not supported",
                x.getElementType());
      stored.push_back(getStored(b, x));
    }
  }

  float getScale(unsigned index) const { return from[index].getScale(); }
  unsigned getWidth(unsigned index) const { return from[index].getWidth(); }
  float getResultScale() const { return to.getScale(); }

  int64_t getReach(unsigned index) const {
    return tflite::getReach(from[index]);
  }

  bool storesNegativeSteps(Activation bounds) const {
    return tflite::storesNegativeSteps(to, bounds);
  }

  /// `body` takes and gives steps. They are i32 if all operands are bytes, and
  /// otherwise i64.
  Tensors map(Activation bounds, function_ref<Scalar(ArrayRef<Scalar>)> body) {
    bool areBytes = llvm::all_of(
        from, [](const Quantization &q) { return q.getWidth() <= 8; });
    Type type = areBytes ? b.getI32Type() : b.getI64Type();
    Tensor result = elementwise(b, stored, [&](ArrayRef<Scalar> elements) {
      Scalars steps;
      for (auto [element, q] : llvm::zip_equal(elements, from))
        steps.push_back(convert(b, element, type) - q.getZeroPoint());
      return store(b, body(steps), to, bounds);
    });
    return {result.reinterpret(to.type)};
  }

private:
  Emitter &b;
  Quantization to;
  SmallVector<Quantization, 2> from;
  Tensors stored;
};

/// A scale that both operands are brought to, with `bits` to spare.
struct CommonScale {
  CommonScale(const Operands &operands, int bits)
      : operands(operands), bits(bits),
        coarse(2.0 * std::max(operands.getScale(0), operands.getScale(1))) {}

  double get() const { return std::ldexp(coarse, -bits); }
  Scalar bring(ArrayRef<Scalar> steps, unsigned index) const {
    return rescaleWithin(steps[index] * (1 << bits), getReach(),
                         operands.getScale(index) / coarse);
  }
  /// Each operand is at least halved, so this bounds their sum too.
  int64_t getReach() const {
    return std::max(operands.getReach(0), operands.getReach(1)) << bits;
  }

  const Operands &operands;
  int bits;
  double coarse;
};

} // namespace

/// The exponent of a scale that the kernels take for a power of two.
static std::optional<int> getExponent(float scale) {
  float exponent = std::log2(scale), whole = std::round(exponent);
  return std::abs(exponent - whole) < 1e-3F ? std::optional(int(whole))
                                            : std::nullopt;
}

/// How far the kernel for 16 bits and powers of two shifts each operand to the
/// right, if it can. It rounds before it adds.
static std::optional<std::array<int, 2>> getShifts(const Operands &operands) {
  std::optional<int> x = getExponent(operands.getScale(0)),
                     y = getExponent(operands.getScale(1)),
                     result = getExponent(operands.getResultScale());
  if (!x || !y || result != std::max(*x, *y))
    return std::nullopt;
  constexpr int maxShift = 31;
  return {{std::min(*result - *x, maxShift), std::min(*result - *y, maxShift)}};
}

static Lowering addOrSubtract(Scalar (*combine)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) {
    bool mayShift = node.getBool("pot_scale_int16", true);
    mayShift &= node.getBool("mlird.pot_scale_int16", true);
    Operands operands(b, node, 2);
    bool isWide = std::max(operands.getWidth(0), operands.getWidth(1)) > 8;
    if (auto shifts = getShifts(operands); shifts && isWide && mayShift)
      return operands.map(Activation::of(b, node), [&](ArrayRef<Scalar> x) {
        return combine(shiftRounding(x[0], (*shifts)[0]),
                       shiftRounding(x[1], (*shifts)[1]));
      });
    CommonScale common(operands, isWide ? 15 : 20);
    Activation bounds = Activation::of(b, node);
    return operands.map(bounds, [&](ArrayRef<Scalar> x) {
      return rescaleWithin(combine(common.bring(x, 0), common.bring(x, 1)),
                           common.getReach(),
                           common.get() / operands.getResultScale(),
                           !operands.storesNegativeSteps(bounds));
    });
  };
}

static Tensors lowerSquaredDifference(Emitter &b, Node &node) {
  Operands operands(b, node, 2);
  if (std::max(operands.getWidth(0), operands.getWidth(1)) > 8)
    return lowerThroughFloats(b, node);
  CommonScale common(operands, 7);
  return operands.map({}, [&](ArrayRef<Scalar> x) {
    Scalar difference = common.bring(x, 0) - common.bring(x, 1);
    return rescaleWithin(
        difference * difference, common.getReach() * common.getReach(),
        common.get() * common.get() / operands.getResultScale());
  });
}

static Tensors lowerMul(Emitter &b, Node &node) {
  Operands operands(b, node, 2);
  float factor =
      operands.getScale(0) * operands.getScale(1) / operands.getResultScale();
  return operands.map(Activation::of(b, node), [&](ArrayRef<Scalar> x) {
    return rescaleWithin(x[0] * x[1],
                         operands.getReach(0) * operands.getReach(1), factor);
  });
}

static Lowering clampTo(Activation bounds) {
  return [=](Emitter &b, Node &node) {
    Operands operands(b, node, 1);
    return operands.map(bounds, [&](ArrayRef<Scalar> x) {
      return rescaleWithin(x[0], operands.getReach(0),
                           operands.getScale(0) / operands.getResultScale());
    });
  };
}

static Tensors lowerAbs(Emitter &b, Node &node) {
  Operands operands(b, node, 1);
  return operands.map({}, [&](ArrayRef<Scalar> x) {
    return rescaleWithin(max(x[0], 0 - x[0]), operands.getReach(0),
                         operands.getScale(0) / operands.getResultScale());
  });
}

/// For 8 bits the kernels compare whole 256ths, so close numbers can be equal.
static Lowering comparing(Scalar (*compare)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) -> Tensors {
    auto round = [&](const Tensor &x) {
      double scale = Quantization::perTensor(b, x.getElementType()).getScale();
      return elementwise(
          b, getSteps(b, x, b.getI64Type()),
          [&](ArrayRef<Scalar> e) { return rescale(e[0] * 256, scale); });
    };
    Tensor x = node.input(0), y = node.input(1);
    for (Type type : {x.getElementType(), y.getElementType()}) {
      if (!isQuantized(type))
        return lowerThroughFloats(b, node);
      Quantization q = Quantization::of(b, type);
      // Past this scale, 32 bits do not hold the 256ths.
      if (q.getWidth() > 8 || !q.isPerTensor() || q.getScale() > 0x1p14F)
        return lowerThroughFloats(b, node);
    }
    return {elementwise(b, {round(x), round(y)}, [&](ArrayRef<Scalar> e) {
      return compare(e[0], e[1]);
    })};
  };
}

static Tensors lowerQuantize(Emitter &b, Node &node) {
  // It repeats the type of the result.
  node.ignore("qtype");
  Tensor x = node.input(0);
  if (!isQuantized(x.getElementType()))
    return {quantize(b, x, Quantization::of(b, getResultType(b, node)))};
  Operands operands(b, node, 1);
  double from = operands.getScale(0);
  return operands.map({}, [&](ArrayRef<Scalar> x) {
    return rescaleWithin(x[0], operands.getReach(0),
                         from / operands.getResultScale());
  });
}

static Tensors lowerLeakyRelu(Emitter &b, Node &node) {
  Operands operands(b, node, 1);
  auto alpha = static_cast<float>(node.getFloat("alpha"));
  float from = operands.getScale(0), to = operands.getResultScale();
  int64_t reach = operands.getReach(0);
  return operands.map({}, [&](ArrayRef<Scalar> x) {
    return select(x[0] >= 0, rescaleWithin(x[0], reach, from / to),
                  rescaleWithin(x[0], reach, from * alpha / to));
  });
}

static Tensors lowerPRelu(Emitter &b, Node &node) {
  Operands operands(b, node, 2);
  float from = operands.getScale(0), to = operands.getResultScale();
  int64_t reach = operands.getReach(0);
  return operands.map({}, [&](ArrayRef<Scalar> x) {
    return select(x[0] >= 0, rescaleWithin(x[0], reach, from / to),
                  rescaleWithin(x[0] * x[1], reach * operands.getReach(1),
                                from * operands.getScale(1) / to));
  });
}

/// x * clamp(x / 3, -1, 1) / 2 + x / 2, in fixed point of 16 bits.
static Tensors lowerHardSwish(Emitter &b, Node &node) {
  constexpr int spare = 1 << 7, one = 1 << 15;
  Operands operands(b, node, 1);
  float fine = operands.getScale(0) / spare;
  Multiplier toResult = Multiplier::of(fine / operands.getResultScale());
  Multiplier toGate = Multiplier::of(fine / (3.0F / one));
  if (operands.getWidth(0) > 8 || toResult.exponent > 0)
    return lowerThroughFloats(b, node);

  auto saturate = [&](Scalar x) { return clamp(x, -one, one - 1); };
  auto multiply = [&](Scalar x, Multiplier by) {
    int64_t narrow = std::min<int64_t>((by.significand + one) >> 16, one - 1);
    return shiftRight(x * narrow + one / 2, 15);
  };
  return operands.map({}, [&](ArrayRef<Scalar> steps) {
    Scalar x = steps[0] * spare, gate;
    if (toGate.exponent > 0) {
      // Past 15 bits, every number but 0 saturates.
      gate = saturate(x * (1 << std::min<int64_t>(toGate.exponent - 1, 15)));
      gate = saturate(multiply(gate, toGate) * 2);
    } else {
      gate = shiftRounding(multiply(x, toGate), -toGate.exponent);
    }
    Scalar gated = shiftRight(gate + one, 1) * multiply(x, toResult) / one;
    return shiftRounding(gated, -toResult.exponent);
  });
}

void addQuantizedElementwiseRows(QuantizedRows &rows) {
  rows["tfl.abs"] = lowerAbs;
  rows["tfl.equal"] = comparing(operator==);
  rows["tfl.greater"] = comparing(operator>);
  rows["tfl.greater_equal"] = comparing(operator>=);
  rows["tfl.less"] = comparing(operator<);
  rows["tfl.less_equal"] = comparing(operator<=);
  rows["tfl.not_equal"] = comparing(operator!=);
  rows["tfl.add"] = addOrSubtract([](Scalar x, Scalar y) { return x + y; });
  rows["tfl.hard_swish"] = lowerHardSwish;
  rows["tfl.leaky_relu"] = lowerLeakyRelu;
  rows["tfl.mul"] = lowerMul;
  rows["tfl.prelu"] = lowerPRelu;
  rows["tfl.quantize"] = lowerQuantize;
  rows["tfl.relu"] = clampTo({.low = 0});
  rows["tfl.relu6"] = clampTo({0, 6});
  rows["tfl.relu_0_to_1"] = clampTo({0, 1});
  rows["tfl.relu_n1_to_1"] = clampTo({-1, 1});
  rows["tfl.squared_difference"] = lowerSquaredDifference;
  rows["tfl.sub"] = addOrSubtract([](Scalar x, Scalar y) { return x - y; });
}

} // namespace mlird::tflite
