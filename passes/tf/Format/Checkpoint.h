//===- Checkpoint.h - The tensors in a SavedModel's variables/ --*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_CHECKPOINT_H
#define MLIRD_PASSES_TF_FORMAT_CHECKPOINT_H

#include "passes/tf/Format/Folder.h"
#include "passes/tf/Format/Slices.h"
#include "passes/tf/Format/Tensors.h"

namespace mlird::tf::importer {

class Checkpoint {
public:
  /// Reads the index, and checks that the shards hold what it lists.
  static std::optional<Checkpoint> open(const Folder &folder);

  bool contains(llvm::StringRef key) const { return entries.contains(key); }

  /// The tensor `key`, or the part that `slice` names as RestoreV2 does. Null
  /// after an error.
  mlir::ElementsAttr read(llvm::StringRef key, llvm::StringRef slice,
                          TensorImporter &tensors);

  /// Verifies the checksums of the tensors that were not read.
  mlir::LogicalResult verifyRest();

private:
  struct Entry {
    int64_t type = Unknown, shard = 0, offset = 0, size = 0;
    Shape shape;
    uint32_t checksum = 0;
    /// If there are any, each has an entry of its own, and this has no data.
    std::vector<Slice> slices;
    bool isVerified = false;
  };

  explicit Checkpoint(const Folder &folder) : folder(folder) {}

  mlir::LogicalResult readIndex();
  mlir::LogicalResult readShards();
  std::string getShardName(int64_t shard) const;
  mlir::InFlightDiagnostic emitDamage(llvm::StringRef key) const;
  mlir::LogicalResult verify(llvm::StringRef key, Entry &entry,
                             llvm::ArrayRef<llvm::StringRef> pieces);
  llvm::StringRef getBytes(const Entry &entry) const;
  std::optional<llvm::StringRef> readNumbers(llvm::StringRef key, Entry &entry,
                                             const Shape &shape, size_t width);
  mlir::ElementsAttr readStrings(llvm::StringRef key, Entry &entry);
  std::optional<mlir::AsmResourceBlob> assemble(llvm::StringRef key,
                                                Entry &entry,
                                                const Slice &wanted,
                                                mlir::Type storage);

  const Folder &folder;
  int64_t shardCount = 0, residentBytes = 0;
  std::vector<llvm::StringRef> shards;
  std::map<std::string, Entry, std::less<>> entries;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_CHECKPOINT_H
