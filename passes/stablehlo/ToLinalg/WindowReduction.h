//===- WindowReduction.h - The loops of reduce_window -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_WINDOWREDUCTION_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_WINDOWREDUCTION_H

#include "passes/lowering/Builders/Window.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::stablehlo {

/// Reduces each window of `inputs`, which have one shape, with the node's
/// region. The initial values also fill the padding and the gaps of a dilated
/// input.
lowering::Tensors
reduceWindowsWithBody(lowering::Emitter &b, lowering::Node &node,
                      llvm::ArrayRef<lowering::Tensor> inputs,
                      llvm::ArrayRef<lowering::Scalar> initial,
                      const lowering::Window &window);

/// The numbers that a Slide can hold only if they are known now. Each list has
/// a positive one for each dimension.
struct Steps {
  lowering::Shape strides, spreads, dilations;
};

/// The same with `steps` in the place of those of `window`.
lowering::Tensors
reduceWindowsWithBody(lowering::Emitter &b, lowering::Node &node,
                      llvm::ArrayRef<lowering::Tensor> inputs,
                      llvm::ArrayRef<lowering::Scalar> initial,
                      const lowering::Window &window, const Steps &steps);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_WINDOWREDUCTION_H
