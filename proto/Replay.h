//===- Replay.h - The options of a replay -----------------------*- C++ -*-===//

#ifndef MLIRD_PROTO_REPLAY_H
#define MLIRD_PROTO_REPLAY_H

#include "mlird/v1/compile.pb.h"

#include <algorithm>

namespace mlird::replay {

/// Each entry of both lists is an input's name, `=` and what it is fixed to.
template <typename List>
void dropInputsOf(const List &given, List &recorded) {
  auto getName = [](std::string_view entry) {
    return entry.substr(0, entry.rfind('='));
  };
  auto isGiven = [&](const std::string &entry) {
    return std::any_of(given.begin(), given.end(), [&](const std::string &own) {
      return getName(own) == getName(entry);
    });
  };
  recorded.erase(std::remove_if(recorded.begin(), recorded.end(), isGiven),
                 recorded.end());
}

/// Gives the `recorded` options, except where `given` has its own.
inline v1::CompileOptions combine(v1::CompileOptions recorded,
                                  const v1::CompileOptions &given) {
  // One CPU's features do not go with another CPU.
  if (!given.target_triple().empty() || !given.target_cpu().empty()) {
    recorded.clear_target_cpu();
    recorded.clear_target_features();
  }
  dropInputsOf(given.input_shapes(), *recorded.mutable_input_shapes());
  dropInputsOf(given.input_values(), *recorded.mutable_input_values());
  recorded.MergeFrom(given);
  return recorded;
}

} // namespace mlird::replay

#endif // MLIRD_PROTO_REPLAY_H
