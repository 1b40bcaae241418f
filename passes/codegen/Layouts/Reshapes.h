//===- Reshapes.h - Moves a reshape past an elementwise op ------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LAYOUTS_RESHAPES_H
#define MLIRD_PASSES_CODEGEN_LAYOUTS_RESHAPES_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen::layouts {

/// If a reshape is all that stands between a linalg op and its only user `op`,
/// replaces `op` with one that reads that op directly, and returns it.
///
///   %r = collapse_shape %sums          %b = expand_shape %bias
///   %y = add %r, %bias           =>    %s = add %sums, %b
///                                      %y = collapse_shape %s
mlir::linalg::GenericOp moveReshapeAfter(mlir::linalg::GenericOp op);

} // namespace mlird::codegen::layouts

#endif // MLIRD_PASSES_CODEGEN_LAYOUTS_RESHAPES_H
