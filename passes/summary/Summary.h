//===- Summary.h - What mlird inspect shows ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_SUMMARY_SUMMARY_H
#define MLIRD_PASSES_SUMMARY_SUMMARY_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird {

/// Writes the JSON object that docs/reference/command-line.md describes under
/// "inspect". What cannot be lowered is a part of that, and no error.
mlir::LogicalResult writeSummary(mlir::ModuleOp module,
                                 llvm::raw_ostream &output);

} // namespace mlird

#endif // MLIRD_PASSES_SUMMARY_SUMMARY_H
