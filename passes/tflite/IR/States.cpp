//===- States.cpp - The operands that recurrent ops update ----------------===//

#include "passes/tflite/IR/States.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace mlird::tflite {

bool isStateOperand(StringRef name, size_t operand) {
  if (name == "rnn" || name == "svdf" || name == "unidirectional_sequence_rnn")
    return operand == 4;
  if (name == "lstm" || name == "unidirectional_sequence_lstm")
    return operand == 18 || operand == 19;
  if (name == "bidirectional_sequence_rnn")
    return operand == 4 || operand == 8;
  return name == "bidirectional_sequence_lstm" && operand >= 35 && operand < 39;
}

bool isState(OpOperand &use) {
  StringRef name = use.getOwner()->getName().getStringRef();
  return name.consume_front("tfl.") &&
         isStateOperand(name, use.getOperandNumber());
}

} // namespace mlird::tflite
