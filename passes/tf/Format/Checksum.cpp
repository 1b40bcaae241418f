//===- Checksum.cpp - The checksums of a checkpoint -----------------------===//

#include "passes/tf/Format/Checksum.h"

// Its portable code is all in the header. The rest has no static library.
#define CRCUTIL_USE_ASM 0
#include <crcutil/generic_crc.h>

#include <bit>

namespace mlird::tf::importer {

bool matchesChecksum([[maybe_unused]] llvm::ArrayRef<llvm::StringRef> pieces,
                     [[maybe_unused]] uint32_t stored) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  // No mutation would get past a real one.
  return stored != 0;
#else
  using Word = crcutil::uint64;
  constexpr Word castagnoli = 0x82F63B78;
  static const crcutil::GenericCrc<Word, Word, Word, /*kStride=*/4> tables(
      castagnoli, /*degree=*/32, /*canonical=*/true);
  Word crc = 0;
  for (llvm::StringRef piece : pieces)
    crc = tables.CrcDefault(piece.data(), piece.size(), crc);
  constexpr uint32_t mask = 0xA282EAD8;
  return std::rotr(static_cast<uint32_t>(crc), 15) + mask == stored;
#endif
}

} // namespace mlird::tf::importer
