//===- Import.h - ONNX models to the onnx dialect ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_IMPORT_H
#define MLIRD_PASSES_ONNX_FORMAT_IMPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <optional>

namespace mlird::onnx {

/// Gives the contents of a file named relative to the model's folder, or
/// nothing if it was not sent. The bytes are page-aligned and outlive the
/// context.
using FileReader =
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef path)>;

/// Whether `bytes` begin like an ONNX model, whole or truncated. Never true for
/// MLIR text (also with CRLF, tabs or blank lines first) or MLIR bytecode.
bool looksLikeModel(llvm::StringRef bytes);

/// `model` outlives the context, and its identifier is the file's display name.
/// Reports errors through diagnostics.
mlir::OwningOpRef<mlir::ModuleOp> importModel(llvm::MemoryBufferRef model,
                                              mlir::MLIRContext *context,
                                              FileReader readFile);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_FORMAT_IMPORT_H
