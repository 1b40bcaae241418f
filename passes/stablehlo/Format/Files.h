//===- Files.h - Reading artifacts and JAX's exports ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_FILES_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_FILES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlird::stablehlo {

/// Whether `bytes` begin like a portable artifact (VHLO), whole or damaged.
bool looksLikeArtifact(llvm::StringRef bytes);

/// Whether `bytes` begin like a serialized `jax.export`, whole or damaged.
bool looksLikeExport(llvm::StringRef bytes);

/// Gives the module that the program's text would. The identifier of `artifact`
/// is the file's display name. Reports errors through diagnostics.
mlir::OwningOpRef<mlir::ModuleOp> importArtifact(llvm::MemoryBufferRef artifact,
                                                 mlir::MLIRContext *context);

/// Gives the export's program for a CPU, with a `main` that takes the Python
/// function's flattened arguments. `file` is aligned to 8 bytes.
mlir::OwningOpRef<mlir::ModuleOp> importExport(llvm::MemoryBufferRef file,
                                               mlir::MLIRContext *context);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_FILES_H
