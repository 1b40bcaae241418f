//===- States.h - The operands that recurrent ops update --------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_STATES_H
#define MLIRD_PASSES_TFLITE_IR_STATES_H

#include "mlir/IR/Value.h"

namespace mlird::tflite {

/// Whether the op of this name, without its "tfl.", updates that operand. If
/// the operand is a constant, it keeps its new value until the next call.
bool isStateOperand(llvm::StringRef name, size_t operand);
bool isState(mlir::OpOperand &use);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_STATES_H
