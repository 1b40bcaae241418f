//===- State.h - What a recurrent op keeps between calls --------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_STATE_H
#define MLIRD_PASSES_TFLITE_TOLINALG_STATE_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::tflite {

/// A state that is a constant lives in a global, and starts as that constant.
/// Any other is computed anew for each run of the op, so nothing is kept.
lowering::Tensor loadState(lowering::Emitter &b, lowering::Node &node,
                           unsigned operand);
/// `x` may have any shape with the right number of elements.
void storeState(lowering::Emitter &b, lowering::Node &node, unsigned operand,
                const lowering::Tensor &x);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_STATE_H
