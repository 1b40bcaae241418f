//===- Files.h - Reading and writing .tflite files --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_FILES_H
#define MLIRD_PASSES_TFLITE_FORMAT_FILES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlird::tflite {

/// Whether `bytes` begin like a .tflite file, whole or damaged.
bool looksLikeModel(llvm::StringRef bytes);

/// `model` is aligned to 8 bytes, and its identifier is the file's display
/// name. Reports errors through diagnostics.
mlir::OwningOpRef<mlir::ModuleOp> importModel(llvm::MemoryBufferRef model,
                                              mlir::MLIRContext *context);

/// Writes nothing if it fails. The module is left as it is.
mlir::LogicalResult exportModel(mlir::ModuleOp source, llvm::raw_ostream &out);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_FORMAT_FILES_H
