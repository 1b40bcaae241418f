//===- Bytes.cpp - Bulk data, and memfds to carry it ----------------------===//

#include "support/Bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;

Bytes::Bytes(std::string text) {
  auto stored = std::make_shared<const std::string>(std::move(text));
  range = *stored;
  owner = std::move(stored);
}

absl::StatusOr<Bytes> Bytes::map(int descriptor) {
  MLIRD_ASSIGN_OR_RETURN(uint64_t size, fileSize(descriptor));
  Bytes bytes;
  if (size == 0)
    return bytes;
  void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED)
    return systemError("cannot map ", size, " bytes");
  bytes.owner = std::shared_ptr<void>(
      start, [size](void *mapping) { munmap(mapping, size); });
  bytes.range = {static_cast<const char *>(start), size};
  bytes.isMapped = true;
  return bytes;
}

absl::StatusOr<Bytes> Bytes::mapTerminated(int descriptor) {
  MLIRD_ASSIGN_OR_RETURN(uint64_t size, fileSize(descriptor));
  // A file that ends with a page has no zeros of its own after it.
  void *start =
      mmap(nullptr, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return systemError("cannot map ", size, " bytes");
  Bytes bytes;
  bytes.owner = std::shared_ptr<void>(
      start, [size](void *mapping) { munmap(mapping, size + 1); });
  if (size > 0 && mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED,
                       descriptor, 0) == MAP_FAILED)
    return systemError("cannot map ", size, " bytes");
  bytes.range = {static_cast<const char *>(start), size};
  bytes.isMapped = true;
  return bytes;
}

void Bytes::release(std::string_view part) const {
  size_t intoPage = reinterpret_cast<uintptr_t>(part.data()) % getpagesize();
  if (isMapped)
    madvise(const_cast<char *>(part.data()) - intoPage, intoPage + part.size(),
            MADV_DONTNEED);
}

absl::StatusOr<Bytes> Bytes::load(int descriptor) {
  constexpr uint64_t largestCopy = 1 << 20;
  MLIRD_ASSIGN_OR_RETURN(uint64_t size, fileSize(descriptor));
  if (size == 0)
    return Bytes();
  if (size > largestCopy)
    return map(descriptor);
  std::string text(size, '\0');
  if (pread(descriptor, text.data(), size, 0) != static_cast<ssize_t>(size))
    return absl::DataLossError("cannot read a file to its end");
  return Bytes(std::move(text));
}

std::optional<Bytes> Bytes::slice(uint64_t offset, uint64_t size) const {
  if (offset > range.size() || size > range.size() - offset)
    return std::nullopt;
  Bytes part = *this;
  part.range = range.substr(offset, size);
  return part;
}

absl::StatusOr<FileDescriptor> mlird::createMemoryFile(const char *name) {
  FileDescriptor file(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file)
    return systemError("cannot create a memory file");
  return file;
}

absl::Status mlird::sealMemoryFile(int descriptor) {
  if (fcntl(descriptor, F_ADD_SEALS,
            F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0)
    return systemError("cannot seal a memory file");
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> mlird::fileSize(int descriptor) {
  struct stat info;
  if (fstat(descriptor, &info) != 0)
    return systemError("cannot measure a file");
  return info.st_size;
}
