//===- Attributes.h - Marks that the kernels' passes leave ------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_ATTRIBUTES_H
#define MLIRD_PASSES_CODEGEN_KERNELS_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace mlird::codegen {

/// On an scf.execute_region whose linalg ops become one kernel.
constexpr llvm::StringLiteral groupAttribute = "mlird.kernel";

/// On a product of bytes whose weights are within `maxSmallWeight`.
constexpr llvm::StringLiteral smallWeightsAttribute = "mlird.small_weights";

/// On an scf.for from 0 in steps of 1, whose trips may run in any order and at
/// once. They call nothing, check nothing and allocate only on the stack. The
/// value estimates the cycles of one trip.
constexpr llvm::StringLiteral parallelAttribute = "mlird.parallel";

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_ATTRIBUTES_H
