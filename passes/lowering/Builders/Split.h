//===- Split.h - Cuts a tensor along one axis -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_SPLIT_H
#define MLIRD_PASSES_LOWERING_BUILDERS_SPLIT_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The `size` positions from `offset` on, which the caller knows to be there.
Tensor sliceAxis(Emitter &b, const Tensor &x, int64_t axis, Dim offset,
                 Dim size);

/// The same for one position, whose dimension is dropped.
Tensor selectAlongAxis(Emitter &b, const Tensor &x, int64_t axis, Dim offset);

/// Consecutive parts with the given sizes, which must cover the axis.
Tensors split(Emitter &b, const Tensor &x, int64_t axis,
              llvm::ArrayRef<Dim> sizes);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SPLIT_H
