//===- Layer.h - What the recurrent ops share -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_LAYER_H
#define MLIRD_PASSES_TFLITE_TOLINALG_LAYER_H

#include "passes/tflite/ToLinalg/Activation.h"

namespace mlird::tflite {

/// The arithmetic of a recurrent op on floats. Its weights may be quantized.
class FloatLayer {
public:
  FloatLayer(lowering::Emitter &b, lowering::Node &node);

  /// The op's activation.
  lowering::Scalar activate(lowering::Scalar x) const;
  /// `rows * weights^T`.
  lowering::Tensor multiply(const lowering::Tensor &rows,
                            const lowering::Tensor &weights) const;
  /// `y` may be omitted.
  lowering::Tensor add(const lowering::Tensor &x,
                       const lowering::Tensor &y) const;
  /// For weights that the kernels dequantize. They may be omitted.
  lowering::Tensor toReals(const lowering::Tensor &weights) const;

private:
  lowering::Emitter &b;
  llvm::StringRef activation;
  Activation bounds;
  bool isAsymmetric;
};

/// The scale of a tensor of signed integers of `width` bits.
float getScale(lowering::Emitter &b, const lowering::Tensor &x, unsigned width);
/// The stored integers of weights or of a bias, as i32.
lowering::Tensor getIntegers(lowering::Emitter &b, const lowering::Tensor &x);
/// `rows * weights^T` as i32, in steps of both.
lowering::Tensor multiplySteps(lowering::Emitter &b,
                               const lowering::Tensor &rows,
                               const lowering::Tensor &weights);

/// Input `index`, which must have `shape`, or an omitted value if it is absent.
lowering::Tensor getOptionalInput(lowering::Emitter &b, lowering::Node &node,
                                  unsigned index,
                                  llvm::ArrayRef<lowering::Dim> shape);

/// The input of one direction of a layer.
struct Sequence {
  enum Order : uint8_t { OneStep, TimeMajor, BatchMajor };

  /// `auxiliary` may be omitted. `state` has `width` elements for each
  /// sequence of the batch, and so fixes their number.
  Sequence(lowering::Emitter &b, const lowering::Tensor &x,
           const lowering::Tensor &auxiliary, Order order,
           const lowering::Tensor &state, lowering::Dim width);

  /// The part of `all` for one step, where `all` has a row for each of `rows`.
  lowering::Tensor at(const lowering::Tensor &all, lowering::Dim time) const;

  /// Gives the output, in the order of the input, and then the last states.
  /// A state has a row for each sequence, and the first is a step's output.
  lowering::Tensors
  run(llvm::ArrayRef<lowering::Tensor> initial,
      llvm::function_ref<lowering::Tensors(
          lowering::Dim time, llvm::ArrayRef<lowering::Tensor> states)>
          step) const;

  lowering::Emitter &b;
  Order order;
  bool isReversed = false;
  lowering::Dim steps, batch;
  /// [steps * batch, features], so that one product serves all steps.
  lowering::Tensor rows, auxiliaryRows;
};

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_LAYER_H
