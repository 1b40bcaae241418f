//===- Checksum.h - The checksums of a checkpoint ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_CHECKSUM_H
#define MLIRD_PASSES_TF_FORMAT_CHECKSUM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlird::tf::importer {

/// Whether `stored` is the masked CRC-32C of `pieces`, one after the other.
bool matchesChecksum(llvm::ArrayRef<llvm::StringRef> pieces, uint32_t stored);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_CHECKSUM_H
