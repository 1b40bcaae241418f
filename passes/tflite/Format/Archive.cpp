//===- Archive.cpp - The zip of associated files after a model ------------===//

#include "passes/tflite/Format/Archive.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;

namespace mlird::tflite::file {

// An archive has its members, a directory with an entry for each, and an end
// record. These are the sizes of the last two, and where their fields are.
static constexpr size_t entrySize = 46, entryLengths = 28, entryOffset = 42;
static constexpr size_t endSize = 22, endParts = 4, endDirectorySize = 12,
                        endOffset = 16, endCommentSize = 20;

/// Only a comment follows the end record.
static std::optional<size_t> findEndRecord(StringRef bytes) {
  for (size_t comment = 0;
       comment <= UINT16_MAX && comment + endSize <= bytes.size(); ++comment) {
    StringRef record = bytes.take_back(endSize + comment);
    if (record.starts_with("PK\5\6") &&
        read16le(record.data() + endCommentSize) == comment)
      return bytes.size() - record.size();
  }
  return std::nullopt;
}

bool endsWithArchive(StringRef bytes) {
  return findEndRecord(bytes).has_value();
}

std::optional<std::string> moveArchive(StringRef bytes, uint32_t position) {
  std::optional<size_t> end = findEndRecord(bytes);
  if (!end || read32le(bytes.data() + *end + endParts))
    return std::nullopt;
  auto read = [&](size_t field) -> size_t {
    return read32le(bytes.data() + field);
  };
  if (read(*end + endDirectorySize) + read(*end + endOffset) > *end)
    return std::nullopt;
  size_t directory = *end - read(*end + endDirectorySize);
  // Offsets count from the start of the file, or from that of an archive that
  // was joined to it as it was.
  size_t origin = directory - read(*end + endOffset);

  SmallVector<size_t> offsetFields = {*end + endOffset};
  size_t start = directory;
  for (size_t entry = directory; entry != *end;) {
    if (entry + entrySize > *end || !bytes.substr(entry).starts_with("PK\1\2"))
      return std::nullopt;
    size_t member = origin + read(entry + entryOffset);
    if (!bytes.slice(member, directory).starts_with("PK\3\4"))
      return std::nullopt;
    start = std::min(start, member);
    offsetFields.push_back(entry + entryOffset);
    // A name, extra fields and a comment follow.
    const char *lengths = bytes.data() + entry + entryLengths;
    entry += entrySize + read16le(lengths) + read16le(lengths + 2) +
             read16le(lengths + 4);
  }

  std::string archive = bytes.substr(start).str();
  for (size_t field : offsetFields)
    write32le(&archive[field - start], origin + read(field) - start + position);
  return archive;
}

} // namespace mlird::tflite::file
