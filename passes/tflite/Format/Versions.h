//===- Versions.h - The version of each op in a file ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_VERSIONS_H
#define MLIRD_PASSES_TFLITE_FORMAT_VERSIONS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/VersionTuple.h"

#include <map>

namespace mlird::tflite::file {

/// A runtime refuses an op whose version it does not know, which keeps it from
/// ignoring options and types that are newer than itself. As in the
/// converter's files, all ops of a kind have one version.
class Versions {
public:
  /// Raises the version of the op's kind to what its types and options need.
  void require(llvm::StringRef kind, mlir::Operation *op);

  /// Raises the version that the imported file gives for a kind.
  void declare(llvm::StringRef kind, int32_t version);

  /// Notes the declared versions in an imported module.
  void record(mlir::ModuleOp module) const;

  /// The version to write: the one that `module` notes, unless its ops have
  /// come to need more.
  int32_t choose(llvm::StringRef kind, mlir::ModuleOp module) const;

  /// The oldest release of TFLite that runs all ops, at the chosen versions.
  llvm::VersionTuple getMinRelease(mlir::ModuleOp module) const;

private:
  struct Entry {
    int32_t needed = 1;
    int32_t declared = 1;
    /// Of the versions that are too new to be written.
    llvm::VersionTuple laterRelease;
  };
  std::map<std::string, Entry> entries;
};

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_VERSIONS_H
