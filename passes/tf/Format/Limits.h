//===- Limits.h - How far a small SavedModel may grow -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_LIMITS_H
#define MLIRD_PASSES_TF_FORMAT_LIMITS_H

#include <cstddef>

namespace mlird::tf::importer {

/// How deep TensorFlow 1's branches and loops may nest.
inline constexpr unsigned maxNesting = 100;

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/// Nodes, inputs and outputs, counted again for each signature that has them.
inline constexpr size_t maxGraphSize = 20'000'000;
/// For all constants together that list only their first elements.
inline constexpr size_t maxExpandedMiB = 1024;
#else
// The fuzzer would spend most of its time on inputs near the real limits.
inline constexpr size_t maxGraphSize = 5'000;
inline constexpr size_t maxExpandedMiB = 1;
#endif

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_LIMITS_H
