//===- StridedSlice.h - Python's x[a:b:c, i, ..., None] ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_STRIDEDSLICE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_STRIDEDSLICE_H

#include "passes/lowering/Builders/Shapes.h"

namespace mlird::lowering {

/// A subscript as TensorFlow and TFLite encode it. Bit i of a mask is about
/// entry i of the lists.
struct Subscript {
  Shape begins, ends, strides;
  /// The entry has no begin, or no end.
  int64_t beginMask = 0, endMask = 0;
  /// The entry is `...`, `None` or a single index.
  int64_t ellipsisMask = 0, newAxisMask = 0, shrinkMask = 0;
};

/// What a subscript selects: `slice` with `spans`, reshaped to `shape`.
struct StridedSlice {
  static StridedSlice of(Emitter &b, llvm::ArrayRef<Dim> source,
                         const Subscript &subscript);

  Tensor read(Emitter &b, const Tensor &x) const;
  /// `part` broadcasts to the selected shape.
  Tensor write(Emitter &b, const Tensor &x, const Tensor &part) const;

  llvm::SmallVector<Span> spans;
  Shape shape;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_STRIDEDSLICE_H
