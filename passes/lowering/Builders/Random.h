//===- Random.h - Random numbers --------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RANDOM_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RANDOM_H

#include "passes/lowering/Core/Emitter.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlird::lowering {

/// Each of these makes a new draw whenever it runs. Its elements are a hash of
/// `seed`, of their positions, and of the number of draws that the instance has
/// made, which is a global. They are computed in f32, or in f64 if `type` is.

/// Floats in [0, 1).
Tensor drawUniform(Emitter &b, llvm::ArrayRef<Dim> shape, mlir::Type type,
                   int64_t seed);

/// Floats with the mean 0 and the variance 1.
Tensor drawNormal(Emitter &b, llvm::ArrayRef<Dim> shape, mlir::Type type,
                  int64_t seed);

/// `count` i64 columns for each row of the matrix `logits`, chosen with the
/// probabilities that its softmax gives.
Tensor drawCategories(Emitter &b, const Tensor &logits, Dim count,
                      int64_t seed);

/// Adds the global to a lowered module, if that makes any draw.
void declareDrawCounter(mlir::ModuleOp module);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RANDOM_H
