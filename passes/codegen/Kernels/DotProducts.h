//===- DotProducts.h - Adds several products to each lane -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_DOTPRODUCTS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_DOTPRODUCTS_H

#include "passes/codegen/Target/Target.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlird::codegen {

/// Repeats a vector of 32 bits, so that each of `lanes` has it.
mlir::Value repeatTerms(mlir::ImplicitLocOpBuilder &b, mlir::Value terms,
                        int64_t lanes);

/// Adds to each i32 of `sums` the products of its share of `x` and `y`. That is
/// four unsigned bytes of `x` or two signed i16, and as many signed elements of
/// `y`.
mlir::Value addDotProducts(mlir::ImplicitLocOpBuilder &b, const Target &target,
                           mlir::Value sums, mlir::Value x, mlir::Value y,
                           bool hasSmallWeights);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_DOTPRODUCTS_H
