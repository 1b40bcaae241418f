//===- Operators.h - The ops of a file and their options --------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_OPERATORS_H
#define MLIRD_PASSES_TFLITE_FORMAT_OPERATORS_H

#include "passes/tflite/IR/States.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlird::tflite::file {

/// One field of an op's options.
struct Field {
  enum Kind : uint8_t {
    Bool,
    Byte,
    Int,
    Long,
    Float,
    IntList,
    String,
    /// A byte that is a string in the IR: one of `cases`.
    Choice,
    /// The same, as a `#tfl<...>` attribute.
    OpaqueChoice,
    /// The element type of the last result, which the IR does not repeat.
    ResultElement,
    /// Follows from the tensors, and no runtime reads it.
    Unused,
  };

  /// A name that starts with "mlird." is an option that TensorFlow's op lacks.
  /// The IR has it only where it is not the default.
  llvm::StringRef name;
  Kind kind;
  /// Whether the IR may leave it out.
  bool isOptional = false;
  int32_t defaultValue = 0;
  llvm::ArrayRef<llvm::StringLiteral> cases = {};
};

struct OperatorInfo {
  static constexpr unsigned many = ~0U;

  /// Without the "tfl.".
  llvm::StringRef name;
  int32_t code;
  /// Unless there may be `many`, the IR has `maxOperands`, and those after
  /// `minOperands` may be none.
  unsigned minOperands;
  unsigned maxOperands;
  unsigned results;
  uint8_t optionsKind = 0;
  /// In the order of their numbers.
  llvm::ArrayRef<Field> fields = {};

  bool isState(size_t operand) const { return isStateOperand(name, operand); }
  bool mayLack(size_t operand) const {
    return name == "custom" ||
           (maxOperands != many && operand >= minOperands && !isState(operand));
  }
  bool takes(size_t operandCount, size_t resultCount) const {
    return operandCount >= minOperands && operandCount <= maxOperands &&
           (results == many || results == resultCount);
  }
};

/// The options that hold the types of an LSTM's intermediate tensors.
inline constexpr llvm::StringLiteral lstmIntermediates[] = {
    "input_to_input_intermediate", "input_to_forget_intermediate",
    "input_to_cell_intermediate", "input_to_output_intermediate",
    "effective_hidden_scale_intermediate"};

/// Null for an op that is not supported.
const OperatorInfo *findOperator(int32_t code);
const OperatorInfo *findOperator(llvm::StringRef name);

/// What TFLite calls the builtin ops for which a file is refused.
std::vector<std::string> listUnsupported();

/// What TFLite calls an op that is not supported.
std::string nameUnsupported(int32_t code);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_OPERATORS_H
