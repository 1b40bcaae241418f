//===- Steps.h - Rewrites on tensors ----------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_STEPS_H
#define MLIRD_PASSES_CODEGEN_GRAPH_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which codegen/Passes.td describes.
namespace mlird::codegen {

mlir::LogicalResult prepareConstants(mlir::ModuleOp module);
mlir::LogicalResult decomposeTensorOps(mlir::ModuleOp module);
mlir::LogicalResult mergeEqualOps(mlir::ModuleOp module);
mlir::LogicalResult fuseElementwise(mlir::ModuleOp module);
mlir::LogicalResult narrowProducts(mlir::ModuleOp module);
mlir::LogicalResult chooseLayouts(mlir::ModuleOp module);
mlir::LogicalResult evaluateConstants(mlir::ModuleOp module);
mlir::LogicalResult widenFactors(mlir::ModuleOp module);
mlir::LogicalResult packWeights(mlir::ModuleOp module);
mlir::LogicalResult unwrapScalars(mlir::ModuleOp module);
mlir::LogicalResult joinElementwise(mlir::ModuleOp module);
mlir::LogicalResult tileRows(mlir::ModuleOp module);
mlir::LogicalResult placeResults(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_STEPS_H
