//===- FixedInputs.h - --input-shape and --input-value ----------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_FIXEDINPUTS_H
#define MLIRD_WORKER_COMPILE_FIXEDINPUTS_H

#include "mlird/v1/compile.pb.h"

#include "mlir/Pass/PassManager.h"

namespace mlird {

/// Adds the pass that fixes the inputs that `options` name, if they name any.
/// Fails if this worker lacks that pass.
mlir::LogicalResult addFixInputsPass(const v1::CompileOptions &options,
                                     mlir::PassManager &manager);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_FIXEDINPUTS_H
