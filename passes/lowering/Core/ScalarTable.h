//===- ScalarTable.h - A scalar function as a table row ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SCALARTABLE_H
#define MLIRD_PASSES_LOWERING_CORE_SCALARTABLE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// How to compute one function for each kind of number. An empty column makes
/// that kind an error.
struct ScalarRow {
  using Column = mlir::Value (*)(Emitter &, mlir::ValueRange);

  const char *name;
  Column real, sint, uint, boolean, complex;
  /// For two integer literals. Gives nothing if the result does not exist.
  std::optional<int64_t> (*literal)(int64_t, int64_t);
};

/// A column that is one upstream op, with `Leading` before its operands.
template <typename Op, auto... Leading>
mlir::Value use(Emitter &b, mlir::ValueRange operands) {
  if constexpr (Op::template hasTrait<mlir::OpTrait::OneOperand>())
    return b.emit<Op>(Leading..., operands[0]);
  else
    return b.emit<Op>(Leading..., operands[0], operands[1]);
}

/// Checks the types of `operands` and runs the column that fits them.
Scalar evaluate(llvm::ArrayRef<Scalar> operands, const ScalarRow &row);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SCALARTABLE_H
