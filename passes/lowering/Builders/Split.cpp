//===- Split.cpp - Cuts a tensor along one axis ---------------------------===//

#include "passes/lowering/Builders/Split.h"

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

Tensor sliceAxis(Emitter &b, const Tensor &x, int64_t axis, Dim offset,
                 Dim size) {
  axis = normalizeAxis(b, axis, x.getRank());
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Span> spans = wholeSpans(x);
  spans[axis] = {offset, size};
  return slice(b, x, spans);
}

Tensor selectAlongAxis(Emitter &b, const Tensor &x, int64_t axis, Dim offset) {
  return squeeze(b, sliceAxis(b, x, axis, offset, 1), Dim(axis));
}

Tensors split(Emitter &b, const Tensor &x, int64_t axis, ArrayRef<Dim> sizes) {
  Shape offsets = {0};
  Scalar valid = true;
  for (const Dim &size : sizes) {
    offsets.push_back(offsets.back() + size);
    // The bound keeps the sum from wrapping.
    valid = valid & (size >= 0) & (size <= x.dim(axis));
  }
  requireShowing(b, valid & (offsets.back() == x.dim(axis)),
                 "the sizes {0} do not split axis {1} of the shape {2}",
                 {sizes, axis, x.getShape()});
  Tensors parts;
  for (auto [offset, size] : llvm::zip(offsets, sizes))
    parts.push_back(sliceAxis(b, x, axis, offset, size));
  return parts;
}

} // namespace mlird::lowering
