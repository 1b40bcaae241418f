//===- Locations.h - Where each node comes from -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_LOCATIONS_H
#define MLIRD_PASSES_TF_FORMAT_LOCATIONS_H

#include "passes/tf/Format/Folder.h"
#include "passes/tf/Format/Schema.h"

namespace mlird::tf::importer {

/// Gives a node its name, and its line of Python if the model has debug info.
class Locations {
public:
  explicit Locations(const Folder &folder);

  /// `function` is empty for a node of the main graph.
  mlir::Location locate(llvm::StringRef node, llvm::StringRef function) const;

private:
  struct Frame {
    int64_t file = 0, line = 0, column = 0;
  };

  void readDebugInfo(WireReader &wire);

  mlir::Location graphFile;
  std::vector<llvm::StringRef> files;
  /// By "node@function".
  llvm::DenseMap<llvm::StringRef, Frame> frames;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_LOCATIONS_H
