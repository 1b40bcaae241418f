//===- Recurrence.h - RNN, GRU and LSTM layers ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RECURRENCE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RECURRENCE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

struct GateActivation {
  Scalar operator()(Scalar x) const { return function(x, alpha, beta); }

  Scalar (*function)(Scalar x, double alpha, double beta);
  double alpha, beta;
};

enum class CellKind {
  /// One gate, and one activation.
  RNN,
  /// The gates are update, reset and hidden. The first activation is for the
  /// first two, and the second for the last.
  GRU,
  /// The gates are input, output, forget and cell. The activations are for the
  /// first three, for the last, and for the memory. The memory is a second
  /// state.
  LSTM
};

/// One direction of a layer. The gates lie side by side in each parameter, and
/// all tensors have one float type.
struct Cell {
  CellKind kind;
  /// The size of a state, and of each gate.
  Dim hidden;
  llvm::ArrayRef<GateActivation> activations;
  /// A bound on the magnitude of each gate, before its activation.
  std::optional<double> clip;
  /// [gates * hidden, features] and [gates * hidden, hidden].
  Tensor weights, recurrence;
  /// These may be omitted. Only an LSTM has peepholes, for its first three
  /// gates.
  Tensor bias, recurrenceBias, peepholes;
  /// For a GRU: whether the reset gate applies after the recurrence's product.
  bool resetsAfter = false;
  /// For an LSTM: whether the forget gate is 1 minus the input gate.
  bool isCoupled = false;
};

/// Runs `cell` over `x`, which is [time, batch, features]. Gives the output of
/// each step, and then the last states, which are [batch, hidden] like those
/// that `buildInitialStates` gives just ahead of the loop.
///
/// `lengths` is a column with the length of each sequence, or is omitted. Past
/// its end a sequence keeps its states, and puts out zeros.
Tensors recur(Emitter &b, const Cell &cell, const Tensor &x,
              const Tensor &lengths, bool isReversed,
              llvm::function_ref<Tensors()> buildInitialStates);

/// Run `index` of `size` positions along `axis`, such as one gate's share.
Tensor getRun(Emitter &b, const Tensor &x, int64_t axis, Dim index, Dim size);
/// `x[index]`.
Tensor getRow(Emitter &b, const Tensor &x, Dim index);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RECURRENCE_H
