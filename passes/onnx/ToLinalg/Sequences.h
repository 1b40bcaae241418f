//===- Sequences.h - Sequences and optionals --------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_SEQUENCES_H
#define MLIRD_PASSES_ONNX_TOLINALG_SEQUENCES_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

void addSequenceOperators(lowering::FrontEnd &frontEnd);

/// Makes each row that is there so far refuse a sequence or an optional in the
/// place of a tensor.
void refuseMisplacedSequences(lowering::FrontEnd &frontEnd);

/// Whether a loop over sequences is better lowered as `trips` copies of `body`,
/// in which their lengths and positions are known.
bool isCheapToUnroll(mlir::Region &body, lowering::Scalar trips);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_SEQUENCES_H
