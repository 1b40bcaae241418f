//===- Operators.h - The families of TFLite operators -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_OPERATORS_H
#define MLIRD_PASSES_TFLITE_TOLINALG_OPERATORS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::tflite {

/// The rows by op name. They are for plain numbers, and can be looked up and
/// wrapped before the driver sees them.
struct OperatorTable {
  void add(std::initializer_list<lowering::Operator> more) {
    for (const lowering::Operator &row : more)
      rows[row.name] = row;
  }

  llvm::StringMap<lowering::Operator> rows;
};

void addControlFlowOperators(OperatorTable &table);
void addElementwiseOperators(OperatorTable &table);
void addIndexingOperators(OperatorTable &table);
void addLayoutOperators(OperatorTable &table);
void addProductOperators(OperatorTable &table);
void addReductionOperators(OperatorTable &table);
void addSignalOperators(OperatorTable &table);
void addWindowOperators(OperatorTable &table);

/// Comes last. From then on, each row lowers quantized tensors or refuses them.
void addQuantizedOperators(OperatorTable &table);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_OPERATORS_H
