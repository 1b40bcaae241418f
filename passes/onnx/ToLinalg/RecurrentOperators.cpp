//===- RecurrentOperators.cpp - RNN, GRU and LSTM -------------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/GateActivations.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Elements = ArrayRef<Scalar>;

static constexpr unsigned biasInput = 3, lengthsInput = 4, firstStateInput = 5,
                          peepholesInput = 7;

/// Run `index` of `size` positions along `axis`.
static Tensor getRun(Emitter &b, const Tensor &x, int64_t axis, Dim index,
                     Dim size) {
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Span> spans = wholeSpans(x);
  spans[axis] = {index * size, size};
  return slice(b, x, spans);
}

/// `x[index]`.
static Tensor getRow(Emitter &b, const Tensor &x, Dim index) {
  return squeeze(b, getRun(b, x, 0, index, 1), Dim(0));
}

/// `x * weights^T + bias`, where the bias may be omitted.
static Tensor project(Emitter &b, const Tensor &x, const Tensor &weights,
                      const Tensor &bias) {
  Tensor sums = matmul(b, x, weights, x.getElementType(), /*transposeX=*/false,
                       /*transposeY=*/true);
  if (!bias)
    return sums;
  return elementwise(b, {sums, bias}, [](Elements e) { return e[0] + e[1]; });
}

namespace {

/// The parameters of one direction. The gates lie side by side in each.
struct Cell {
  Tensor getGate(const Tensor &gates, int64_t index) const {
    return getRun(b, gates, gates.getRank() - 1, index, hidden);
  }

  Scalar activate(size_t function, Scalar x) const {
    return activations[function](clip ? clamp(x, -*clip, *clip) : x);
  }

  Emitter &b;
  Node &node;
  Dim hidden;
  ArrayRef<GateActivation> activations;
  std::optional<double> clip;
  /// The last two may be omitted.
  Tensor recurrence, recurrenceBias, peepholes;
};

struct CellKind {
  int64_t gates, states;
  SmallVector<StringRef, 3> defaultActivations;
  /// Gives the next state from the input's share of the gates.
  Tensors (*step)(const Cell &, const Tensor &input, ArrayRef<Tensor> state);
};

} // namespace

static Tensors stepRNN(const Cell &cell, const Tensor &input,
                       ArrayRef<Tensor> state) {
  Emitter &b = cell.b;
  Tensor own = project(b, state[0], cell.recurrence, cell.recurrenceBias);
  return {elementwise(b, {input, own}, [&](Elements e) {
    return cell.activate(0, e[0] + e[1]);
  })};
}

/// The gates are update, reset and hidden.
static Tensors stepGRU(const Cell &cell, const Tensor &input,
                       ArrayRef<Tensor> state) {
  Emitter &b = cell.b;
  auto recur = [&](const Tensor &x, int64_t gate) {
    return project(b, x, getRun(b, cell.recurrence, 0, gate, cell.hidden),
                   cell.recurrenceBias ? cell.getGate(cell.recurrenceBias, gate)
                                       : Tensor());
  };
  auto reset = [&](const Tensor &x) {
    return elementwise(
        b, {cell.getGate(input, 1), recur(state[0], 1), x},
        [&](Elements e) { return cell.activate(0, e[0] + e[1]) * e[2]; });
  };
  Tensor own = cell.node.getInt("linear_before_reset", 0) != 0
                   ? reset(recur(state[0], 2))
                   : recur(reset(state[0]), 2);
  Tensors operands = {cell.getGate(input, 0), recur(state[0], 0),
                      cell.getGate(input, 2), own, state[0]};
  return {elementwise(b, operands, [&](Elements e) {
    Scalar update = cell.activate(0, e[0] + e[1]);
    return (1 - update) * cell.activate(1, e[2] + e[3]) + update * e[4];
  })};
}

/// The gates are input, output, forget and cell.
static Tensors stepLSTM(const Cell &cell, const Tensor &input,
                        ArrayRef<Tensor> state) {
  Emitter &b = cell.b;
  Tensor own = project(b, state[0], cell.recurrence, cell.recurrenceBias);
  Tensor gates =
      elementwise(b, {input, own}, [](Elements e) { return e[0] + e[1]; });
  auto peek = [&](int64_t gate, const Tensor &memory) {
    if (!cell.peepholes)
      return cell.getGate(gates, gate);
    return elementwise(
        b,
        {cell.getGate(gates, gate), cell.getGate(cell.peepholes, gate), memory},
        [](Elements e) { return e[0] + e[1] * e[2]; });
  };
  bool isCoupled = cell.node.getBool("input_forget", false);
  Tensor memory = elementwise(
      b,
      {peek(0, state[1]), peek(2, state[1]), cell.getGate(gates, 3), state[1]},
      [&](Elements e) {
        Scalar admit = cell.activate(0, e[0]);
        Scalar retain = isCoupled ? 1 - admit : cell.activate(0, e[1]);
        return retain * e[3] + admit * cell.activate(1, e[2]);
      });
  Tensor output = elementwise(b, {peek(1, memory), memory}, [&](Elements e) {
    return cell.activate(0, e[0]) * cell.activations[2](e[1]);
  });
  return {output, memory};
}

namespace {

/// Lowers one node. Inside, time comes first and narrow floats are f32.
class RecurrentLayer {
public:
  RecurrentLayer(Emitter &b, Node &node, const CellKind &kind);

  Tensors lower();

private:
  Tensor read(unsigned input);
  Tensor getParameter(unsigned input, int64_t direction, Shape shape);
  Tensors getInitialState(int64_t direction);
  Tensor getLengths();
  Tensors advance(const Cell &cell, const Tensor &input, Dim time,
                  ArrayRef<Tensor> carried);
  Tensors runDirection(int64_t direction, bool isReversed);

  Emitter &b;
  Node &node;
  const CellKind &kind;
  bool isBatchFirst;
  Type wide;
  Tensor x, lengths;
  Dim hidden;
  int64_t directions = 1;
  SmallVector<GateActivation> activations;
};

} // namespace

RecurrentLayer::RecurrentLayer(Emitter &b, Node &node, const CellKind &kind)
    : b(b), node(node), kind(kind), isBatchFirst(node.getBool("layout", false)),
      wide(widenType(node.input(0).getElementType())), x(read(0)),
      hidden(node.input(2).dim(2)) {
  b.require(kindOf(wide) == NumberKind::Float, "expected floats, but got {0}",
            wide);
  if (node.getOptional<Attribute>("hidden_size")) {
    Dim declared = node.getInt("hidden_size");
    b.require(hidden == declared, "'hidden_size' differs from the size of R");
    hidden = declared;
  }
}

Tensor RecurrentLayer::read(unsigned input) {
  Tensor value = convert(b, node.input(input), wide);
  b.require(value.getRank() == 3, "input {0} must have rank 3", input);
  return isBatchFirst ? transpose(b, value, {1, 0, 2}) : value;
}

Tensor RecurrentLayer::getParameter(unsigned input, int64_t direction,
                                    Shape shape) {
  shape.insert(shape.begin(), directions);
  return convert(
      b, getRow(b, requireShape(b, node.input(input), shape), direction), wide);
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
  requireInRange(b, given, 0, x.dim(0) + 1);
  return unsqueeze(b, given, Dim(1));
}

/// `carried` is the outputs so far, and then the state. Past the end of its
/// sequence a row keeps its state, and puts out zeros.
Tensors RecurrentLayer::advance(const Cell &cell, const Tensor &input, Dim time,
                                ArrayRef<Tensor> carried) {
  ArrayRef<Tensor> state = carried.drop_front();
  auto ifActive = [&](const Tensor &value, const Tensor &otherwise) {
    Tensor sized = assumeShape(b, value, state[0].getShape());
    if (!lengths)
      return sized;
    return elementwise(b, {lengths, sized, otherwise}, [&](Elements e) {
      return select(convert(b, time, lengths.getElementType()) < e[0], e[1],
                    e[2]);
    });
  };
  Tensors next = kind.step(cell, input, state);
  Tensor output = ifActive(next[0], fill(b, {}, b.scalar(0, wide)));
  for (auto [value, old] : llvm::zip_equal(next, state))
    value = ifActive(value, old);
  next.insert(
      next.begin(),
      insertSlice(b, carried[0], unsqueeze(b, output, Dim(0)), {time, 0, 0}));
  return next;
}

/// Gives the output of each step, and then the last state.
Tensors RecurrentLayer::runDirection(int64_t direction, bool isReversed) {
  Dim steps = x.dim(0), width = hidden * kind.gates;
  size_t functions = kind.defaultActivations.size();
  Cell cell{b, node, hidden,
            ArrayRef(activations).slice(direction * functions, functions)};
  if (node.getOptional<Attribute>("clip")) {
    cell.clip = node.getFloat("clip");
    b.require(*cell.clip > 0, "'clip' must be positive");
  }
  cell.recurrence = getParameter(2, direction, {width, hidden});
  Tensor inputBias;
  if (node.has(biasInput)) {
    Tensor biases = getParameter(biasInput, direction, {width * 2});
    inputBias = getRun(b, biases, 0, 0, width);
    cell.recurrenceBias = getRun(b, biases, 0, 1, width);
  }
  if (kind.states == 2 && node.has(peepholesInput))
    cell.peepholes = getParameter(peepholesInput, direction, {hidden * 3});

  // The input's share of all steps is one large product, ahead of the loop.
  Tensor inputs =
      project(b, x, getParameter(1, direction, {width, x.dim(2)}), inputBias);
  Tensors initial = {fill(b, {}, b.scalar(0, b.getI64Type())),
                     uninitialized(b, {steps, x.dim(1), hidden}, wide)};
  initial.append(getInitialState(direction));
  auto getTrip = [&](ArrayRef<Tensor> current) {
    return convert(b, toScalar(b, current[0]), b.getIndexType());
  };
  Tensors last = loop(
      b, initial,
      [&](ArrayRef<Tensor> current) { return getTrip(current) < steps; },
      [&](ArrayRef<Tensor> current) {
        Dim trip = getTrip(current);
        Dim time = isReversed ? steps - 1 - trip : trip;
        Tensors next =
            advance(cell, getRow(b, inputs, time), time, current.drop_front());
        next.insert(next.begin(), fill(b, {}, toScalar(b, current[0]) + 1));
        return next;
      });
  return Tensors(llvm::drop_begin(last));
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

static Lowering recurrent(const CellKind &kind) {
  return [=](Emitter &b, Node &node) {
    return RecurrentLayer(b, node, kind).lower();
  };
}

void addRecurrentOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.GRU", recurrent({3, 1, {"Sigmoid", "Tanh"}, stepGRU})},
      {"onnx.LSTM", recurrent({4, 2, {"Sigmoid", "Tanh", "Tanh"}, stepLSTM})},
      {"onnx.RNN", recurrent({1, 1, {"Tanh"}, stepRNN})},
  });
}

} // namespace mlird::onnx
