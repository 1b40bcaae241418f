//===- Operators.h - Rows that TensorFlow and TFLite share ------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_TFCOMMON_OPERATORS_H
#define MLIRD_PASSES_LOWERING_TFCOMMON_OPERATORS_H

#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::lowering::tfcommon {

// Each is named after TensorFlow's op, and takes that op's inputs and
// attributes. TFLite's op of the same meaning takes the same.

Tensors lowerBroadcastTo(Emitter &b, Node &node);
Tensors lowerExpandDims(Emitter &b, Node &node);
Tensors lowerPack(Emitter &b, Node &node);
Tensors lowerPad(Emitter &b, Node &node);
Tensors lowerPadV2(Emitter &b, Node &node);
Tensors lowerReshape(Emitter &b, Node &node);
Tensors lowerReverseSequence(Emitter &b, Node &node);
Tensors lowerReverseV2(Emitter &b, Node &node);
Tensors lowerSlice(Emitter &b, Node &node);
Tensors lowerSplit(Emitter &b, Node &node);
/// One size may be -1, and then takes the rest.
Tensors lowerSplitV(Emitter &b, Node &node);
Tensors lowerSqueeze(Emitter &b, Node &node);
Tensors lowerTile(Emitter &b, Node &node);
Tensors lowerTranspose(Emitter &b, Node &node);
Tensors lowerUnpack(Emitter &b, Node &node);

/// `mode` is REFLECT or SYMMETRIC.
Tensors padMirrored(Emitter &b, Node &node, llvm::StringRef mode);
Lowering batchBlocks(decltype(spaceToBatch) *move);

Tensors lowerAddN(Emitter &b, Node &node);
Tensors lowerBitcast(Emitter &b, Node &node);
Tensors lowerBroadcastArgs(Emitter &b, Node &node);
Tensors lowerFill(Emitter &b, Node &node);
Tensors lowerLogSoftmax(Emitter &b, Node &node);
Tensors lowerOneHot(Emitter &b, Node &node);
Tensors lowerPow(Emitter &b, Node &node);
Tensors lowerRank(Emitter &b, Node &node);
/// The condition is a scalar, picks whole rows, or has the shape of the values.
Tensors lowerSelect(Emitter &b, Node &node);
Tensors lowerSelectV2(Emitter &b, Node &node);
Tensors lowerShapes(Emitter &b, Node &node);
Tensors lowerTopK(Emitter &b, Node &node);
/// Also for UniqueWithCounts, which has the third result.
Tensors lowerUnique(Emitter &b, Node &node);
Tensors lowerWhere(Emitter &b, Node &node);

Lowering fillLike(int value);
/// Range. TFLite adds up its steps, where TensorFlow multiplies.
Lowering sequence(bool accumulates);
/// The count is clamped to the width.
Lowering shift(Scalar (*function)(Scalar, Scalar));
Lowering unsortedSegments(Reduction kind, Scalar (*combine)(Scalar, Scalar));
Lowering cumulative(Reduction kind);
/// ArgMax and ArgMin.
Lowering argReduction(Extreme extreme);

// Parts of rows, for ops that otherwise differ.

/// GatherV2 along `axis`, which each format gives in its own way.
Tensor gatherSlices(Emitter &b, Node &node, const Tensor &x,
                    const Tensor &indices, int64_t axis);
/// The zeros to which ScatterNd adds `updates`.
Tensor getScatterTarget(Emitter &b, Node &node, const Tensor &updates);
/// Resizes `images` to the height and width in input 1.
Tensor resizeImages(Emitter &b, Node &node, const Tensor &images,
                    Kernel::Kind kind);

} // namespace mlird::lowering::tfcommon

#endif // MLIRD_PASSES_LOWERING_TFCOMMON_OPERATORS_H
