//===- Lowerings.h - The parts of plain-lower-buffers -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_LOWERINGS_H
#define MLIRD_PASSES_PLAIN_LOWERINGS_H

#include "passes/plain/Builder.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

/// Each builds where `b` is, which is before the op.
namespace mlird::plain {

/// What stands for an op's results, with a handle for each tensor.
using Results = llvm::SmallVector<mlir::Value, 1>;

Results lowerLinalgOp(Builder &b, mlir::linalg::LinalgOp op);

/// These give nothing for an op that is not theirs, or that is to stay.
std::optional<Results> lowerTensorOp(Builder &b, mlir::Operation *op);
std::optional<Results> lowerVectorOp(Builder &b, mlir::Operation *op);

/// Moves the ops of `body` to where `b` is, and gives what it yields.
Results inlineBody(Builder &b, mlir::Block &body, mlir::ValueRange arguments);

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_LOWERINGS_H
