//===- Steps.h - The steps that upstream lacks ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TOLLVM_STEPS_H
#define MLIRD_PASSES_CODEGEN_TOLLVM_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// In the order in which they run.
namespace mlird::codegen {

/// Marks public functions as entry points, and renames every definition, so
/// that one named `exp` is not taken for libm's.
mlir::LogicalResult markEntryPoints(mlir::ModuleOp module);

/// Replaces ml_program globals with constants, or with memref globals behind
/// functions that are only declared, and so opaque to bufferization.
mlir::LogicalResult declareGlobalAccess(mlir::ModuleOp module);

/// Checks resources, and respells constants that upstream lowers badly.
mlir::LogicalResult prepareConstants(mlir::ModuleOp module);

/// Rewrites tensor ops that cannot be bufferized, or made into loops, and
/// checks the amounts of pads.
mlir::LogicalResult decomposeTensorOps(mlir::ModuleOp module);

/// Gives the functions of `declareGlobalAccess` their bodies, which manage
/// their own memory.
mlir::LogicalResult defineGlobalAccess(mlir::ModuleOp module);

/// Puts a function that checks the descriptors in front of each entry point.
mlir::LogicalResult wrapEntryPoints(mlir::ModuleOp module);

/// Computes floats under 16 bits in f32, and casts them by their bits.
mlir::LogicalResult lowerTinyFloats(mlir::ModuleOp module);

/// Lowers the math ops that upstream has no lowering for.
mlir::LogicalResult lowerSpecialMath(mlir::ModuleOp module);

/// Moves the ops of very long blocks into functions of a few hundred ops each.
/// Many passes of MLIR and LLVM take more than linear time in a function.
mlir::LogicalResult splitLongFunctions(mlir::ModuleOp module);

/// Makes a failed cf.assert write to standard error and abort.
mlir::LogicalResult lowerAssertions(mlir::ModuleOp module);

/// Respells the values of LLVM globals as bytes, which LLVM takes in one piece.
mlir::LogicalResult flattenConstants(mlir::ModuleOp module);

/// Names the C interfaces PREFIX_NAME, and hides every other definition.
mlir::LogicalResult exportEntryPoints(mlir::ModuleOp module);

/// The first op in `module` that is outside the LLVM dialect, if any.
mlir::Operation *findUnloweredOp(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TOLLVM_STEPS_H
