//===- FileDescriptor.h - An owned file descriptor --------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_FILEDESCRIPTOR_H
#define MLIRD_SUPPORT_FILEDESCRIPTOR_H

#include "support/Status.h"

#include <string>
#include <string_view>
#include <utility>

namespace mlird {

class FileDescriptor {
public:
  FileDescriptor() = default;
  explicit FileDescriptor(int number) : number(number) {}
  FileDescriptor(FileDescriptor &&other)
      : number(std::exchange(other.number, -1)) {}
  FileDescriptor &operator=(FileDescriptor other) {
    std::swap(number, other.number);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return number; }
  explicit operator bool() const { return number >= 0; }

private:
  int number = -1;
};

/// Opens `path`, to be closed on exec. A file that it creates is private.
absl::StatusOr<FileDescriptor> openFile(const std::string &path, int flags);

/// Like `readAll`, it waits for a descriptor that does not block.
absl::Status writeAll(int descriptor, std::string_view bytes);

/// Reads until the end, or until it has `limit` bytes.
absl::StatusOr<std::string> readAll(int descriptor,
                                    size_t limit = std::string::npos);

absl::StatusOr<std::string> readFile(const std::string &path);

} // namespace mlird

#endif // MLIRD_SUPPORT_FILEDESCRIPTOR_H
