//===- FloatLstm.cpp - An LSTM on floats ----------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/tflite/ToLinalg/Lstm.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

static Scalar clip(Scalar x, float limit) {
  return limit > 0 ? clamp(x, -limit, limit) : x;
}

static Tensor addProduct(Emitter &b, const Tensor &sum, const Tensor &x,
                         const Tensor &y) {
  return elementwise(b, {sum, x, y},
                     [](Elements e) { return e[0] + e[1] * e[2]; });
}

static Tensor normalizeGate(Emitter &b, const Tensor &x,
                            const Lstm::Gate &gate) {
  constexpr double epsilon = 1e-8;
  Axes cells = Axes::of(b, 2, Dim(1), /*keepDims=*/true);
  Tensor centered = elementwise(b, {x, reduce(b, Reduction::Mean, x, cells)},
                                [](Elements e) { return e[0] - e[1]; });
  Tensor squares =
      elementwise(b, centered, [](Elements e) { return e[0] * e[0]; });
  Tensor factor =
      elementwise(b, reduce(b, Reduction::Mean, squares, cells),
                  [](Elements e) { return 1 / sqrt(e[0] + epsilon); });
  return elementwise(b, {centered, factor, gate.norm, gate.bias},
                     [](Elements e) { return e[0] * e[1] * e[2] + e[3]; });
}

Tensors runFloatLstm(Node &node, const Lstm &lstm, const Sequence &input) {
  Emitter &b = input.b;
  FloatLayer layer(b, node);
  std::array<Tensor, 4> shares, peepholes;
  for (auto [gate, share, peephole] :
       llvm::zip_equal(lstm.gates, shares, peepholes)) {
    if (!gate.weights)
      continue;
    share = layer.add(layer.multiply(input.rows, gate.weights),
                      gate.norm ? Tensor() : gate.bias);
    if (gate.auxiliaryWeights)
      share = layer.add(
          share, layer.multiply(input.auxiliaryRows, gate.auxiliaryWeights));
    peephole = layer.toReals(gate.peephole);
  }

  auto step = [&](Dim time, ArrayRef<Tensor> states) -> Tensors {
    auto getGate = [&](Lstm::GateIndex index, const Tensor &memory) {
      const Lstm::Gate &gate = lstm.gates[index];
      Tensor sum = input.at(shares[index], time);
      sum = gate.recurrence.getRank() == 1
                ? addProduct(b, sum, states[0], gate.recurrence)
                : layer.add(sum, layer.multiply(states[0], gate.recurrence));
      if (gate.peephole)
        sum = addProduct(b, sum, memory, peepholes[index]);
      return gate.norm ? normalizeGate(b, sum, gate) : sum;
    };
    Tensors operands = {states[1], getGate(Lstm::Forget, states[1]),
                        getGate(Lstm::Cell, states[1])};
    if (!lstm.isCoupled())
      operands.push_back(getGate(Lstm::Input, states[1]));
    Tensor memory = elementwise(b, operands, [&](Elements e) {
      Scalar retain = sigmoid(e[1]);
      Scalar admit = lstm.isCoupled() ? 1 - retain : sigmoid(e[3]);
      return clip(retain * e[0] + admit * layer.activate(e[2]), lstm.cellClip);
    });
    Tensor hidden = elementwise(
        b, {getGate(Lstm::Output, memory), memory},
        [&](Elements e) { return sigmoid(e[0]) * layer.activate(e[1]); });
    if (!lstm.projection)
      return {hidden, memory};
    Tensor projected =
        layer.add(layer.multiply(hidden, lstm.projection), lstm.projectionBias);
    return {elementwise(
                b, projected,
                [&](Elements e) { return clip(e[0], lstm.projectionClip); }),
            memory};
  };
  return input.run({lstm.output, lstm.memory}, step);
}

} // namespace mlird::tflite
