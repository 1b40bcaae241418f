//===- Bytecode.h - The container of MLIR bytecode --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_BYTECODE_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_BYTECODE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <string>
#include <vector>

// Upstream's reader trusts the counts and indices in a file, and needs a
// registered op and attribute for each of VHLO's. This one checks them, and
// lets the tables beside it make StableHLO directly.

namespace mlird::stablehlo::bytecode {

/// Keeps the first thing that is wrong with a file. After that, reads give
/// zeros and nulls, so a reader need only check before it uses what it read.
class Progress {
public:
  struct Problem {
    std::string text;
    /// The file may be sound, but `text` names a thing that we do not know.
    bool isUnknown;
  };

  explicit Progress(size_t fileSize) : allowance(64 * fileSize + (1 << 22)) {}

  bool ok() const { return !problem; }
  const Problem &getProblem() const { return *problem; }

  /// Gives whether all is still well.
  bool require(bool condition, const llvm::Twine &damage);
  void meetUnknown(const llvm::Twine &thing);

  /// Counts work that the file asks for by reference, so that time and memory
  /// stay in proportion to its size. Gives whether all is still well.
  bool spend(uint64_t amount);

private:
  std::optional<Problem> problem;
  uint64_t allowance;
};

/// Reads the encoding's primitives from the front of some bytes.
class Cursor {
public:
  Cursor(llvm::StringRef bytes, Progress &progress)
      : bytes(bytes), progress(progress) {}

  bool ok() const { return progress.ok(); }
  bool hasMore() const { return ok() && !bytes.empty(); }
  Progress &getProgress() const { return progress; }

  llvm::StringRef take(uint64_t size);
  llvm::StringRef blob() { return take(number()); }
  llvm::StringRef terminatedString();
  uint8_t byte();
  uint64_t number();
  int64_t signedNumber();
  std::pair<uint64_t, bool> flaggedNumber();

  /// A number of things, each of which takes a byte or more of what follows.
  uint64_t count() { return checkCount(number()); }
  uint64_t checkCount(uint64_t count);

  template <typename Read>
  auto list(Read read) {
    llvm::SmallVector<decltype(read())> items;
    for (uint64_t left = count(); left && ok(); --left)
      items.push_back(read());
    return items;
  }
  llvm::SmallVector<int64_t> signedNumbers();

  /// Gives a section's id and content.
  std::pair<uint8_t, llvm::StringRef> section();

  /// Gives a blank item if there is none at `index`.
  template <typename T>
  T pick(const std::vector<T> &table, uint64_t index) {
    return progress.require(index < table.size(), "an index is out of range")
               ? table[index]
               : T();
  }

private:
  llvm::StringRef bytes;
  Progress &progress;
};

/// The first version of the encoding with each feature.
enum Version : uint64_t {
  DialectVersions = 1,
  RegionSections = 2,
  UseOrders = 3,
  OptionalLocations = 4,
  Properties = 5,
  Newest = 6,
};

/// An attribute or a type, not yet decoded.
struct Entry {
  llvm::StringRef dialect, bytes;
  bool isText = false;
};

struct OpName {
  llvm::StringRef dialect, name;
};

/// A file's tables. They point into its bytes.
struct Container {
  Container(llvm::StringRef file, Progress &progress);

  uint64_t size, version = 0;
  llvm::StringRef producer, ir;
  std::vector<llvm::StringRef> strings, properties;
  std::vector<OpName> opNames;
  std::vector<Entry> attributes, types;
};

} // namespace mlird::stablehlo::bytecode

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_BYTECODE_H
