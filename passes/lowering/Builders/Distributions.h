//===- Distributions.h - Samples from random bits ---------------*- C++ -*-===//
//
// These turn the output of Philox into the very numbers that TensorFlow's CPU
// kernels do.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_DISTRIBUTIONS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_DISTRIBUTIONS_H

#include "passes/lowering/Builders/RandomBits.h"

namespace mlird::lowering {

/// Floats in [0, 1).
Tensor sampleUniform(Emitter &b, const Philox &start, llvm::ArrayRef<Dim> shape,
                     mlir::Type type);

/// Floats with the mean 0 and the variance 1.
Tensor sampleNormal(Emitter &b, const Philox &start, llvm::ArrayRef<Dim> shape,
                    mlir::Type type);

/// The same, without those of magnitude 2 or more.
Tensor sampleTruncatedNormal(Emitter &b, const Philox &start,
                             llvm::ArrayRef<Dim> shape, mlir::Type type);

/// Integers in [low, high), of the type of those.
Tensor sampleIntegers(Emitter &b, const Philox &start,
                      llvm::ArrayRef<Dim> shape, Scalar low, Scalar high);

/// `x` with its first dimension in a random order.
Tensor shuffle(Emitter &b, const Philox &start, const Tensor &x);

/// `count` i64 columns for each row of the matrix `logits`, chosen with the
/// probabilities that the softmax of its finite elements gives. `getShares`
/// makes the uniform f64 numbers that choose them.
Tensor chooseCategories(
    Emitter &b, const Tensor &logits, Dim count,
    llvm::function_ref<Tensor(llvm::ArrayRef<Dim> shape)> getShares);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_DISTRIBUTIONS_H
