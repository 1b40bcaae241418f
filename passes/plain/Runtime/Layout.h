//===- Layout.h - What the compiler knows of a tensor -------------*- C -*-===//

#ifndef MLIRD_PASSES_PLAIN_RUNTIME_LAYOUT_H
#define MLIRD_PASSES_PLAIN_RUNTIME_LAYOUT_H

#ifdef __cplusplus
namespace mlird::plain {
#endif

/// The 64-bit words of a Tensor that the code reads by itself.
enum TensorWord { TensorData = 0, TensorRank = 1, TensorSizes = 6 };

#ifdef __cplusplus
} // namespace mlird::plain
#endif

#endif // MLIRD_PASSES_PLAIN_RUNTIME_LAYOUT_H
