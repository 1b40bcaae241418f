//===- Views.h - Keeping slices inside their function -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_VIEWS_H
#define MLIRD_PASSES_LOWERING_DRIVER_VIEWS_H

#include "mlir/IR/Operation.h"

namespace mlird::lowering {

/// Copies the slices that `function` returns or passes to a callee, where stock
/// bufferization would take them for contiguous.
///
/// At a function's boundary it copies a view only if a static stride or the
/// offset is off. So x[:, :n] is cast from strided<[4, 1]> to memref<3x?xf32>,
/// and whatever copies or reshapes that reads the wrong elements.
///
///   %0 = tensor.extract_slice ...        %0 = tensor.extract_slice ...
///   return %0 : tensor<3x?xf32>     =>   %1 = linalg.copy ins(%0) ...
///                                        return %1 : tensor<3x?xf32>
void copyEscapingViews(mlir::Operation *function);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_VIEWS_H
