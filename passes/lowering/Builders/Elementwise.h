//===- Elementwise.h - Broadcasting and scalar maps -------------*- C++ -*-===//
//
// Shapes broadcast as in numpy. A dynamic size may turn out to be 1, so an
// operand is read through an affine map only where its size is known to be 1
// or the result's, and through computed positions otherwise.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_ELEMENTWISE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_ELEMENTWISE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

Shape broadcastShapes(Emitter &b, llvm::ArrayRef<Dim> x, llvm::ArrayRef<Dim> y);

/// Broadcasts `operands` together and applies `body` to their elements.
Tensor elementwise(Emitter &b, llvm::ArrayRef<Tensor> operands,
                   llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> body);

/// Repeats `x` to exactly `shape`.
Tensor broadcastTo(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> shape);

/// Converts each element, as `convert` does for a scalar.
Tensor convert(Emitter &b, const Tensor &x, mlir::Type elementType);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_ELEMENTWISE_H
