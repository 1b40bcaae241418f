//===- Shapes.h - Builders that only move elements --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_SHAPES_H
#define MLIRD_PASSES_LOWERING_BUILDERS_SHAPES_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// Checks that `x` has `shape`, and gives it with those very sizes.
Tensor requireShape(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> shape);

/// A tensor of rank 1 that lists `dims`.
Tensor fromDims(Emitter &b, llvm::ArrayRef<Dim> dims, mlir::Type elementType);

/// The same elements in row-major order. Checks that their number stays.
Tensor reshape(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> shape);

/// Replaces a -1 in `shape` by the size that keeps the elements of `x`.
Shape resolveWildcard(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> shape);

/// Inserts dimensions of size 1, at `axes` of the result.
Tensor unsqueeze(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> axes);

/// Removes the dimensions `axes`, which must have size 1.
Tensor squeeze(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> axes);

/// Removes all dimensions of size 1. Each dynamic size makes two cases.
Tensor squeezeAll(Emitter &b, const Tensor &x);

/// Dimension i of the result is dimension `permutation[i]` of `x`.
Tensor transpose(Emitter &b, const Tensor &x,
                 llvm::ArrayRef<int64_t> permutation);

/// `size` positions along one dimension. The stride may be negative.
struct Span {
  Dim offset, size, stride = 1;
};

/// The spans that cover all of `x`.
llvm::SmallVector<Span> wholeSpans(const Tensor &x);

/// The caller has clamped `spans` to `x`, since each format has its own rule.
Tensor slice(Emitter &b, const Tensor &x, llvm::ArrayRef<Span> spans);

/// `x` with `part` written at `offsets`, where the caller knows it to fit.
Tensor insertSlice(Emitter &b, const Tensor &x, const Tensor &part,
                   llvm::ArrayRef<Dim> offsets);

Tensor concatenate(Emitter &b, llvm::ArrayRef<Tensor> parts, int64_t axis);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SHAPES_H
