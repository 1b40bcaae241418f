//===- RecurrentOperators.cpp - RNN, GRU and LSTM -------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Recurrence.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/GateActivations.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/Quantization.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static constexpr unsigned biasInput = 3, lengthsInput = 4, firstStateInput = 5,
                          peepholesInput = 7;

namespace {

struct LayerKind {
  CellKind cell;
  int64_t gates, states;
  SmallVector<StringRef, 3> defaultActivations;
};

/// Lowers one node. Inside, time comes first and narrow floats are f32.
class RecurrentLayer {
public:
  RecurrentLayer(Emitter &b, Node &node, const LayerKind &kind,
                 const Tensor &weights, const Tensor &recurrence);

  Tensors lower();

private:
  Tensor read(unsigned input);
  Tensor getParameter(const Tensor &all, int64_t direction, Shape shape);
  Tensors getInitialState(int64_t direction);
  Tensor getLengths();
  Tensors runDirection(int64_t direction, bool isReversed);

  Emitter &b;
  Node &node;
  const LayerKind &kind;
  bool isBatchFirst;
  Type wide;
  Tensor x, weights, recurrence, lengths;
  Dim hidden;
  int64_t directions = 1;
  SmallVector<GateActivation> activations;
};

} // namespace

RecurrentLayer::RecurrentLayer(Emitter &b, Node &node, const LayerKind &kind,
                               const Tensor &weights, const Tensor &recurrence)
    : b(b), node(node), kind(kind), isBatchFirst(node.getBool("layout", false)),
      wide(widenType(node.input(0).getElementType())), x(read(0)),
      weights(weights), recurrence(recurrence), hidden(recurrence.dim(2)) {
  b.require(kindOf(wide) == NumberKind::Float, "expected floats, but got {0}",
            wide);
  if (node.getOptional<Attribute>("hidden_size")) {
    Dim declared = node.getInt("hidden_size");
    requireShowing(b, hidden == declared,
                   "'hidden_size' differs from the size of R (got {0} and {1})",
                   {declared, hidden});
    hidden = declared;
  }
}

Tensor RecurrentLayer::read(unsigned input) {
  Tensor value = convert(b, node.input(input), wide);
  b.require(value.getRank() == 3, "input {0} must have rank 3", input);
  return isBatchFirst ? transpose(b, value, {1, 0, 2}) : value;
}

Tensor RecurrentLayer::getParameter(const Tensor &all, int64_t direction,
                                    Shape shape) {
  shape.insert(shape.begin(), directions);
  return convert(b, getRow(b, requireShape(b, all, shape), direction), wide);
}

Tensors RecurrentLayer::getInitialState(int64_t direction) {
  Tensors state;
  Shape all = {directions, x.dim(1), hidden};
  for (unsigned input = firstStateInput; std::ssize(state) < kind.states;
       ++input)
    state.push_back(
        node.has(input)
            ? getRow(b, requireShape(b, read(input), all), direction)
            : fill(b, ArrayRef(all).drop_front(), b.scalar(0, wide)));
  return state;
}

/// A column with the length of each sequence.
Tensor RecurrentLayer::getLengths() {
  Tensor given = requireShape(b, node.input(lengthsInput), x.dim(1));
  requireLengths(b, given, x.dim(0));
  return unsqueeze(b, given, Dim(1));
}

/// Gives the output of each step, and then the last state.
Tensors RecurrentLayer::runDirection(int64_t direction, bool isReversed) {
  Dim width = hidden * kind.gates;
  size_t functions = kind.defaultActivations.size();
  Cell cell{kind.cell, hidden,
            ArrayRef(activations).slice(direction * functions, functions)};
  if (node.getOptional<Attribute>("clip")) {
    cell.clip = node.getFloat("clip");
    b.require(*cell.clip > 0, "'clip' must be positive");
  }
  cell.recurrence = getParameter(recurrence, direction, {width, hidden});
  if (node.has(biasInput)) {
    Tensor biases = getParameter(node.input(biasInput), direction, {width * 2});
    cell.bias = getRun(b, biases, 0, 0, width);
    cell.recurrenceBias = getRun(b, biases, 0, 1, width);
  }
  if (kind.cell == CellKind::LSTM && node.has(peepholesInput))
    cell.peepholes =
        getParameter(node.input(peepholesInput), direction, {hidden * 3});

  cell.weights = getParameter(weights, direction, {width, x.dim(2)});
  if (kind.cell == CellKind::GRU)
    cell.resetsAfter = node.getInt("linear_before_reset", 0) != 0;
  if (kind.cell == CellKind::LSTM)
    cell.isCoupled = node.getBool("input_forget", false);
  return recur(b, cell, x, lengths, isReversed,
               [&] { return getInitialState(direction); });
}

Tensors RecurrentLayer::lower() {
  StringRef order = node.getString("direction", "forward");
  b.require(llvm::is_contained({"forward", "reverse", "bidirectional"}, order),
            "the direction '{0}' is not supported", order);
  directions = order == "bidirectional" ? 2 : 1;
  activations =
      getGateActivations(b, node, kind.defaultActivations, directions);
  if (node.has(lengthsInput))
    lengths = getLengths();
  if (b.hasFailed())
    return {};

  SmallVector<Tensors> runs;
  for (int64_t direction = 0; direction < directions; ++direction)
    runs.push_back(
        runDirection(direction, direction == 1 || order == "reverse"));
  Tensors results;
  for (int64_t index = 0; index <= kind.states; ++index) {
    int64_t axis = index == 0 ? 1 : 0;
    Tensors parts;
    for (const Tensors &run : runs)
      parts.push_back(unsqueeze(b, run[index], Dim(axis)));
    Tensor joined = directions == 1 ? parts[0] : concatenate(b, parts, axis);
    if (isBatchFirst)
      joined = index == 0 ? transpose(b, joined, {2, 0, 1, 3})
                          : transpose(b, joined, {1, 0, 2});
    results.push_back(convert(b, joined, node.input(0).getElementType()));
  }
  return results;
}

static Lowering recurrent(const LayerKind &kind) {
  return [=](Emitter &b, Node &node) {
    return RecurrentLayer(b, node, kind, node.input(1), node.input(2)).lower();
  };
}

static LayerKind getLSTM() {
  return {CellKind::LSTM, 4, 2, {"Sigmoid", "Tanh", "Tanh"}};
}

/// The weights are transposed bytes, with a scale for each direction or for
/// each of its columns. The activations stay floats.
static Tensors lowerDynamicQuantizeLSTM(Emitter &b, Node &node) {
  auto getWeights = [&](unsigned index, unsigned scale) {
    auto align = [&](const Tensor &x) {
      return reshape(b, x, {x.dim(0), 1, x.getRank() > 1 ? x.dim(1) : 1});
    };
    Quantized weights{node.input(index), align(node.input(scale)),
                      align(node.input(scale + 1))};
    return transpose(b, dequantize(b, weights), {0, 2, 1});
  };
  Tensor weights = getWeights(1, 8), recurrence = getWeights(2, 10);
  return RecurrentLayer(b, node, getLSTM(), weights, recurrence).lower();
}

void addRecurrentOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.DynamicQuantizeLSTM", lowerDynamicQuantizeLSTM},
      {"onnx.GRU", recurrent({CellKind::GRU, 3, 1, {"Sigmoid", "Tanh"}})},
      {"onnx.LSTM", recurrent(getLSTM())},
      {"onnx.RNN", recurrent({CellKind::RNN, 1, 1, {"Tanh"}})},
  });
}

} // namespace mlird::onnx
