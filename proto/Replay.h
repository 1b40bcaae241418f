//===- Replay.h - What a reproducer records ---------------------*- C++ -*-===//
//
// The client writes reproducers and the worker reads them. Upstream refuses
// keys that it does not know in its own group of resources, but passes over
// other groups, so whatever only mlird needs is in a second one.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PROTO_REPLAY_H
#define MLIRD_PROTO_REPLAY_H

#include "mlird/v1/compile.pb.h"

namespace mlird::replay {

inline constexpr char upstreamGroup[] = "mlir_reproducer";
inline constexpr char ownGroup[] = "mlird_reproducer";

/// A format, as `--emit` names it.
inline constexpr char emitKey[] = "emit";
/// Words for the user about what a replay needs beside the file.
inline constexpr char lacksKey[] = "lacks";
/// With a number after it: a file's name, a zero byte and its content.
inline constexpr char fileKey[] = "file_";
/// These are fields of CompileOptions, each a switch or a string.
inline constexpr const char *optionKeys[] = {"allow_unregistered_dialects",
                                             "warnings_as_errors",
                                             "transform_script",
                                             "target_triple",
                                             "target_cpu",
                                             "target_features",
                                             "symbol_prefix"};

/// A v1::Replay must fit in one message.
inline constexpr size_t maxFileBytes = 4 << 20;

/// Gives the `recorded` options, except where `given` has its own.
inline v1::CompileOptions combine(v1::CompileOptions recorded,
                                  const v1::CompileOptions &given) {
  // One CPU's features do not go with another CPU.
  if (!given.target_triple().empty() || !given.target_cpu().empty()) {
    recorded.clear_target_cpu();
    recorded.clear_target_features();
  }
  recorded.MergeFrom(given);
  return recorded;
}

} // namespace mlird::replay

#endif // MLIRD_PROTO_REPLAY_H
