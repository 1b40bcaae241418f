//===- Steps.h - From linalg ops to loops -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_STEPS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which codegen/Passes.td describes.
namespace mlird::codegen {

mlir::LogicalResult timeNodes(mlir::ModuleOp module);
mlir::LogicalResult outlineKernels(mlir::ModuleOp module);
mlir::LogicalResult vectorizeReductions(mlir::ModuleOp module, bool reassociate,
                                        bool remarks);
mlir::LogicalResult groupKernels(mlir::ModuleOp module);
mlir::LogicalResult cloneForCpus(mlir::ModuleOp module);
mlir::LogicalResult lowerGathers(mlir::ModuleOp module);
mlir::LogicalResult expandMath(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_STEPS_H
