//===- Releases.h - Which TFLite release runs an op's version ---*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_RELEASES_H
#define MLIRD_PASSES_TFLITE_FORMAT_RELEASES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VersionTuple.h"

namespace mlird::tflite::file {

/// The metadata that names the oldest release which can run a file.
inline constexpr llvm::StringLiteral minReleaseName = "min_runtime_version";

/// The first release with `version` of the ops of `kind`, or with the last
/// version that is known here. Empty for a custom op.
llvm::VersionTuple getFirstRelease(llvm::StringRef kind, int32_t version);

/// Gives the bytes of that metadata, changed only if they name less than
/// `release`.
std::string raiseMinRelease(llvm::StringRef bytes, llvm::VersionTuple release);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_RELEASES_H
