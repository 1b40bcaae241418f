//===- Stacks.h - Items of one shape, in one tensor -------------*- C++ -*-===//
//
// A stack holds item i at position i of its first dimension. TensorFlow's
// tensor lists, ONNX's scan outputs and the storage of sequences are stacks.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_STACKS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_STACKS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// What a stack holds where no item was put.
enum class Unset { Undefined, Zero };

/// The sizes of `type`, with 0 for each dynamic one.
Shape getLeastShape(mlir::RankedTensorType type);

/// A stack with room for `count` items of `type`. Its dynamic sizes are 0 until
/// `settleStack` tells them.
Tensor emptyStack(Emitter &b, mlir::RankedTensorType type, Dim count = 0);

/// `stack` with the sizes `shape`. A blank one takes them, and any other must
/// have them.
Tensor settleStack(Emitter &b, const Tensor &stack, Scalar isBlank,
                   llvm::ArrayRef<Dim> shape, Unset unset);

/// Cuts or extends `stack` to `length` items.
Tensor resizeStack(Emitter &b, const Tensor &stack, Dim length, Unset unset);

/// `stack` with room for at least `count` items. It doubles when it grows, so
/// appending takes constant time on average.
Tensor reserve(Emitter &b, const Tensor &stack, Dim count);

/// Checks that a list of `length` items has one at `index`.
bool requireItem(Emitter &b, Dim index, Dim length);

/// `stack` with `item` at `index`, where the caller knows it to fit.
Tensor putItem(Emitter &b, const Tensor &stack, Dim index, const Tensor &item);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_STACKS_H
