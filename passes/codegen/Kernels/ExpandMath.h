//===- ExpandMath.h - Math ops that need no call ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_EXPANDMATH_H
#define MLIRD_PASSES_CODEGEN_KERNELS_EXPANDMATH_H

namespace mlir {
class Operation;
} // namespace mlir

namespace mlird::codegen {

/// Whether `op` is a math op that `expandMath` replaces with arithmetic, on
/// scalars and on vectors alike. The exponent of a power must stay a constant,
/// or a vector.broadcast of one.
bool hasInlineForm(mlir::Operation *op);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_EXPANDMATH_H
