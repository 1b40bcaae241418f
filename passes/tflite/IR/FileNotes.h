//===- FileNotes.h - What a module keeps only for its export ----*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_FILENOTES_H
#define MLIRD_PASSES_TFLITE_IR_FILENOTES_H

#include "llvm/ADT/StringRef.h"

namespace mlird::tflite {

/// The bytes of each buffer that the file's `metadata_buffer` lists.
inline constexpr llvm::StringLiteral metadataBuffersName =
    "mlird.metadata_buffers";
/// The zip archive that follows the model, as a file of its own.
inline constexpr llvm::StringLiteral associatedFilesName =
    "mlird.associated_files";
/// What the file had that changes no result, and that the module lacks. The
/// export refuses such a module.
inline constexpr llvm::StringLiteral notKeptName = "mlird.not_kept";

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_FILENOTES_H
