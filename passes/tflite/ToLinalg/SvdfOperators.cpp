//===- SvdfOperators.cpp - Filters over features and then over time -------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tflite/ToLinalg/Layer.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"
#include "passes/tflite/ToLinalg/Rescaling.h"
#include "passes/tflite/ToLinalg/State.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

namespace {
/// Each filter makes one number of the input, and remembers the last few. Each
/// unit of the result weighs what `rank` filters remember.
class Svdf {
public:
  Svdf(Emitter &b, Node &node);

  Tensor lowerFloat();
  Tensor lowerInteger();

private:
  Tensor remember(const Tensor &latest);
  Tensor weigh(const Tensor &history, const Tensor &weights);

  static constexpr unsigned stateOperand = 4;

  Emitter &b;
  Node &node;
  Tensor features, times, state;
  Dim filters, depth, units;
  int64_t rank;
  Sequence input;
  Tensor bias;
};
} // namespace

Svdf::Svdf(Emitter &b, Node &node)
    : b(b), node(node), features(node.input(1)), times(node.input(2)),
      state(loadState(b, node, stateOperand)), filters(features.dim(0)),
      depth(times.dim(1)), rank(node.getInt("rank")),
      input(b, node.input(0), {}, Sequence::OneStep, state, filters * depth) {
  units = filters / std::max<int64_t>(rank, 1);
  b.require((units * rank == filters) & (rank > 0),
            "'rank' must divide the number of filters");
  b.require(depth > 0, "the filters must remember at least one step");
  features = requireShape(b, features, {filters, input.rows.dim(1)});
  times = requireShape(b, times, {filters, depth});
  bias = getOptionalInput(b, node, 3, units);
}

/// Drops the oldest number of each filter, and gives the new state.
Tensor Svdf::remember(const Tensor &latest) {
  Tensor old = reshape(b, state, {input.batch, filters, depth});
  Tensor history = concatenate(
      b,
      {slice(b, old, {{0, input.batch}, {0, filters}, {1, depth - 1}}),
       unsqueeze(b, latest, Dim(2))},
      2);
  storeState(b, node, stateOperand, history);
  return history;
}

Tensor Svdf::weigh(const Tensor &history, const Tensor &weights) {
  return contract(b,
                  {reshape(b, history, {input.batch, units, rank * depth}),
                   reshape(b, weights, {units, rank * depth})},
                  {Labels{0, 1, 2}, Labels{1, 2}}, {0, 1},
                  history.getElementType());
}

Tensor Svdf::lowerFloat() {
  FloatLayer layer(b, node);
  Tensor history = remember(layer.multiply(input.rows, features));
  return elementwise(b, layer.add(weigh(history, layer.toReals(times)), bias),
                     [&](Elements e) { return layer.activate(e[0]); });
}

Tensor Svdf::lowerInteger() {
  node.ignore("asymmetric_quantize_inputs");
  // The kernels apply none, and leave it to the range of the result.
  StringRef activation = node.getString("fused_activation_function", "NONE");
  b.require(activation == "RELU" || activation == "NONE",
            "the fused activation '{0}' is not supported", activation);
  Quantization ofState = Quantization::ofResult(b, state.getElementType());
  Quantization to = Quantization::ofResult(b, getResultType(b, node));
  unsigned width = ofState.getWidth() == 8 ? 8 : 16;
  float toState = getScale(b, input.rows, 8) * getScale(b, features, 8) /
                  getScale(b, state, width);
  float toResult =
      ofState.getScale() * getScale(b, times, width) / to.getScale();

  Tensor latest =
      elementwise(b, multiplySteps(b, input.rows, features), [&](Elements e) {
        Scalar steps = clamp(rescaleWithin(e[0], INT32_MAX, toState),
                             llvm::minIntN(width), llvm::maxIntN(width));
        return convert(b, steps + ofState.getZeroPoint(), ofState.storage);
      });
  Tensor history = remember(latest.reinterpret(ofState.type));
  Tensors operands = {
      weigh(getSteps(b, history, b.getI32Type()), getIntegers(b, times))};
  if (bias)
    operands.push_back(getIntegers(b, bias));
  Tensor result = elementwise(b, operands, [&](Elements e) {
    return store(
        b, rescaleWithin(bias ? e[0] + e[1] : e[0], INT32_MAX, toResult), to);
  });
  return result.reinterpret(to.type);
}

static Tensors lowerSvdf(Emitter &b, Node &node) {
  Svdf svdf(b, node);
  if (b.hasFailed())
    return {};
  return {isQuantized(node.input(0).getElementType()) ? svdf.lowerInteger()
                                                      : svdf.lowerFloat()};
}

void addSvdfOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"tfl.svdf", lowerSvdf, Purity::Impure}});
}

} // namespace mlird::tflite
