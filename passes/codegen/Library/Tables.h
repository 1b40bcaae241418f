//===- Tables.h - What the compiler tells the runtime -------------*- C -*-===//

// Both Runtime/ and the passes include this. A table is an array of 64-bit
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
  StatusNoThreads,
};

/// The words of a model's table.
enum ModelWord {
  ModelStateBytes,
  ModelStateAlignment,
  ModelFrameBytes,
  ModelScratchBytes,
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
  /// Of the scratch memory, of each buffer in it, and of each block.
  BufferAlignment = 64,
  /// No allocation of this many bits can succeed.
  ImpossibleSizeBits = 60,
  /// One thread is done with a shorter loop before another could help.
  LeastSharedCycles = 30000,
};

#ifdef __cplusplus
} // namespace mlird::codegen::tables
#endif

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_TABLES_H
