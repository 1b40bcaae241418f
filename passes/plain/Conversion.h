//===- Conversion.h - Dialect conversion without folders --------*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_CONVERSION_H
#define MLIRD_PASSES_PLAIN_CONVERSION_H

#include "mlir/Transforms/DialectConversion.h"

namespace mlird::plain {

/// Rewrites each op of `module` that `isIllegal`, and those of that kind
/// which the patterns make. Upstream's passes would first try to fold them.
inline mlir::LogicalResult
convertOps(mlir::ModuleOp module, mlir::RewritePatternSet patterns,
           llvm::function_ref<bool(mlir::Operation *)> isIllegal) {
  mlir::ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal(
      [&](mlir::Operation *op) { return !isIllegal(op); });
  llvm::SmallVector<mlir::Operation *> roots;
  module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (!isIllegal(op))
      return mlir::WalkResult::advance();
    roots.push_back(op);
    return mlir::WalkResult::skip();
  });
  if (roots.empty())
    return mlir::success();
  mlir::ConversionConfig config;
  config.foldingMode = mlir::DialectConversionFoldingMode::Never;
  return applyPartialConversion(roots, target, std::move(patterns), config);
}

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_CONVERSION_H
