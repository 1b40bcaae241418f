//===- XlaFunctions.h - Functions with jit_compile=True ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_XLAFUNCTIONS_H
#define MLIRD_PASSES_TF_TOLINALG_XLAFUNCTIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::tf {

/// Refuses a stateless random op that TensorFlow would run in XLA, which makes
/// other numbers from a seed than the CPU kernels that the lowerings follow.
mlir::LogicalResult checkXlaFunctions(mlir::ModuleOp module);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_XLAFUNCTIONS_H
