//===- CheckHandles.h - Explains what cannot be lowered ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_CHECKHANDLES_H
#define MLIRD_PASSES_TF_TRANSFORMS_CHECKHANDLES_H

#include "passes/tf/Analysis/Instances.h"
#include "passes/tf/Passes.h"

namespace mlird::tf {

/// Reports every handle in `instances`, and every use of one, that cannot be
/// lowered. After a success, the rewrite has no way to fail.
mlir::LogicalResult checkHandles(mlir::ModuleOp module,
                                 const ResourceTable &resources,
                                 const std::deque<Instance> &instances,
                                 Ambiguous ambiguous);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_CHECKHANDLES_H
