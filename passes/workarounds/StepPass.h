//===- StepPass.h - Makes a pass of a function ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_WORKAROUNDS_STEPPASS_H
#define MLIRD_PASSES_WORKAROUNDS_STEPPASS_H

#include "passes/workarounds/Workarounds.h"
#include "support/DiagnosticCode.h"

// The dialects that StepPass.td lists.
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlird::workarounds {

/// Runs a step of `lower-to-llvm`, and gives its errors their code. No step can
/// handle an op of an unknown dialect, and any may be run alone, so each
/// checks.
inline mlir::LogicalResult
runStep(mlir::ModuleOp module,
        llvm::function_ref<mlir::LogicalResult(mlir::ModuleOp)> step) {
  mlir::MLIRContext *context = module.getContext();
  ScopedErrorCode code(context, ErrorCode::CannotMakeNative);
  if (context->allowsUnregisteredDialects() &&
      mlir::failed(refuseUnknownDialects(module)))
    return mlir::failure();
  return step(module);
}

/// The pass that TableGen declares as `Base`, for a step without options. An
/// explicit instantiation defines its `create` function.
template <template <typename> class Base,
          mlir::LogicalResult (*Step)(mlir::ModuleOp)>
struct StepPass : Base<StepPass<Base, Step>> {
  void runOnOperation() override {
    if (mlir::failed(runStep(this->getOperation(), Step)))
      this->signalPassFailure();
  }
};

} // namespace mlird::workarounds

#endif // MLIRD_PASSES_WORKAROUNDS_STEPPASS_H
