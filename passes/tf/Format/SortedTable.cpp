//===- SortedTable.cpp - The LevelDB table in variables.index -------------===//
//
// The file's footer locates a block of entries, whose values locate the blocks
// with the table's own entries.
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/SortedTable.h"

#include "passes/protobuf/Wire.h"
#include "passes/tf/Format/Checksum.h"

#include "llvm/Support/Endian.h"

using llvm::Error;
using llvm::StringRef;
using llvm::support::endian::read32le;
using mlird::protobuf::consumeVarint;

namespace mlird::tf::importer {

static constexpr size_t footerSize = 48;
static constexpr llvm::StringLiteral magic = "\x57\xFB\x80\x8B\x24\x75\x47\xDB";

namespace {

class TableReader {
public:
  using Visitor = llvm::function_ref<Error(StringRef key, StringRef value)>;

  /// Every sixteenth key is stored whole, so they take at most that many times
  /// the file's size.
  explicit TableReader(StringRef file) : file(file), budget(32 * file.size()) {}

  /// `handle` starts with the block's offset and size.
  Error readBlock(StringRef handle, Visitor visit) {
    // A byte for the compression and a checksum follow the block.
    constexpr size_t trailerSize = 5;
    std::optional<uint64_t> offset = consumeVarint(handle);
    std::optional<uint64_t> size = consumeVarint(handle);
    StringRef rest = offset ? file.substr(*offset) : "";
    if (!size || *size < 4 || !spend(*size) ||
        *size + trailerSize > rest.size())
      return llvm::createStringError("is damaged: a block lies outside it");
    if (!matchesChecksum(rest.take_front(*size + 1),
                         read32le(rest.data() + *size + 1)))
      return llvm::createStringError("is damaged: the block at byte " +
                                     llvm::Twine(*offset) +
                                     " has a wrong checksum");
    if (rest[*size] != 0)
      return llvm::createStringError(
          "is compressed, which TensorFlow's savers never do");
    // The block ends with the offsets of its whole keys, and their count.
    uint64_t tail = 4 * (uint64_t(read32le(rest.data() + *size - 4)) + 1);
    if (tail > *size)
      return damagedAt(rest);
    return readEntries(rest.take_front(*size - tail), visit);
  }

private:
  Error readEntries(StringRef entries, Visitor visit) {
    std::string key;
    while (!entries.empty()) {
      std::optional<uint64_t> shared = consumeVarint(entries);
      std::optional<uint64_t> added = consumeVarint(entries);
      std::optional<uint64_t> size = consumeVarint(entries);
      if (!shared || !added || !size || *shared > key.size() ||
          *added > entries.size() || *size > entries.size() - *added ||
          !spend(*shared))
        return damagedAt(entries);
      key.resize(*shared);
      key += entries.take_front(*added);
      if (Error error = visit(key, entries.substr(*added, *size)))
        return error;
      entries = entries.drop_front(*added + *size);
    }
    return Error::success();
  }

  bool spend(uint64_t bytes) {
    return bytes <= std::exchange(budget, budget - std::min(budget, bytes));
  }

  Error damagedAt(StringRef place) const {
    return llvm::createStringError("is damaged at byte " +
                                   llvm::Twine(place.data() - file.data()));
  }

  StringRef file;
  uint64_t budget;
};

} // namespace

llvm::Expected<SortedTable> readSortedTable(StringRef file) {
  if (file.size() < footerSize || !file.ends_with(magic))
    return llvm::createStringError(
        "is truncated, or is not the index of a checkpoint");
  // The first handle is of a block that checkpoints leave empty.
  StringRef handles = file.take_back(footerSize);
  consumeVarint(handles);
  consumeVarint(handles);

  SortedTable table;
  TableReader reader(file);
  auto addEntry = [&](StringRef key, StringRef value) {
    table.emplace_hint(table.end(), key, value);
    return Error::success();
  };
  if (Error error = reader.readBlock(handles, [&](StringRef, StringRef handle) {
        return reader.readBlock(handle, addEntry);
      }))
    return error;
  return table;
}

} // namespace mlird::tf::importer
