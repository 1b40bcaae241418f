//===- Rewrites.h - Makes each kind of op work on views ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LAYOUTS_REWRITES_H
#define MLIRD_PASSES_CODEGEN_LAYOUTS_REWRITES_H

#include "passes/codegen/Layouts/Views.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

/// Each may leave its op alone, which then gets its operands as they were.
namespace mlird::codegen::layouts {

void rewriteNest(Views &views, mlir::linalg::LinalgOp op);

/// For the ops of the tensor dialect.
void rewriteTensorOp(Views &views, mlir::Operation *op);

} // namespace mlird::codegen::layouts

#endif // MLIRD_PASSES_CODEGEN_LAYOUTS_REWRITES_H
