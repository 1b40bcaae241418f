//===- Updates.h - Writing into a tensor, step by step ----------*- C++ -*-===//
//
// For what a linalg.generic cannot say: writes to computed positions, and steps
// that depend on the ones before.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_UPDATES_H
#define MLIRD_PASSES_LOWERING_BUILDERS_UPDATES_H

#include "passes/lowering/Builders/Shapes.h"

namespace mlird::lowering {

/// `x` with one element replaced. The position must be in bounds when the
/// program gets there.
Tensor insert(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> position,
              Scalar value);

/// Visits the positions of `shape` in row-major order, in `scf.for` loops.
/// `step` gives the next state, in the same shapes, and may use `extract` on
/// `captures`. A few steps over known tensors are run at compile time.
Tensors iterate(Emitter &b, llvm::ArrayRef<Dim> shape,
                llvm::ArrayRef<Tensor> initial, llvm::ArrayRef<Tensor> captures,
                llvm::function_ref<Tensors(llvm::ArrayRef<Dim> position,
                                           llvm::ArrayRef<Tensor> state)>
                    step);

/// `x` with `part` in the place that `slice` would read for the same `spans`.
Tensor updateSlice(Emitter &b, const Tensor &x, const Tensor &part,
                   llvm::ArrayRef<Span> spans);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_UPDATES_H
