//===- Steps.h - The steps of the plain path --------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_STEPS_H
#define MLIRD_PASSES_PLAIN_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which Passes.td describes.
namespace mlird::plain {

void notePorts(mlir::ModuleOp module);
mlir::LogicalResult markEntryPoints(mlir::ModuleOp module);
mlir::LogicalResult lowerGlobals(mlir::ModuleOp module);
mlir::LogicalResult expandOps(mlir::ModuleOp module);
mlir::LogicalResult freeMemory(mlir::ModuleOp module);
mlir::LogicalResult lowerBuffers(mlir::ModuleOp module);
mlir::LogicalResult lowerScalars(mlir::ModuleOp module);
mlir::LogicalResult lowerControlFlow(mlir::ModuleOp module);
mlir::LogicalResult convertToLLVM(mlir::ModuleOp module);
mlir::LogicalResult checkArithmetic(mlir::ModuleOp module);
mlir::LogicalResult makeLibrary(mlir::ModuleOp module);

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_STEPS_H
