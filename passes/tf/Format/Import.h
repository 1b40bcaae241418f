//===- Import.h - SavedModels to the tf dialect -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_IMPORT_H
#define MLIRD_PASSES_TF_FORMAT_IMPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <optional>

namespace mlird::tf {

/// Gives the contents of a file named relative to the model's folder, or
/// nothing if it was not sent. The bytes outlive the context. Asking for a file
/// again may let go of the files' pages, which come back if they are read
/// again.
using FileReader =
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef path)>;

/// Whether `bytes` begin like a saved_model.pb, whole or truncated.
bool looksLikeModel(llvm::StringRef bytes);

/// `model` is saved_model.pb. It outlives the context, and its identifier is
/// the file's display name. Reports errors through diagnostics.
mlir::OwningOpRef<mlir::ModuleOp> importModel(llvm::MemoryBufferRef model,
                                              mlir::MLIRContext *context,
                                              FileReader readFile);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_FORMAT_IMPORT_H
