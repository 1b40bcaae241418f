//===- EraseHandles.h - Takes handles out of a function ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_ERASEHANDLES_H
#define MLIRD_PASSES_TF_TRANSFORMS_ERASEHANDLES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::tf {

/// Erases every operand, result and argument of handle type in `function`, and
/// gives the function the type of what is left. Handles must only be passed on
/// by now, and callers and callees must get the same treatment.
///
///   %r:2 = "tf.While"(%i, %handle)   becomes   %r = "tf.While"(%i)
void eraseHandles(mlir::func::FuncOp function);

/// Removes the attributes that repeat the signature of `op`, once that has
/// changed. TensorFlow derives them again.
void dropSignatureAttributes(mlir::Operation *op);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_ERASEHANDLES_H
