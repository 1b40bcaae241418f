//===- Activations.cpp - Clamps and fused activations ---------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Range {
  bool operator==(const Range &) const = default;
  double low, high;
};

struct Activation {
  StringLiteral kind;
  Range range;
  /// If so, the option is the kind in capitals.
  bool canFuse;
};

constexpr Activation activations[] = {{"relu", {0, infinity}, true},
                                      {"relu6", {0, 6}, true},
                                      {"relu_n1_to_1", {-1, 1}, true},
                                      {"relu_0_to_1", {0, 1}, false}};

struct Clamp {
  Value input;
  Range range;
};

} // namespace

/// Matches an f32 activation, or a minimum or maximum with one number.
static std::optional<Clamp> matchClamp(Operation *op) {
  for (const Activation &activation : activations)
    if (isOp(op, activation.kind, 1) && elementOf(op->getResult(0)).isF32() &&
        op->getOperand(0).getType() == op->getResult(0).getType())
      return Clamp{op->getOperand(0), activation.range};
  bool isMaximum = isFloatArithmetic(op, "maximum");
  if (!isMaximum && !isFloatArithmetic(op, "minimum"))
    return std::nullopt;
  for (unsigned index : {0, 1}) {
    Value input = op->getOperand(1 - index), other = op->getOperand(index);
    std::optional<double> bound = getUniformValue(getFixedElements(other));
    if (bound && !std::isnan(*bound) &&
        input.getType() == op->getResult(0).getType() &&
        isTrailingShape(shapeOf(other), shapeOf(input)))
      return Clamp{input, isMaximum ? Range{*bound, infinity}
                                    : Range{-infinity, *bound}};
  }
  return std::nullopt;
}

/// The activation that clamps to both ranges.
static const Activation *findActivation(Range a, Range b) {
  Range both = {std::max(a.low, b.low), std::min(a.high, b.high)};
  for (const Activation &activation : activations)
    if (activation.range == both)
      return &activation;
  return nullptr;
}

/// maximum(x, 0) -> relu(x)        minimum(relu(x), 6) -> relu6(x)
Value mergeClamps(Operation *op, Editor &editor) {
  std::optional<Clamp> outer = matchClamp(op);
  if (!outer)
    return {};
  Type type = outer->input.getType();
  if (std::optional<Clamp> inner = matchClamp(outer->input.getDefiningOp()))
    if (const Activation *both = findActivation(inner->range, outer->range))
      return editor.create(both->kind, type, inner->input);
  const Activation *own = findActivation(outer->range, outer->range);
  return own && own->kind != getKind(op)
             ? editor.create(own->kind, type, outer->input)
             : nullptr;
}

/// The range of the activation of an op whose kernel can apply one.
static std::optional<Range> getFusedRange(Operation *op) {
  if (!llvm::is_contained<StringRef>({"add", "average_pool_2d", "conv_2d",
                                      "conv_3d", "depthwise_conv_2d", "div",
                                      "fully_connected", "max_pool_2d", "mul",
                                      "sub", "transpose_conv"},
                                     getKind(op)))
    return std::nullopt;
  if (hasNoActivation(op))
    return Range{-infinity, infinity};
  for (const Activation &activation : activations)
    if (hasOption(op, activationOption, activation.kind.upper()))
      return activation.range;
  return std::nullopt;
}

/// relu(reshape(conv_2d(...))) -> reshape(conv_2d(...) {RELU})
Value fuseActivation(Operation *op, Editor &editor) {
  std::optional<Clamp> clamp = matchClamp(op);
  if (!clamp)
    return {};
  Chain chain(clamp->input, /*throughTransposes=*/true);
  std::optional<Range> fused = getFusedRange(chain.head);
  const Activation *both =
      fused ? findActivation(*fused, clamp->range) : nullptr;
  if (!both || !both->canFuse)
    return {};
  Value result = editor.copy(chain.head, chain.head->getOperands());
  setOption(result.getDefiningOp(), activationOption,
            editor.attributes().getStringAttr(both->kind.upper()));
  return chain.replay(result, editor);
}

} // namespace mlird::tflite
