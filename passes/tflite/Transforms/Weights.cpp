//===- Weights.cpp - Fusing constants into layers -------------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {
namespace {

using Floats = SmallVector<float>;

/// The most elements that a splat is written out to.
constexpr int64_t maxFloats = int64_t(1) << 28;

/// Moving a larger offset past a sum could cancel digits that were kept.
constexpr float maxMovedOffset = 256;

/// x + c, x - c, x * c or x / c in f32, where c repeats along x's last
/// dimensions, and may be behind a dequantize.
struct Step {
  bool isScale() const { return kind == "mul" || kind == "div"; }

  /// The numbers that are added or multiplied by. Empty unless they are known
  /// and finite.
  Floats read(Editor &editor) const;

  Operation *op;
  StringRef kind;
  Value input, constant;
};

/// A convolution or fully_connected from f32 to f32.
struct Layer {
  Value getWeights() const { return op->getOperand(1); }
  Value getBias() const { return op->getOperands().back(); }

  /// The channels that the weight at `index` gives and takes.
  int64_t getOutput(int64_t index) const {
    return isDepthwise ? index % outputs : index / (weightCount / outputs);
  }
  int64_t getInput(int64_t index) const {
    return isDepthwise ? index % outputs / (outputs / inputs) : index % inputs;
  }

  Operation *op;
  bool isDepthwise;
  int64_t inputs, outputs, weightCount;
};

} // namespace

static Floats readFloats(Value value, Editor &editor) {
  DenseElementsAttr elements =
      elementOf(value).isF32() ? editor.read(value) : nullptr;
  if (!elements || elements.size() > maxFloats)
    return {};
  return Floats(elements.getValues<float>());
}

static bool areFinite(ArrayRef<float> values) {
  return llvm::all_of(values, [](float x) { return std::isfinite(x); });
}

static bool areSmallOffsets(ArrayRef<float> values) {
  return llvm::all_of(values,
                      [](float x) { return std::abs(x) <= maxMovedOffset; });
}

/// Multiplies, and fails if the product leaves the range of full precision.
static bool scale(float &value, float factor) {
  bool staysExact = value == 0 || factor == 0 || factor == 1;
  value *= factor;
  return std::isnormal(value) || (staysExact && std::isfinite(value));
}

Floats Step::read(Editor &editor) const {
  Floats values = readFloats(constant, editor);
  if (!areFinite(values))
    return {};
  for (float &value : values) {
    if (kind == "sub")
      value = -value;
    if (kind == "div" && !std::isnormal(value = 1 / value))
      return {};
  }
  return values;
}

static std::optional<Step> matchStep(Operation *op) {
  StringRef kind = getKind(op);
  bool commutes = kind == "add" || kind == "mul";
  if (!(commutes || kind == "sub" || kind == "div") || !isBroadcasting(op) ||
      !elementOf(op->getResult(0)).isF32())
    return std::nullopt;
  for (unsigned index : {1, 0}) {
    Value input = op->getOperand(1 - index), constant = op->getOperand(index);
    Operation *stored = constant.getDefiningOp();
    if (isOp(stored, "dequantize", 1))
      stored = stored->getOperand(0).getDefiningOp();
    if ((index == 1 || commutes) && isConstant(stored) &&
        input.getType() == op->getResult(0).getType() &&
        isTrailingShape(shapeOf(constant), shapeOf(input)) &&
        countElements(shapeOf(constant)).value_or(0) > 0)
      return Step{op, kind, input, constant};
  }
  return std::nullopt;
}

static std::optional<Layer> matchLayer(Operation *op) {
  bool isDense = isOp(op, "fully_connected", 3) &&
                 hasOption(op, "weights_format", "DEFAULT");
  bool isDepthwise = isOp(op, "depthwise_conv_2d", 3);
  bool isTransposed = isOp(op, "transpose_conv", 4);
  if (!isDense && !isDepthwise && !isTransposed && !isOp(op, "conv_2d", 3))
    return std::nullopt;
  Value input = op->getOperand(isTransposed ? 2 : 0), result = op->getResult(0);
  Value bias = op->getOperands().back();
  DimsRef weights = shapeOf(op->getOperand(1));
  int64_t count = countElements(weights).value_or(0);
  if (weights.size() != (isDense ? 2 : 4) || count == 0 ||
      !elementOf(input).isF32() || !elementOf(result).isF32() ||
      shapeOf(input).empty() || shapeOf(result).empty())
    return std::nullopt;
  int64_t outputs = isDepthwise ? weights.back() : weights.front();
  if (shapeOf(result).back() != outputs || outputs > maxFloats ||
      (!isAbsent(bias) && bias.getType() != withShape(result, outputs)))
    return std::nullopt;
  return Layer{op, isDepthwise,
               isDepthwise ? shapeOf(input).back() : weights.back(), outputs,
               count};
}

static Floats readBias(const Layer &layer, Editor &editor) {
  return isAbsent(layer.getBias()) ? Floats(layer.outputs, 0)
                                   : readFloats(layer.getBias(), editor);
}

/// Empty if the weights are not f32, or if a copy would be needed.
static Floats readOwnWeights(const Layer &layer, Editor &editor) {
  Value weights = layer.getWeights();
  return keepsFileSmall(weights.getType(), weights)
             ? readFloats(weights, editor)
             : Floats();
}

/// Copies the layer with a new bias, and new weights unless there are none.
static Operation *rebuild(const Layer &layer, ArrayRef<float> weights,
                          Value bias, Editor &editor) {
  SmallVector<Value> operands(layer.op->getOperands());
  if (!weights.empty())
    operands[1] = editor.floats(shapeOf(operands[1]), weights);
  operands.back() = bias;
  return editor.copy(layer.op, operands).getDefiningOp();
}

static Operation *applyToOutputs(const Layer &layer, const Step &step,
                                 Editor &editor) {
  Value oldBias = layer.getBias();
  if (step.kind == "add" && shapeOf(step.constant) == DimsRef(layer.outputs) &&
      elementOf(step.constant).isF32() &&
      (isAbsent(oldBias) || isAllZeros(getFixedElements(oldBias))))
    return rebuild(layer, {}, step.constant, editor);

  Floats values = step.read(editor), weights;
  Floats bias = values.empty() ? Floats() : readBias(layer, editor);
  if (bias.empty() ||
      (!step.isScale() && !(areSmallOffsets(values) && areSmallOffsets(bias))))
    return nullptr;
  if (step.isScale()) {
    weights = readOwnWeights(layer, editor);
    if (weights.empty())
      return nullptr;
    for (auto [i, weight] : llvm::enumerate(weights))
      if (!scale(weight, values[layer.getOutput(int64_t(i)) % values.size()]))
        return nullptr;
    if (isAbsent(oldBias))
      return rebuild(layer, weights, oldBias, editor);
  }
  for (auto [i, value] : llvm::enumerate(bias)) {
    float other = values[i % values.size()];
    value = step.isScale() ? value * other : value + other;
  }
  if (!areFinite(bias))
    return nullptr;
  return rebuild(layer, weights, editor.floats(layer.outputs, bias), editor);
}

/// Whether a scale, or an offset that goes through the weights, can move
/// between `step` and `layer`. An overflow on either side would be clamped
/// elsewhere.
static bool staysInRange(const Layer &layer, const Step &step,
                         Hazards &hazards) {
  return !hazards.mayBeHuge(step.input) && !hazards.mayBeHuge(step.constant) &&
         !hazards.mayClamp(step.op) && !hazards.mayClamp(layer.op);
}

/// Whether the offset of `step` can join the bias of `layer`. It does not move
/// a clamped infinity, unless it is huge itself.
static bool canJoinBias(const Layer &layer, const Step &step,
                        Hazards &hazards) {
  // This kernel starts its sums with the bias, which huge terms wipe out even
  // if they cancel.
  if (layer.isDepthwise && hazards.mayBeHuge(layer.op->getOperand(0)))
    return false;
  return !hazards.mayBeHuge(step.constant) &&
         !hazards.mayBeInfinite(layer.op->getResult(0));
}

/// add(conv_2d(x, w, b), c) -> conv_2d(x, w, b + c)
/// mul(conv_2d(x, w, b), c) -> conv_2d(x, w * c, b * c)
/// Reshapes between the two do not matter while c repeats with the channels.
Value fuseIntoPrecedingLayer(Operation *op, Editor &editor) {
  std::optional<Step> step = matchStep(op);
  if (!step ||
      !(hasNoActivation(op) || hasOption(op, activationOption, "RELU") ||
        hasOption(op, activationOption, "RELU6") ||
        hasOption(op, activationOption, "RELU_N1_TO_1")))
    return {};
  int64_t period = countElements(shapeOf(step->constant)).value_or(1);
  Chain chain(step->input, /*throughTransposes=*/period == 1);
  std::optional<Layer> layer = matchLayer(chain.head);
  if (!layer || !hasNoActivation(layer->op) || layer->outputs % period != 0 ||
      !(step->isScale() ? staysInRange : canJoinBias)(*layer, *step,
                                                      editor.hazards()))
    return {};
  Operation *fused = applyToOutputs(*layer, *step, editor);
  if (!fused)
    return {};
  if (!hasNoActivation(op))
    setOption(fused, activationOption, getOption(op, activationOption));
  return chain.replay(fused->getResult(0), editor);
}

/// fully_connected(mul(x, c), w, b) -> fully_connected(x, w * c, b)
/// fully_connected(add(x, c), w, b) -> fully_connected(x, w, b + w . c)
/// A convolution takes an offset only if it does not pad.
Value fuseIntoFollowingLayer(Operation *op, Editor &editor) {
  std::optional<Layer> layer = matchLayer(op);
  if (!layer || getKind(op) == "transpose_conv")
    return {};
  Value input = op->getOperand(0);
  Chain chain(input, /*throughTransposes=*/false);
  std::optional<Step> step = matchStep(chain.head);
  if (!step || !hasNoActivation(step->op) || layer->inputs <= 0 ||
      shapeOf(input).back() != layer->inputs ||
      layer->inputs % countElements(shapeOf(step->constant)).value_or(1) != 0 ||
      (layer->isDepthwise && layer->outputs % layer->inputs != 0) ||
      !(step->isScale() || getKind(op) == "fully_connected" ||
        hasOption(op, "padding", "VALID")) ||
      !staysInRange(*layer, *step, editor.hazards()))
    return {};
  Floats values = step->read(editor);
  if (values.empty())
    return {};
  auto getValue = [&](size_t weight) {
    return values[layer->getInput(int64_t(weight)) % values.size()];
  };

  Operation *fused = nullptr;
  if (step->isScale()) {
    Floats weights = readOwnWeights(*layer, editor);
    for (auto [i, weight] : llvm::enumerate(weights))
      if (!scale(weight, getValue(i)))
        return {};
    if (weights.empty())
      return {};
    fused = rebuild(*layer, weights, layer->getBias(), editor);
  } else {
    Floats weights = readFloats(layer->getWeights(), editor);
    auto sums = llvm::to_vector_of<double>(readBias(*layer, editor));
    if (weights.empty() || sums.empty() || !areSmallOffsets(values))
      return {};
    for (auto [i, weight] : llvm::enumerate(weights))
      sums[layer->getOutput(int64_t(i))] += double(weight) * getValue(i);
    Floats bias(sums.begin(), sums.end());
    if (!areFinite(bias))
      return {};
    fused = rebuild(*layer, {}, editor.floats(layer->outputs, bias), editor);
  }
  SmallVector<Value> operands(fused->getOperands());
  operands[0] = chain.replay(step->input, editor);
  return editor.copy(fused, operands);
}

/// Whether elementwise ops may carry `value` to one that makes a whole step of
/// a last digit, as in floor(x * 2 / 82).
static bool mayReachJump(Value value) {
  constexpr size_t maxUsers = 64;
  llvm::SmallSetVector<Operation *, 8> users(llvm::from_range,
                                             value.getUsers());
  for (size_t i = 0; i < users.size(); ++i) {
    Operation *user = users[i];
    if (users.size() > maxUsers ||
        llvm::is_contained<StringRef>({"cast", "ceil", "equal", "floor",
                                       "floor_div", "floor_mod", "greater",
                                       "greater_equal", "less", "less_equal",
                                       "not_equal", "round", "sign"},
                                      getKind(user)))
      return true;
    if (isElementwise(user) || isReshape(user) || matchTranspose(user))
      users.insert_range(user->getUsers());
  }
  return false;
}

/// (x + c) - d -> x + (c - d)        (x * c) / d -> x * (c / d)
Value mergeConstantSteps(Operation *op, Editor &editor) {
  std::optional<Step> outer = matchStep(op);
  std::optional<Step> inner =
      outer ? matchStep(getSoleProducer(outer->input)) : std::nullopt;
  if (!outer || !inner || !hasNoActivation(inner->op) ||
      inner->isScale() != outer->isScale() || mayReachJump(op->getResult(0)))
    return {};
  Value wide = inner->constant, narrow = outer->constant;
  Floats values = inner->read(editor), others = outer->read(editor);
  // What the first product clamps stays clamped, unless the second shrinks it.
  if (outer->isScale() &&
      llvm::any_of(others, [](float x) { return std::abs(x) < 1; }) &&
      editor.hazards().mayClamp(inner->op))
    return {};
  if (values.size() < others.size()) {
    std::swap(values, others);
    std::swap(wide, narrow);
  }
  // Large constants may be there to round or to overflow.
  if (others.empty() || !keepsFileSmall(wide.getType(), {wide, narrow}) ||
      !areSmallOffsets(values) || !areSmallOffsets(others))
    return {};
  for (auto [i, value] : llvm::enumerate(values)) {
    float other = others[i % others.size()];
    if (!outer->isScale())
      value += other;
    else if (!scale(value, other))
      return {};
  }
  Attribute activation = getOption(op, activationOption);
  return editor.create(
      outer->isScale() ? "mul" : "add", inner->input.getType(),
      {inner->input, editor.floats(shapeOf(wide), values)},
      {{activationOption,
        activation ? activation : editor.attributes().getStringAttr("NONE")}});
}

/// conv_2d(pad(x)) {VALID} -> conv_2d(x) {SAME}, if that pads just the same.
Value fusePadding(Operation *op, Editor &editor) {
  if (!matchLayer(op) || op->getNumOperands() != 3 ||
      !hasOption(op, "padding", "VALID"))
    return {};
  Operation *pad = op->getOperand(0).getDefiningOp();
  // A kernel may skip its own padding, and 0 times such a weight is not 0.
  if (!isOp(pad, "pad", 2) || !keepsElements(pad) ||
      editor.hazards().mayBeInfinite(op->getOperand(1)) ||
      editor.hazards().mayBeNaN(op->getOperand(1)))
    return {};
  DimsRef input = shapeOf(pad->getOperand(0));
  DimsRef filter = shapeOf(op->getOperand(1));
  DenseElementsAttr table = getFixedElements(pad->getOperand(1));
  if (!table || table.size() != 8 || input.size() != 4 || filter.size() != 4)
    return {};
  Dims same(8, 0);
  for (auto [dim, axis] : {std::pair(1, "h"), std::pair(2, "w")}) {
    auto stride = getOption<IntegerAttr>(op, std::string("stride_") + axis);
    auto dilation =
        getOption<IntegerAttr>(op, std::string("dilation_") + axis + "_factor");
    if (!stride || !dilation || !dilation.getValue().isOne() || input[dim] <= 0)
      return {};
    int64_t step = int64_t(stride.getValue().getLimitedValue(INT32_MAX));
    if (step == 0)
      return {};
    int64_t total =
        std::max<int64_t>(filter[dim] - 1 - (input[dim] - 1) % step, 0);
    same[2L * dim] = total / 2;
    same[2L * dim + 1] = total - total / 2;
  }
  if (getIntegers(table.reshape(table.getType().clone({8}))) != same)
    return {};
  Value result = editor.copy(
      op, {pad->getOperand(0), op->getOperand(1), op->getOperand(2)});
  setOption(result.getDefiningOp(), "padding",
            editor.attributes().getStringAttr("SAME"));
  return result;
}

} // namespace mlird::tflite
