//===- Record.h - What follows the module in a reproducer -------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_RECORD_H
#define MLIRD_WORKER_COMPILE_RECORD_H

#include "mlird/v1/compile.pb.h"

#include "llvm/ADT/ArrayRef.h"

namespace mlird::replay {

// Upstream refuses keys that it does not know in its own group of resources,
// but passes over other groups, so whatever only mlird needs is in a second
// one.
inline constexpr char upstreamGroup[] = "mlir_reproducer";
inline constexpr char ownGroup[] = "mlird_reproducer";

/// A format, as `--emit` names it.
inline constexpr char emitKey[] = "emit";
/// Words for the user about what a replay needs beside the file.
inline constexpr char lacksKey[] = "lacks";
/// With a number after it: a file's name, a zero byte and its content.
inline constexpr char fileKey[] = "file_";
/// These are fields of CompileOptions, each a switch, a string, or a list of
/// strings, which is recorded with a zero byte between them.
inline constexpr const char *optionKeys[] = {"allow_unregistered_dialects",
                                             "warnings_as_errors",
                                             "transform_script",
                                             "target_triple",
                                             "target_cpu",
                                             "target_features",
                                             "symbol_prefix",
                                             "input_shapes",
                                             "input_values",
                                             "plain",
                                             "lower_with",
                                             "call_memrefs"};

/// A v1::Replay must fit in one message.
inline constexpr size_t maxFileBytes = 4 << 20;

/// Returns the `{-# ... #-}` that ReplayReader reads `recorded` from, or
/// nothing if there is nothing to record. The pipeline must have its outer
/// anchor.
std::string formatRecord(const v1::Replay &recorded,
                         llvm::ArrayRef<std::string> lacks, bool onOneLine);

} // namespace mlird::replay

#endif // MLIRD_WORKER_COMPILE_RECORD_H
