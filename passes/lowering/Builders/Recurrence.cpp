//===- Recurrence.cpp - RNN, GRU and LSTM layers --------------------------===//

#include "passes/lowering/Builders/Recurrence.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

using Elements = ArrayRef<Scalar>;

Tensor getRun(Emitter &b, const Tensor &x, int64_t axis, Dim index, Dim size) {
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Span> spans = wholeSpans(x);
  spans[axis] = {index * size, size};
  return slice(b, x, spans);
}

Tensor getRow(Emitter &b, const Tensor &x, Dim index) {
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

static Tensor getGate(Emitter &b, const Cell &cell, const Tensor &gates,
                      int64_t index) {
  return getRun(b, gates, gates.getRank() - 1, index, cell.hidden);
}

static Scalar activate(const Cell &cell, size_t function, Scalar x) {
  return cell.activations[function](
      cell.clip ? clamp(x, -*cell.clip, *cell.clip) : x);
}

static Tensors stepRNN(Emitter &b, const Cell &cell, const Tensor &input,
                       ArrayRef<Tensor> state) {
  Tensor own = project(b, state[0], cell.recurrence, cell.recurrenceBias);
  return {elementwise(b, {input, own}, [&](Elements e) {
    return activate(cell, 0, e[0] + e[1]);
  })};
}

static Tensors stepGRU(Emitter &b, const Cell &cell, const Tensor &input,
                       ArrayRef<Tensor> state) {
  auto feedBack = [&](const Tensor &x, int64_t gate) {
    return project(b, x, getRun(b, cell.recurrence, 0, gate, cell.hidden),
                   cell.recurrenceBias
                       ? getGate(b, cell, cell.recurrenceBias, gate)
                       : Tensor());
  };
  auto reset = [&](const Tensor &x) {
    return elementwise(
        b, {getGate(b, cell, input, 1), feedBack(state[0], 1), x},
        [&](Elements e) { return activate(cell, 0, e[0] + e[1]) * e[2]; });
  };
  Tensor own = cell.resetsAfter ? reset(feedBack(state[0], 2))
                                : feedBack(reset(state[0]), 2);
  Tensors operands = {getGate(b, cell, input, 0), feedBack(state[0], 0),
                      getGate(b, cell, input, 2), own, state[0]};
  return {elementwise(b, operands, [&](Elements e) {
    Scalar update = activate(cell, 0, e[0] + e[1]);
    return (1 - update) * activate(cell, 1, e[2] + e[3]) + update * e[4];
  })};
}

static Tensors stepLSTM(Emitter &b, const Cell &cell, const Tensor &input,
                        ArrayRef<Tensor> state) {
  Tensor own = project(b, state[0], cell.recurrence, cell.recurrenceBias);
  Tensor gates =
      elementwise(b, {input, own}, [](Elements e) { return e[0] + e[1]; });
  auto peek = [&](int64_t gate, const Tensor &memory) {
    if (!cell.peepholes)
      return getGate(b, cell, gates, gate);
    return elementwise(b,
                       {getGate(b, cell, gates, gate),
                        getGate(b, cell, cell.peepholes, gate), memory},
                       [](Elements e) { return e[0] + e[1] * e[2]; });
  };
  Tensor memory =
      elementwise(b,
                  {peek(0, state[1]), peek(2, state[1]),
                   getGate(b, cell, gates, 3), state[1]},
                  [&](Elements e) {
                    Scalar admit = activate(cell, 0, e[0]);
                    Scalar retain =
                        cell.isCoupled ? 1 - admit : activate(cell, 0, e[1]);
                    return retain * e[3] + admit * activate(cell, 1, e[2]);
                  });
  Tensor output = elementwise(b, {peek(1, memory), memory}, [&](Elements e) {
    return activate(cell, 0, e[0]) * cell.activations[2](e[1]);
  });
  return {output, memory};
}

/// Gives the next state from the input's share of the gates.
static Tensors step(Emitter &b, const Cell &cell, const Tensor &input,
                    ArrayRef<Tensor> state) {
  switch (cell.kind) {
  case CellKind::RNN:
    return stepRNN(b, cell, input, state);
  case CellKind::GRU:
    return stepGRU(b, cell, input, state);
  case CellKind::LSTM:
    return stepLSTM(b, cell, input, state);
  }
  llvm_unreachable("every kind is handled");
}

/// `carried` is the outputs so far, and then the state.
static Tensors advance(Emitter &b, const Cell &cell, const Tensor &input,
                       const Tensor &lengths, Dim time,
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
  Tensors next = step(b, cell, input, state);
  Tensor output =
      ifActive(next[0], fill(b, {}, b.scalar(0, input.getElementType())));
  for (auto [value, old] : llvm::zip_equal(next, state))
    value = ifActive(value, old);
  next.insert(
      next.begin(),
      insertSlice(b, carried[0], unsqueeze(b, output, Dim(0)), {time, 0, 0}));
  return next;
}

Tensors recur(Emitter &b, const Cell &cell, const Tensor &x,
              const Tensor &lengths, bool isReversed,
              function_ref<Tensors()> buildInitialStates) {
  Dim steps = x.dim(0);
  // The input's share of all steps is one large product, ahead of the loop.
  Tensor inputs = project(b, x, cell.weights, cell.bias);
  Tensors initial = {
      fill(b, {}, b.scalar(0, b.getI64Type())),
      uninitialized(b, {steps, x.dim(1), cell.hidden}, x.getElementType())};
  initial.append(buildInitialStates());
  auto getTrip = [&](ArrayRef<Tensor> current) {
    return convert(b, toScalar(b, current[0]), b.getIndexType());
  };
  Tensors last = loop(
      b, initial,
      [&](ArrayRef<Tensor> current) { return getTrip(current) < steps; },
      [&](ArrayRef<Tensor> current) {
        Dim trip = getTrip(current);
        Dim time = isReversed ? steps - 1 - trip : trip;
        Tensors next = advance(b, cell, getRow(b, inputs, time), lengths, time,
                               current.drop_front());
        next.insert(next.begin(), fill(b, {}, toScalar(b, current[0]) + 1));
        return next;
      });
  return Tensors(llvm::drop_begin(last));
}

} // namespace mlird::lowering
