//===- Ranges.cpp - What values a float tensor can hold -------------------===//
//
// Bounds are computed in f32. Rounding never swaps two numbers, so they round
// and overflow as the elements do.
//
//===----------------------------------------------------------------------===//

#include "passes/tflite/Transforms/Ranges.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"

#include <cfloat>

using namespace mlir;

namespace mlird::tflite {

static bool isAnyOf(StringRef kind, std::initializer_list<StringRef> kinds) {
  return llvm::is_contained(kinds, kind);
}

Range Range::clamp(float least, float greatest) const {
  return {std::clamp(low, least, greatest), std::clamp(high, least, greatest),
          mayBeNaN};
}

static Range join(Range a, Range b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high),
          a.mayBeNaN || b.mayBeNaN};
}

static Range negate(Range x) { return {-x.high, -x.low, x.mayBeNaN}; }

static Range absolute(Range x) {
  return {std::max({x.low, -x.high, 0.0F}), x.getMagnitude(), x.mayBeNaN};
}

static Range square(Range x) {
  x = absolute(x);
  return {x.low * x.low, x.high * x.high, x.mayBeNaN};
}

static Range add(Range x, Range y) {
  if (!x.isFinite() && !y.isFinite())
    return {};
  return {x.low + y.low, x.high + y.high, x.mayBeNaN || y.mayBeNaN};
}

/// For a product or a quotient, whose extremes are at the corners.
template <typename Function>
static Range combineCorners(Range x, Range y, Function function) {
  auto [low, high] =
      std::minmax({function(x.low, y.low), function(x.low, y.high),
                   function(x.high, y.low), function(x.high, y.high)});
  return {low, high, x.mayBeNaN || y.mayBeNaN};
}

static Range multiply(Range x, Range y) {
  if ((!x.isFinite() && y.holdsZero()) || (!y.isFinite() && x.holdsZero()))
    return {};
  return combineCorners(x, y, std::multiplies<>());
}

static Range divide(Range x, Range y) {
  if (y.holdsZero() || (!x.isFinite() && !y.isFinite()))
    return {};
  return combineCorners(x, y, std::divides<>());
}

/// Holds every partial sum too, in any order.
static Range sum(Range term, std::optional<int64_t> count) {
  // Twice the count leaves room for rounding.
  float factor = 2 * float(std::max<int64_t>(count.value_or(INT32_MAX), 1));
  Range total = {std::min(term.low, 0.0F) * factor,
                 std::max(term.high, 0.0F) * factor, term.mayBeNaN};
  total.mayBeNaN |= std::isinf(total.low) && std::isinf(total.high);
  return total;
}

/// What a type's elements can be as numbers.
static Range getTypeRange(Type element) {
  float scale = 1;
  if (auto one = dyn_cast<quant::UniformQuantizedType>(element))
    scale = float(one.getScale());
  else if (auto each = dyn_cast<quant::UniformQuantizedPerAxisType>(element))
    scale = float(*llvm::max_element(each.getScales()));
  else if (!isa<IntegerType>(element))
    return {};
  // A zero point has up to 32 bits, but a valid one fits the storage type.
  auto quantized = dyn_cast<quant::QuantizedType>(element);
  unsigned width = quantized ? quantized.getStorageTypeIntegralWidth()
                             : element.getIntOrFloatBitWidth();
  float bound = std::ldexp(scale, int(width));
  return {-bound, bound, /*mayBeNaN=*/false};
}

std::optional<Range> getFusedBounds(Operation *op) {
  if (!isAnyOf(getKind(op), {"add", "average_pool_2d", "conv_2d", "conv_3d",
                             "depthwise_conv_2d", "div", "fully_connected",
                             "max_pool_2d", "mul", "sub", "transpose_conv"}))
    return std::nullopt;
  if (hasNoActivation(op))
    return Range();
  for (const ClampingOp &clamping : clampingOps)
    if (clamping.canFuse &&
        hasOption(op, activationOption, clamping.kind.upper()))
      return Range{clamping.low, clamping.high};
  return std::nullopt;
}

bool movesElements(Operation *op) {
  return isAnyOf(getKind(op),
                 {"broadcast_to", "depth_to_space", "expand_dims", "gather",
                  "mirror_pad", "reshape", "resize_nearest_neighbor",
                  "reverse_v2", "slice", "space_to_depth", "squeeze",
                  "strided_slice", "tile", "transpose"});
}

/// Parts of these kernels clamp NaN to the upper bound.
static bool mayClampNaN(Operation *op) {
  return isAnyOf(getKind(op), {"conv_3d", "depthwise_conv_2d"});
}

Range RangeFinder::measure(DenseElementsAttr elements) {
  auto [entry, isNew] = ofConstants.try_emplace(elements);
  if (!isNew || elements.empty())
    return entry->second;
  Range range = {INFINITY, -INFINITY, /*mayBeNaN=*/false};
  auto take = [&](float x) {
    range = {std::fmin(range.low, x), std::fmax(range.high, x),
             range.mayBeNaN || std::isnan(x)};
  };
  int64_t count = elements.isSplat() ? 1 : elements.size();
  if (elements.getElementType().isF32())
    std::for_each_n(elements.value_begin<float>(), count, take);
  else
    std::for_each_n(elements.value_begin<APFloat>(), count,
                    [&](const APFloat &x) { take(x.convertToFloat()); });
  return entry->second = range.low <= range.high ? range : Range();
}

Range RangeFinder::computeUnary(Operation *op) {
  StringRef kind = getKind(op);
  Range x = visit(op->getOperand(0));
  for (const ClampingOp &clamping : clampingOps) {
    if (kind != clamping.kind)
      continue;
    x = x.clamp(clamping.low, clamping.high);
    return clamping.dropsNaN && x.mayBeNaN
               ? Range{clamping.low, x.high, /*mayBeNaN=*/false}
               : x;
  }
  if (isAnyOf(kind,
              {"average_pool_2d", "mean", "reduce_max", "reduce_min", "sum"})) {
    std::optional<int64_t> count = countElements(shapeOf(op->getOperand(0)));
    bool mayBeEmpty = count.value_or(0) == 0;
    if (kind.starts_with("reduce"))
      return mayBeEmpty ? Range() : x;
    x.mayBeNaN |= mayBeEmpty && kind == "mean";
    return sum(x, count);
  }
  if (kind == "max_pool_2d")
    return {x.mayBeNaN ? -FLT_MAX : x.low, x.high, /*mayBeNaN=*/false};
  if (movesElements(op) || kind == "cast" || kind == "dequantize")
    return x;
  if (kind == "pad")
    return join(x, {0, 0, /*mayBeNaN=*/false});
  if (kind == "neg")
    return negate(x);
  if (kind == "abs")
    return absolute(x);
  if (kind == "square")
    return square(x);
  if (kind == "sqrt" && x.low >= 0)
    return {std::sqrt(x.low), std::sqrt(x.high), x.mayBeNaN};
  if (kind == "rsqrt" && x.low >= FLT_MIN)
    return {0, 2 / std::sqrt(x.low), x.mayBeNaN};
  if (kind == "tanh" || kind == "logistic")
    return {kind == "tanh" ? -1.0F : 0.0F, 1, x.mayBeNaN};
  if (kind == "softmax")
    return {0, 1, x.mayBeNaN || !square(x).isFinite()};
  if ((kind == "gelu" || kind == "hard_swish") && square(x).isFinite())
    return {-1, std::max(2 * x.high, 0.0F), x.mayBeNaN};
  return {};
}

Range RangeFinder::computeBinary(Operation *op) {
  StringRef kind = getKind(op);
  Range x = visit(op->getOperand(0)), y = visit(op->getOperand(1));
  if (kind == "add" || kind == "sub")
    return add(x, kind == "add" ? y : negate(y));
  if (kind == "mul")
    return op->getOperand(0) == op->getOperand(1) ? square(x) : multiply(x, y);
  if (kind == "div")
    return divide(x, y);
  if (kind == "squared_difference")
    return square(add(x, negate(y)));
  if (kind == "pow" && !y.mayBeNaN && y.low == y.high &&
      (y.low == 2 || y.low == 3))
    return sum(y.low == 2 ? square(x) : multiply(square(x), x), 1);
  if (kind != "maximum" && kind != "minimum")
    return {};
  auto choose = [&](float a, float b) {
    return kind == "maximum" ? std::max(a, b) : std::min(a, b);
  };
  // If either operand is NaN, the kernels give the second.
  Range chosen = {choose(x.low, y.low), choose(x.high, y.high), y.mayBeNaN};
  return x.mayBeNaN ? join(chosen, y) : chosen;
}

Range RangeFinder::computeLayer(Operation *op) {
  unsigned input = getKind(op) == "transpose_conv" ? 2 : 0;
  unsigned bias = input == 0 ? 2 : 3;
  DimsRef result = shapeOf(op->getResult(0));
  if (op->getNumOperands() < bias || result.empty())
    return {};
  std::optional<int64_t> terms = countElements(shapeOf(op->getOperand(1)));
  if (terms && result.back() > 0)
    *terms /= result.back();
  Range x = visit(op->getOperand(input)), weights = visit(op->getOperand(1));
  // Padding multiplies a weight by 0.
  Range total = sum(multiply(join(x, {0, 0, false}), weights), terms);
  if (op->getNumOperands() > bias && !isAbsent(op->getOperand(bias)))
    total = add(total, visit(op->getOperand(bias)));
  return total;
}

/// Before the kernel clamps.
Range RangeFinder::compute(Operation *op) {
  if (isNamed(op, "tf.Erf") || isNamed(op, "tf.Erfc"))
    return {-1, 2};
  StringRef kind = getKind(op);
  if (kind.empty() || op->getNumOperands() == 0)
    return {};
  if (isBroadcasting(op))
    return op->getNumOperands() == 2 ? computeBinary(op) : Range();
  if (isAnyOf(kind, {"batch_matmul", "conv_2d", "conv_3d", "depthwise_conv_2d",
                     "fully_connected", "transpose_conv"}))
    return computeLayer(op);
  if (kind != "concatenation" && kind != "pack")
    return computeUnary(op);
  Range all = visit(op->getOperand(0));
  for (Value part : op->getOperands().drop_front())
    all = join(all, visit(part));
  return hasNoActivation(op) ? all : Range();
}

Range RangeFinder::visit(Value value) {
  constexpr size_t maxValues = 48;
  Type element = elementOf(value);
  if (!element.isF32() && !element.isF16())
    return getTypeRange(element);
  if (DenseElementsAttr elements = getFixedElements(value))
    return measure(elements);
  Operation *op = value.getDefiningOp();
  if (!op || !element.isF32() || visited.size() >= maxValues ||
      !visited.try_emplace(value).second)
    return visited.lookup(value);

  Range range = compute(op);
  if (std::optional<Range> bounds = getFusedBounds(op)) {
    if (range.mayBeNaN && mayClampNaN(op))
      range.high = INFINITY;
    // Kernels that quantize their input as they go do not all clamp.
    bool isHybrid =
        op->getNumOperands() > 1 && !elementOf(op->getOperand(1)).isF32();
    if (isHybrid && (range.mayBeNaN || !range.isFinite()))
      range = {};
    else
      range = range.clamp(bounds->low, bounds->high).clamp(-FLT_MAX, FLT_MAX);
  } else if (!hasNoActivation(op)) {
    range = {};
  }
  return visited[value] = range;
}

Range RangeFinder::find(Value value) {
  visited.clear();
  return visit(value);
}

bool RangeFinder::mayClamp(Operation *op) {
  if (!getOption(op, activationOption) && !getFusedBounds(op) &&
      !isNamed(op, "tfl.pow"))
    return false;
  visited.clear();
  Range range = compute(op);
  return !range.isFinite() || (range.mayBeNaN && mayClampNaN(op));
}

} // namespace mlird::tflite
