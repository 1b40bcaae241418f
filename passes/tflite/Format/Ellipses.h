//===- Ellipses.h - Ellipses that the runtime would misread -----*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_ELLIPSES_H
#define MLIRD_PASSES_TFLITE_FORMAT_ELLIPSES_H

#include "mlir/IR/Operation.h"

namespace mlird::tflite::file {

/// TFLite's strided_slice takes an ellipsis for at least one dimension. So one
/// that stands for none is dropped, if `op` is such a slice with constant
/// bounds. For x of rank 2, x[1:, ..., :2] -> x[1:, :2]
void dropEmptyEllipsis(mlir::Operation *op);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_ELLIPSES_H
