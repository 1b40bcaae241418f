//===- Rearrange.h - Repeating, reversing and regrouping --------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_REARRANGE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_REARRANGE_H

#include "passes/lowering/Builders/Axes.h"
#include "passes/lowering/Builders/Padding.h"

namespace mlird::lowering {

/// Repeats all of `x`, as in numpy.tile. Takes a count for each dimension.
Tensor tile(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> repeats);

/// Reverses the dimensions that `axes` names.
Tensor reverse(Emitter &b, const Tensor &x, const Axes &axes);

/// Reverses the first `lengths[i]` elements of batch entry i.
Tensor reverseSequences(Emitter &b, const Tensor &x, const Tensor &lengths,
                        int64_t batchAxis, int64_t timeAxis);

/// Keeps the elements of each matrix with low <= column - row <= high, and
/// zeroes the others.
Tensor keepBand(Emitter &b, const Tensor &x, Dim low, Dim high);

/// Where the channels of a batch of images are: NCHW or NHWC.
enum class Channels { First, Last };

/// Moves each square of `block` by `block` pixels into the channels, which
/// then run by the square's row, its column and the old channel.
Tensor spaceToDepth(Emitter &b, const Tensor &x, int64_t block,
                    Channels channels);
/// The inverse.
Tensor depthToSpace(Emitter &b, const Tensor &x, int64_t block,
                    Channels channels);

/// Pads the dimensions after the first, one for each of `blocks`, and moves
/// each position within a block into the batch.
Tensor spaceToBatch(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> blocks,
                    llvm::ArrayRef<Margin> margins);
/// The inverse, which removes `crops`.
Tensor batchToSpace(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> blocks,
                    llvm::ArrayRef<Margin> crops);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_REARRANGE_H
