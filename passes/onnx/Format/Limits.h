//===- Limits.h - How far a small model may grow ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_LIMITS_H
#define MLIRD_PASSES_ONNX_FORMAT_LIMITS_H

#include <cstddef>

namespace mlird::onnx::importer {

/// How deep subgraphs and function calls may nest, taken together.
inline constexpr unsigned maxNesting = 100;

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/// Functions that each call the next twice grow exponentially.
inline constexpr size_t maxExpandedNodes = 1'000'000;
/// For all sparse tensors of a model together.
inline constexpr size_t maxDensifiedMiB = 256;
#else
// The fuzzer would spend most of its time on inputs near the real limits.
inline constexpr size_t maxExpandedNodes = 1'000;
inline constexpr size_t maxDensifiedMiB = 1;
#endif

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_LIMITS_H
