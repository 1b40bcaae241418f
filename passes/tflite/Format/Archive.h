//===- Archive.h - The zip of associated files after a model ----*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_ARCHIVE_H
#define MLIRD_PASSES_TFLITE_FORMAT_ARCHIVE_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace mlird::tflite::file {

bool endsWithArchive(llvm::StringRef bytes);

/// The zip archive that `bytes` end with, from its first member on, with the
/// offsets that it needs at `position` in a file. Nothing if there is none, if
/// it is damaged, or if it has 64-bit offsets or several parts.
std::optional<std::string> moveArchive(llvm::StringRef bytes,
                                       uint32_t position);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_ARCHIVE_H
