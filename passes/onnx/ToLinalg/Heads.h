//===- Heads.h - What the attention operators share --------------*- C++
//-*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_HEADS_H
#define MLIRD_PASSES_ONNX_TOLINALG_HEADS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::onnx {

/// [batch, step, hidden] as [batch, head, step, feature]. There is at least one
/// head.
lowering::Tensor splitHeads(lowering::Emitter &b, const lowering::Tensor &x,
                            lowering::Dim heads);

/// Undoes `splitHeads` for an input of `rank`. One of rank 4 was never split.
lowering::Tensor joinHeads(lowering::Emitter &b, const lowering::Tensor &x,
                           int64_t rank);

/// Multiplies the matrices of `x` by those of `y`, each of which serves a group
/// of neighboring heads and is not copied for them.
lowering::Tensor multiplyByHead(lowering::Emitter &b, const lowering::Tensor &x,
                                const lowering::Tensor &y, bool transposeY);

/// Turns the first `width` features of each head in pairs, which are neighbors
/// or else `width / 2` apart. The tables are [batch or 1, step, pair].
lowering::Tensor rotate(lowering::Emitter &b, const lowering::Tensor &x,
                        lowering::Tensor cosines, lowering::Tensor sines,
                        lowering::Dim width, bool isInterleaved);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_HEADS_H
