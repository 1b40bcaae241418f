//===- Replay.h - The options of a replay -----------------------*- C++ -*-===//

#ifndef MLIRD_PROTO_REPLAY_H
#define MLIRD_PROTO_REPLAY_H

#include "mlird/v1/compile.pb.h"

namespace mlird::replay {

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
