//===- BlockDigest.h - A digest that cores can share ------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_BLOCKDIGEST_H
#define MLIRD_SUPPORT_BLOCKDIGEST_H

#include "support/Status.h"

namespace mlird {

/// Returns, in hexadecimal, the SHA-256 of the SHA-256 digests of a file's
/// blocks of 1 MiB. Unlike plain SHA-256, it is computed on several cores at
/// once. The file must have `size` bytes.
absl::StatusOr<std::string> digestBlocks(int descriptor, uint64_t size);

} // namespace mlird

#endif // MLIRD_SUPPORT_BLOCKDIGEST_H
