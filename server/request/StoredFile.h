//===- StoredFile.h - An upload that is named by its digest -----*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_STOREDFILE_H
#define MLIRD_SERVER_REQUEST_STOREDFILE_H

#include "support/Spawn.h"

#include <memory>

namespace mlird::server {

/// The server has checked that the file has this digest.
struct StoredFile {
  std::string path, digest;
  uint64_t size = 0;
  /// The file's stamp at that time.
  std::string stamp;
  /// The file stays for as long as a copy of this exists.
  std::shared_ptr<const void> keeper;

  bool isIntact() const { return stamp == getFileStamp(path); }
};

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_STOREDFILE_H
