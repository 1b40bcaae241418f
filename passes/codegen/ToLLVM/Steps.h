//===- Steps.h - From loops to the LLVM dialect -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TOLLVM_STEPS_H
#define MLIRD_PASSES_CODEGEN_TOLLVM_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which codegen/Passes.td describes.
namespace mlird::codegen {

/// On an entry point, the name that it had.
constexpr llvm::StringLiteral entryAttribute = "mlird.entry";
/// What the name of each function starts with once the entry points are marked.
constexpr llvm::StringLiteral functionPrefix = "mlird.function.";

mlir::LogicalResult markEntryPoints(mlir::ModuleOp module);
mlir::LogicalResult wrapEntryPoints(mlir::ModuleOp module);
mlir::LogicalResult lowerTinyFloats(mlir::ModuleOp module);
mlir::LogicalResult lowerSpecialMath(mlir::ModuleOp module);
mlir::LogicalResult splitLongFunctions(mlir::ModuleOp module);
mlir::LogicalResult lowerAssertions(mlir::ModuleOp module);
mlir::LogicalResult flattenConstants(mlir::ModuleOp module);
mlir::LogicalResult exportEntryPoints(mlir::ModuleOp module);

/// Fails with an error if a global of the LLVM dialect lacks its data.
mlir::LogicalResult checkGlobalsNotElided(mlir::ModuleOp module);

/// The first op in `module` that is outside the LLVM dialect, if any.
mlir::Operation *findUnloweredOp(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TOLLVM_STEPS_H
