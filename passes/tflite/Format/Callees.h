//===- Callees.h - The functions that control flow runs ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_CALLEES_H
#define MLIRD_PASSES_TFLITE_FORMAT_CALLEES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::tflite::file {

bool isLoop(mlir::Operation *op);
bool isBranch(mlir::Operation *op);

/// The two functions that a control flow op runs, and its operands in a file.
struct Callees {
  llvm::SmallVector<mlir::func::FuncOp, 2> functions;
  llvm::SmallVector<mlir::Value> operands;
  bool isLoop;
};

/// Nothing, unless `op` is control flow that names its functions or has regions
/// that only call them.
std::optional<Callees> getCallees(mlir::Operation *op,
                                  const mlir::SymbolTable &symbols);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_CALLEES_H
