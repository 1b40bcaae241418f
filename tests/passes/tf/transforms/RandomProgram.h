//===- RandomProgram.h - Random control flow over handles -------*- C++ -*-===//

#ifndef MLIRD_TESTS_PASSES_TF_TRANSFORMS_RANDOMPROGRAM_H
#define MLIRD_TESTS_PASSES_TF_TRANSFORMS_RANDOMPROGRAM_H

#include <array>
#include <map>
#include <set>
#include <string>

namespace mlird::tf {

/// A module with the global tensors `0`, `1` and `2`, whose function `main`
/// shuffles their handles through branches, loops and calls, and reads them.
/// Each choice of a path is a "tf.Decide" op, and each read has an `id`.
struct RandomProgram {
  explicit RandomProgram(unsigned seed);

  std::string text;
  /// By `id`, the variables that a read sees on any path. These come from
  /// running the program in every state that it can reach.
  std::map<int64_t, std::set<unsigned>> seenByRead;
};

} // namespace mlird::tf

#endif // MLIRD_TESTS_PASSES_TF_TRANSFORMS_RANDOMPROGRAM_H
