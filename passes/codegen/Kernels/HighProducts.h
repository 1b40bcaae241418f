//===- HighProducts.h - The upper half of a product of i32 ------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_HIGHPRODUCTS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_HIGHPRODUCTS_H

#include "passes/codegen/Target/Target.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlird::codegen {

/// Replaces `op` with what `target` does fastest, if it is on vectors of i32
/// and only its upper half is used.
void expandHighProduct(mlir::arith::MulSIExtendedOp op, const Target &target);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_HIGHPRODUCTS_H
