//===- Bytes.h - Bulk data, and memfds to carry it --------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_BYTES_H
#define MLIRD_SUPPORT_BYTES_H

#include "support/FileDescriptor.h"

#include <memory>
#include <optional>

namespace mlird {

/// Immutable bytes on the heap or in a mapped file. Copies share them, and may
/// be used from any thread.
class Bytes {
public:
  Bytes() = default;
  explicit Bytes(std::string text);

  /// Maps the whole of a file that cannot shrink. The bytes start on a page.
  static absl::StatusOr<Bytes> map(int descriptor);

  /// Like `map`, and a zero byte follows them.
  static absl::StatusOr<Bytes> mapTerminated(int descriptor);

  /// Like `map`, but copies a small file: a process has few mappings to spend.
  static absl::StatusOr<Bytes> load(int descriptor);

  /// Gives nothing if the range does not lie inside.
  std::optional<Bytes> slice(uint64_t offset, uint64_t size) const;

  /// Lets go of the mapped pages of a `part` that has been read. They come back
  /// if it is read again.
  void release(std::string_view part) const;

  std::string_view view() const { return range; }
  size_t size() const { return range.size(); }

private:
  std::shared_ptr<const void> owner;
  std::string_view range;
  bool isMapped = false;
};

absl::StatusOr<FileDescriptor> createMemoryFile(const char *name);

/// Makes a memfd immutable, whoever else holds it.
absl::Status sealMemoryFile(int descriptor);

absl::StatusOr<uint64_t> fileSize(int descriptor);

} // namespace mlird

#endif // MLIRD_SUPPORT_BYTES_H
