//===- Header.h - Writes a model's C header ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_HEADER_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_HEADER_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen {

/// `module` is as lower-to-llvm leaves it, so the header is true of its object.
mlir::LogicalResult emitHeader(mlir::ModuleOp module,
                               llvm::raw_ostream &output);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_HEADER_H
