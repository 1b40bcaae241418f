//===- Steps.h - What makes a library of a module ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_STEPS_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_STEPS_H

#include "mlir/IR/BuiltinOps.h"

/// Each is the body of a pass, which codegen/Passes.td describes.
namespace mlird::codegen {

mlir::LogicalResult shareLoops(mlir::ModuleOp module);
mlir::LogicalResult guardAllocations(mlir::ModuleOp module);
mlir::LogicalResult planScratch(mlir::ModuleOp module);
mlir::LogicalResult addInstances(mlir::ModuleOp module);

/// Until `addInstances` puts in the runtime, the code calls "mlird.NAME" for
/// its function NAME, with no instance.
constexpr llvm::StringLiteral failName = "mlird.fail";
constexpr llvm::StringLiteral shareName = "mlird.share";
constexpr llvm::StringLiteral borrowName = "mlird.borrow";
constexpr llvm::StringLiteral giveBackName = "mlird.giveBack";
constexpr llvm::StringLiteral allocateResultName = "mlird.allocateResult";
constexpr llvm::StringLiteral placeResultName = "mlird.placeResult";
constexpr llvm::StringLiteral moveResultName = "mlird.moveResult";
constexpr llvm::StringLiteral findOutputName = "mlird.findOutput";

/// Likewise, the global that stands for the instance's scratch memory.
constexpr llvm::StringLiteral scratchName = "mlird.scratch";

/// On a function that threads run at once, and which has no instance.
constexpr llvm::StringLiteral sharedAttribute = "mlird.shared";

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_STEPS_H
