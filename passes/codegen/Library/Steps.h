//===- Steps.h - What makes a library of a module ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_STEPS_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which codegen/Passes.td describes.
namespace mlird::codegen {

mlir::LogicalResult guardAllocations(mlir::ModuleOp module);
mlir::LogicalResult planScratch(mlir::ModuleOp module);
mlir::LogicalResult addInstances(mlir::ModuleOp module);

/// What a failed assertion calls, until `addInstances` puts in the runtime.
constexpr llvm::StringLiteral failName = "mlird.fail";

/// From `planScratch` to `addInstances`: pairs of a size class and the number
/// of blocks that an instance keeps of it.
constexpr llvm::StringLiteral reservationsAttribute = "mlird.reservations";
/// Likewise, on each invoker for which those blocks are enough.
constexpr llvm::StringLiteral usesScratchAttribute = "mlird.uses_scratch";
mlir::LogicalResult shareLoops(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_STEPS_H
