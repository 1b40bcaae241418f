//===- Folder.h - The files of a SavedModel ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_FOLDER_H
#define MLIRD_PASSES_TF_FORMAT_FOLDER_H

#include "passes/tf/Format/Import.h"

namespace mlird::tf::importer {

/// The files beside saved_model.pb, by their paths in its folder.
class Folder {
public:
  Folder(mlir::MLIRContext *context, llvm::StringRef graphFile,
         FileReader readFile);

  mlir::MLIRContext *getContext() const { return context; }

  /// Names a file as the user would. The default is the graph's.
  mlir::Location locate(llvm::StringRef path = "") const;

  /// Starts an error about a file.
  mlir::InFlightDiagnostic emitError(llvm::StringRef path = "") const {
    return mlir::emitError(locate(path));
  }

  /// Reports a file that is missing, or stands in for the real one.
  mlir::LogicalResult
  checkIsThere(llvm::StringRef path,
               std::optional<llvm::StringRef> content) const;

  std::optional<llvm::StringRef> readIfPresent(llvm::StringRef path) const {
    return readFile(path);
  }

  /// Frees the memory of all that was read so far, by asking for a file again.
  void releasePages(llvm::StringRef path) const { readFile(path); }

private:
  mlir::MLIRContext *context;
  llvm::StringRef graphFile;
  FileReader readFile;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_FOLDER_H
