//===- Evaluator.h - Computes the results of one op -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EVALUATE_EVALUATOR_H
#define MLIRD_PASSES_CODEGEN_EVALUATE_EVALUATOR_H

#include "passes/codegen/Evaluate/Array.h"

#include "mlir/IR/Operation.h"

namespace mlird::codegen {

/// The values that are known among those that an op and its body use.
using Operands = llvm::SmallDenseMap<mlir::Value, Array, 4>;
/// It is empty if the op cannot be evaluated.
using Results = llvm::SmallVector<Array, 1>;

/// What evaluating may take. A unit of work is a simple step on one element.
struct Allowance {
  bool spend(int64_t amount) {
    if (amount > work)
      return false;
    work -= amount;
    return true;
  }
  /// Gives memory to a compact array, except in a plan.
  bool allocate(Array &array) const {
    if (array.countDistinctBytes() > maxArrayBytes)
      return false;
    if (!isPlan)
      array.allocate();
    return true;
  }

  /// A plan finds the layouts of the results and the work, and reads no data.
  bool isPlan;
  int64_t work;
  int64_t maxArrayBytes;
};

/// The shape of a scalar or of a static tensor with elements, if arithmetic on
/// its size in bytes cannot overflow.
std::optional<Extents> getKnownShape(mlir::Type type);

/// Whether `op` is of a kind that `evaluate` may know.
bool mayEvaluate(mlir::Operation *op);

/// It may write to the buffer of an operand that nothing else shares.
Results evaluate(mlir::Operation *op, const Operands &operands,
                 Allowance &allowance);

/// The part of `evaluate` for linalg ops, `tensor.generate` and ops on scalars.
Results evaluateLoops(mlir::Operation *op, const Operands &operands,
                      Allowance &allowance);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EVALUATE_EVALUATOR_H
