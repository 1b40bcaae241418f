//===- Plan.h - Chooses the layouts around one linalg op --------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LAYOUTS_PLAN_H
#define MLIRD_PASSES_CODEGEN_LAYOUTS_PLAN_H

#include "passes/codegen/Layouts/Views.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen::layouts {

/// Any plan gives the same values. Only the speed depends on it.
struct Plan {
  /// The loops of the result, as it is to be stored, but for those of one trip.
  Order loops;
  bool isChosen = false;
  /// For the number of an input, the loops whose dimensions it should have
  /// last.
  llvm::SmallDenseMap<unsigned, Order, 2> innermost;
};

/// `extents` has the trips of each loop. The results of `op` must have one
/// indexing map, which lists its parallel loops.
Plan makePlan(const Views &views, mlir::linalg::LinalgOp op,
              llvm::ArrayRef<int64_t> extents);

} // namespace mlird::codegen::layouts

#endif // MLIRD_PASSES_CODEGEN_LAYOUTS_PLAN_H
