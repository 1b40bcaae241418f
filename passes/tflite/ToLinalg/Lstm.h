//===- Lstm.h - One direction of an LSTM ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_LSTM_H
#define MLIRD_PASSES_TFLITE_TOLINALG_LSTM_H

#include "passes/tflite/ToLinalg/Layer.h"

namespace mlird::tflite {

/// Its shapes have been checked.
struct Lstm {
  enum GateIndex : uint8_t { Input, Forget, Cell, Output };

  struct Gate {
    lowering::Tensor weights, recurrence, bias;
    /// These may be omitted. With `norm`, the gate is normalized and multiplied
    /// by it before the bias is added.
    lowering::Tensor auxiliaryWeights, peephole, norm;
  };

  /// Whether there is no input gate, and 1 minus the forget gate stands for it.
  bool isCoupled() const { return !gates[Input].weights; }

  std::array<Gate, 4> gates;
  /// These may be omitted.
  lowering::Tensor projection, projectionBias;
  /// Only a positive one clips.
  float cellClip, projectionClip;
  /// The states ahead of the first step.
  lowering::Tensor output, memory;
};

/// These give what `Sequence::run` gives.
lowering::Tensors runFloatLstm(lowering::Node &node, const Lstm &lstm,
                               const Sequence &input);
lowering::Tensors runIntegerLstm(lowering::Node &node, const Lstm &lstm,
                                 const Sequence &input);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_LSTM_H
