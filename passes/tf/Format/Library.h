//===- Library.h - The ops and functions that nodes name --------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_LIBRARY_H
#define MLIRD_PASSES_TF_FORMAT_LIBRARY_H

#include "passes/tf/Format/Locations.h"

namespace mlird::tf::importer {

/// Decodes each definition when it is first needed. It also keeps the count of
/// what all graphs of the model hold.
class Library {
public:
  Library(const MetaGraph &meta, WireReader &wire, const Folder &folder)
      : meta(meta), wire(wire), folder(folder), locations(folder) {}

  /// Null if the model has no such function.
  const FunctionDef *findFunction(llvm::StringRef name);

  /// Asks the model's functions, mlird's table and the model's own list of ops.
  /// Null if none has it.
  const OpDef *findOp(llvm::StringRef name);

  /// Fails, with an error, if a definition was damaged.
  mlir::LogicalResult checkDecoded() const;

  /// Fails, with an error, once the graphs have grown past their limit.
  mlir::LogicalResult grow(uint64_t size);

  const Locations &getLocations() const { return locations; }

private:
  const MetaGraph &meta;
  WireReader &wire;
  const Folder &folder;
  Locations locations;
  std::map<llvm::StringRef, FunctionDef> functions;
  std::map<llvm::StringRef, std::optional<OpDef>> ops;
  uint64_t totalSize = 0;
};

/// Fails, with an error about saved_model.pb, if `wire` has met one.
mlir::LogicalResult checkWire(const WireReader &wire, const Folder &folder);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_LIBRARY_H
