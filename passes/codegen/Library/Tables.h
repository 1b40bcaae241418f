//===- Tables.h - What the compiler tells the runtime -------------*- C -*-===//

// Both Runtime.c and the passes include this. A table is an array of 64-bit
// words, so it needs no relocations and is the same on every target.

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_TABLES_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_TABLES_H

#include <stdint.h>

#ifdef __cplusplus
namespace mlird::codegen::tables {
#endif

/// The header's mlird_status.
enum Status {
  StatusOk,
  StatusBadArgument,
  StatusCheckFailed,
  StatusOutOfMemory,
  StatusNeedsReset,
};

/// The words of a model's table. Each reservation then has two more: a size
/// class, and the number of blocks in it.
enum ModelWord {
  ModelStateBytes,
  ModelStateAlignment,
  ModelFrameBytes,
  ModelScratchBytes,
  ModelReservationCount,
  ModelWords,
};

/// The words of an entry point's table. Its inputs and outputs follow.
enum EntryWord { EntryInputCount, EntryOutputCount, EntryWords };

/// The words of an input or an output. Its sizes follow, -1 if dynamic.
enum PortWord {
  PortKind,
  PortElementBytes,
  /// Where the frame holds its descriptor, or a scalar's value.
  PortFrameOffset,
  /// Where its name starts among the entry point's names.
  PortNameOffset,
  PortRank,
  PortWords,
};

enum PortKindValue { StaticTensor, DynamicTensor, Scalar };

enum {
  /// What the runtime keeps in front of each block.
  BlockHeaderBytes = 32,
  /// There are four classes to each power of two.
  SizeClassCount = 4 * 64,
  /// No allocation of this many bits can succeed.
  ImpossibleSizeBits = 60,
};

static inline uint64_t getSizeClass(uint64_t bytes) {
  uint64_t last = bytes < 128 ? 127 : bytes - 1;
  uint64_t shift = 61 - __builtin_clzll(last);
  return 4 * shift + (last >> shift & 3);
}

/// The room for a block of that class and its header, a multiple of 16.
static inline uint64_t getBlockBytes(uint64_t sizeClass) {
  return BlockHeaderBytes + ((5 + sizeClass % 4) << sizeClass / 4);
}

#ifdef __cplusplus
} // namespace mlird::codegen::tables
#endif

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_TABLES_H
