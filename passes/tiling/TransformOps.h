//===- TransformOps.h - Tiling from a transform script ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TILING_TRANSFORMOPS_H
#define MLIRD_PASSES_TILING_TRANSFORMOPS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlird::tiling {

/// Adds the `transform.mlird.*` tiling ops to the transform dialect.
void registerTransformOps(mlir::DialectRegistry &registry);

} // namespace mlird::tiling

#endif // MLIRD_PASSES_TILING_TRANSFORMOPS_H
