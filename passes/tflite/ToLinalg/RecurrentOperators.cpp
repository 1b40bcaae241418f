//===- RecurrentOperators.cpp - LSTMs and RNNs ----------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/tflite/ToLinalg/Lstm.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"
#include "passes/tflite/ToLinalg/State.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

namespace {
/// What one direction of a layer takes.
struct Direction {
  Tensor x, auxiliary;
  Sequence::Order order;
  /// Where its operands start, by kind.
  unsigned weights, state, auxiliaryWeights = 0;
  bool isReversed = false;
};

using RunDirection = Tensor (*)(Emitter &, Node &, const Direction &);
} // namespace

static Sequence getSequence(Emitter &b, const Direction &direction,
                            const Tensor &state, Dim width) {
  Sequence input(b, direction.x, direction.auxiliary, direction.order, state,
                 width);
  input.isReversed = direction.isReversed;
  return input;
}

static Tensor runRnn(Emitter &b, Node &node, const Direction &direction) {
  FloatLayer layer(b, node);
  Tensor weights = node.input(direction.weights);
  Dim units = weights.dim(0);
  Tensor recurrence =
      requireShape(b, node.input(direction.weights + 1), {units, units});
  Tensor state = loadState(b, node, direction.state);
  Sequence input = getSequence(b, direction, state, units);
  auto multiply = [&](const Tensor &rows, const Tensor &matrix) {
    return layer.multiply(rows, requireShape(b, matrix, {units, rows.dim(1)}));
  };
  Tensor share =
      layer.add(multiply(input.rows, weights),
                requireShape(b, node.input(direction.weights + 2), units));
  if (direction.auxiliary)
    share = layer.add(share, multiply(input.auxiliaryRows,
                                      node.input(direction.auxiliaryWeights)));
  auto step = [&](Dim time, ArrayRef<Tensor> states) -> Tensors {
    return {elementwise(
        b, {input.at(share, time), layer.multiply(states[0], recurrence)},
        [&](Elements e) { return layer.activate(e[0] + e[1]); })};
  };
  Tensors results = input.run(reshape(b, state, {input.batch, units}), step);
  storeState(b, node, direction.state, results[1]);
  return results[0];
}

/// The operands are four weights, four recurrences, three peepholes, four
/// biases, and the projection with its bias. The norms follow the states.
static Lstm::Gate readGate(Emitter &b, Node &node, const Direction &direction,
                           unsigned index, Dim cells, Dim outputs) {
  unsigned first = direction.weights + index;
  Lstm::Gate gate;
  gate.weights =
      requireShape(b, node.input(first), {cells, direction.x.dim(-1)});
  gate.recurrence = node.input(first + 4);
  if (gate.recurrence.getRank() == 1)
    gate.recurrence =
        requireShape(b, requireShape(b, gate.recurrence, outputs), cells);
  else
    gate.recurrence = requireShape(b, gate.recurrence, {cells, outputs});
  if (index != Lstm::Cell)
    gate.peephole = getOptionalInput(
        b, node, first + (index == Lstm::Output ? 7 : 8), cells);
  gate.bias = requireShape(b, node.input(first + 11), cells);
  if (direction.auxiliary)
    gate.auxiliaryWeights =
        requireShape(b, node.input(direction.auxiliaryWeights + index),
                     {cells, direction.auxiliary.dim(-1)});
  if (!direction.auxiliaryWeights)
    gate.norm = getOptionalInput(b, node, direction.state + 2 + index, cells);
  return gate;
}

static Tensor runLstm(Emitter &b, Node &node, const Direction &direction) {
  // The weights tell the first, and only an integer LSTM needs the others.
  for (StringRef name :
       {"diagonal_recurrent_tensors", "effective_hidden_scale_intermediate",
        "input_to_input_intermediate", "input_to_forget_intermediate",
        "input_to_cell_intermediate", "input_to_output_intermediate"})
    node.ignore(name);
  auto kernel = node.getOptional<OpaqueAttr>("kernel_type");
  b.require(!kernel || kernel.getAttrData().ends_with("FULL"),
            "only the FULL kernel is supported");
  unsigned first = direction.weights;
  Dim cells = node.input(first + Lstm::Output).dim(0);
  Dim outputs = node.has(first + 15) ? node.input(first + 15).dim(0) : cells;
  Lstm lstm;
  for (unsigned index : llvm::seq(node.has(first) ? 0U : 1U, 4U))
    lstm.gates[index] = readGate(b, node, direction, index, cells, outputs);
  lstm.projection = getOptionalInput(b, node, first + 15, {outputs, cells});
  if (lstm.projection)
    lstm.projectionBias = getOptionalInput(b, node, first + 16, outputs);
  lstm.cellClip = static_cast<float>(node.getFloat("cell_clip", 0));
  lstm.projectionClip = static_cast<float>(node.getFloat("proj_clip", 0));
  Tensor output = loadState(b, node, direction.state);
  Sequence input = getSequence(b, direction, output, outputs);
  lstm.output = reshape(b, output, {input.batch, outputs});
  lstm.memory =
      reshape(b, loadState(b, node, direction.state + 1), {input.batch, cells});
  bool isInteger = isQuantized(direction.x.getElementType());
  b.require(!isInteger || !direction.auxiliaryWeights, "the input must be f32");
  if (b.hasFailed())
    return b.placeholder();

  Tensors results =
      (isInteger ? runIntegerLstm : runFloatLstm)(node, lstm, input);
  storeState(b, node, direction.state, results[1]);
  storeState(b, node, direction.state + 1, results[2]);
  if (!isInteger)
    return results[0];
  // The kernel copies the state's integers, whatever the result's scale.
  Tensor result =
      results[0].reinterpret(Quantization::of(b, getResultType(b, node)).type);
  getScale(b, result, 8);
  return result;
}

static Sequence::Order getOrder(Node &node, bool otherwise = false) {
  return node.getBool("time_major", otherwise) ? Sequence::TimeMajor
                                               : Sequence::BatchMajor;
}

static Lowering oneWay(RunDirection run, unsigned state, bool isSequence) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {run(b, node,
                {.x = node.input(0),
                 .order = isSequence ? getOrder(node) : Sequence::OneStep,
                 .weights = 1,
                 .state = state})};
  };
}

/// The auxiliary input comes just ahead of its weights. If there are none, it
/// is the input of the backward direction.
static Tensors runBothWays(Emitter &b, Node &node, RunDirection run,
                           Direction forward, Direction backward) {
  forward.x = backward.x = node.input(0);
  backward.isReversed = true;
  unsigned auxiliary = forward.auxiliaryWeights - 1;
  if (node.has(backward.auxiliaryWeights - 1))
    forward.auxiliary = backward.auxiliary = node.input(auxiliary);
  else if (node.has(auxiliary))
    backward.x = node.input(auxiliary);
  Tensors outputs = {run(b, node, forward), run(b, node, backward)};
  if (node.getBool("merge_outputs", false))
    return {concatenate(b, outputs, 2)};
  return outputs;
}

static Tensors lowerBidirectionalLstm(Emitter &b, Node &node) {
  Sequence::Order order = getOrder(node, /*otherwise=*/true);
  return runBothWays(
      b, node, runLstm,
      {.order = order, .weights = 1, .state = 35, .auxiliaryWeights = 40},
      {.order = order, .weights = 18, .state = 37, .auxiliaryWeights = 44});
}

static Tensors lowerBidirectionalRnn(Emitter &b, Node &node) {
  Sequence::Order order = getOrder(node);
  return runBothWays(
      b, node, runRnn,
      {.order = order, .weights = 1, .state = 4, .auxiliaryWeights = 10},
      {.order = order, .weights = 5, .state = 8, .auxiliaryWeights = 11});
}

void addRecurrentOperators(FrontEnd &frontEnd) {
  constexpr bool isSequence = true;
  frontEnd.addOperators({
      {"tfl.bidirectional_sequence_lstm", lowerBidirectionalLstm,
       Purity::Impure},
      {"tfl.bidirectional_sequence_rnn", lowerBidirectionalRnn, Purity::Impure},
      {"tfl.lstm", oneWay(runLstm, 18, !isSequence), Purity::Impure},
      {"tfl.rnn", oneWay(runRnn, 4, !isSequence), Purity::Impure},
      {"tfl.unidirectional_sequence_lstm", oneWay(runLstm, 18, isSequence),
       Purity::Impure},
      {"tfl.unidirectional_sequence_rnn", oneWay(runRnn, 4, isSequence),
       Purity::Impure},
  });
}

} // namespace mlird::tflite
