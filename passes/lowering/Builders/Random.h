//===- Random.h - Random numbers --------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RANDOM_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RANDOM_H

#include "passes/lowering/Builders/RandomBits.h"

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

/// A generator that no other draw shares, for Distributions.h.
Philox drawGenerator(Emitter &b);

/// A generator with the key `seed`, and `seed2` in the high half of its
/// counter. The op that is being lowered has it to itself, as a global, and
/// moves it on by `blocks` whenever it runs.
Philox advanceOwnGenerator(Emitter &b, int64_t seed, int64_t seed2, Dim blocks);

/// Adds the globals that the draws of a lowered module count in.
void declareDrawCounters(mlir::ModuleOp module);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RANDOM_H
