//===- Shrink.h - The edits that mlird reduce tries -------------*- C++ -*-===//

#ifndef MLIRD_WORKER_REDUCE_SHRINK_H
#define MLIRD_WORKER_REDUCE_SHRINK_H

#include "mlird/v1/compile.pb.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlird {

/// Makes the edit, and counts the places for further ones into `report`. Fails
/// with an error if the module no longer verifies. Places past the last are
/// ignored, and an edit may turn out to change nothing.
mlir::LogicalResult shrink(mlir::ModuleOp module, const v1::ShrinkEdit &edit,
                           v1::ShrinkReport &report);

} // namespace mlird

#endif // MLIRD_WORKER_REDUCE_SHRINK_H
