//===- Activations.cpp - Clamps and fused activations ---------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {
namespace {

/// What an op, or two in a row, does to each element of `input`.
struct Clamp {
  Value input;
  float low, high;
  /// What it gives for NaN, unless that is NaN.
  std::optional<float> ofNaN;
};

} // namespace

static std::optional<float> getResultForNaN(const ClampingOp &clamping) {
  return clamping.dropsNaN ? std::optional(clamping.low) : std::nullopt;
}

/// Matches an f32 activation, or a minimum or maximum with one number.
static std::optional<Clamp> matchClamp(Operation *op) {
  for (const ClampingOp &clamping : clampingOps)
    if (isOp(op, clamping.kind, 1) && elementOf(op->getResult(0)).isF32() &&
        op->getOperand(0).getType() == op->getResult(0).getType())
      return Clamp{op->getOperand(0), clamping.low, clamping.high,
                   getResultForNaN(clamping)};
  bool isMaximum = isFloatArithmetic(op, "maximum");
  if (!isMaximum && !isFloatArithmetic(op, "minimum"))
    return std::nullopt;
  for (unsigned index : {0, 1}) {
    Value input = op->getOperand(1 - index), other = op->getOperand(index);
    std::optional<double> number = getUniformValue(getFixedElements(other));
    if (!number || std::isnan(*number) ||
        input.getType() != op->getResult(0).getType() ||
        !isTrailingShape(shapeOf(other), shapeOf(input)))
      continue;
    auto bound = float(*number);
    return Clamp{input, isMaximum ? bound : -INFINITY,
                 isMaximum ? INFINITY : bound,
                 index == 1 ? std::optional(bound) : std::nullopt};
  }
  return std::nullopt;
}

static Clamp compose(const Clamp &inner, const Clamp &outer) {
  return {inner.input, std::max(inner.low, outer.low),
          std::min(inner.high, outer.high),
          inner.ofNaN ? std::clamp(*inner.ofNaN, outer.low, outer.high)
                      : outer.ofNaN};
}

static const ClampingOp *findActivation(const Clamp &clamp) {
  for (const ClampingOp &clamping : clampingOps)
    if (clamping.low == clamp.low && clamping.high == clamp.high)
      return &clamping;
  return nullptr;
}

/// Whether `op`, which ends `clamp`, may give way to one that has the same
/// bounds and gives `ofNaN`. A kernel that makes 0 of NaN does so of -0 too.
static bool canReplace(Operation *op, const Clamp &clamp,
                       std::optional<float> ofNaN, Hazards &hazards) {
  bool agrees = clamp.ofNaN == ofNaN;
  bool keepsZeros = clamp.low != 0 || (agrees && !std::signbit(clamp.low));
  return hazards.areIgnored() ||
         ((agrees || !hazards.mayBeNaN(clamp.input)) &&
          (keepsZeros || !mayTellZerosApart(op->getResult(0))));
}

/// maximum(0, x) -> relu(x)        minimum(maximum(x, 0), 6) -> relu6(x)
Value mergeClamps(Operation *op, Editor &editor) {
  std::optional<Clamp> outer = matchClamp(op);
  if (!outer)
    return {};
  auto create = [&](const Clamp &clamp) -> Value {
    const ClampingOp *same = findActivation(clamp);
    if (!same || (same->kind == getKind(op) && clamp.input == outer->input) ||
        !canReplace(op, clamp, getResultForNaN(*same), editor.hazards()))
      return {};
    return editor.create(same->kind, clamp.input.getType(), clamp.input);
  };
  if (std::optional<Clamp> inner = matchClamp(outer->input.getDefiningOp()))
    if (Value both = create(compose(*inner, *outer)))
      return both;
  return create(*outer);
}

/// relu(reshape(conv_2d(...))) -> reshape(conv_2d(...) {RELU})
Value fuseActivation(Operation *op, Editor &editor) {
  std::optional<Clamp> clamp = matchClamp(op);
  if (!clamp)
    return {};
  Chain chain(clamp->input, /*throughTransposes=*/true);
  std::optional<Range> fused = getFusedBounds(chain.head);
  if (!fused)
    return {};
  Clamp both =
      compose({chain.head->getResult(0), fused->low, fused->high, std::nullopt},
              *clamp);
  const ClampingOp *same = findActivation(both);
  // A kernel that can give an infinity has its own ways with NaN too.
  if (!same || !same->canFuse || editor.hazards().mayBeInfinite(both.input) ||
      !canReplace(op, both, std::nullopt, editor.hazards()))
    return {};
  Value result = editor.copy(chain.head, chain.head->getOperands());
  setOption(result.getDefiningOp(), activationOption,
            editor.attributes().getStringAttr(same->kind.upper()));
  return chain.replay(result, editor);
}

} // namespace mlird::tflite
