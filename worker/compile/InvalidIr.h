//===- InvalidIr.h - When a pass leaves invalid IR --------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_INVALIDIR_H
#define MLIRD_WORKER_COMPILE_INVALIDIR_H

#include "mlir/Pass/PassManager.h"

namespace mlird {

/// Has each error of the verifier after a pass of `manager` blame that pass and
/// show the broken op. Call it after `DiagnosticReporter::follow`.
void explainInvalidIr(mlir::PassManager &manager);

/// The same for a pipeline that ran without the verifier.
mlir::LogicalResult verifyAfterPipeline(mlir::Operation *root);

/// Whether the generic printer is safe on `root`, which may be invalid. It is
/// not if an op uses what has been erased.
bool canPrintGenerically(mlir::Operation *root);

/// Verifies without a diagnostic.
bool isValid(mlir::Operation *root);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_INVALIDIR_H
