//===- Forest.h - Ensembles of decision trees -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_FOREST_H
#define MLIRD_PASSES_LOWERING_BUILDERS_FOREST_H

#include "passes/lowering/Core/Emitter.h"

#include <vector>

namespace mlird::lowering {

/// Trees as a model gives them. They may share nodes, and nothing is trusted.
struct Forest {
  /// How a branch compares a feature with its threshold.
  enum class Test { LessEqual, Less, GreaterEqual, Greater, Equal, NotEqual };
  enum class Aggregate { Sum, Average, Min, Max };

  struct Branch {
    Test test;
    int64_t feature;
    double threshold;
    /// Whether a NaN passes the test.
    bool passesNaN;
    /// Positions in `nodes`.
    int64_t ifTrue, ifFalse;
  };
  struct Vote {
    int64_t target;
    double weight;
  };
  /// A node with no branch is a leaf. Only the votes of leaves count.
  struct Node {
    std::optional<Branch> branch;
    llvm::SmallVector<Vote, 1> votes;
  };

  std::vector<Node> nodes;
  std::vector<int64_t> roots;
  int64_t targetCount = 0;
  Aggregate aggregate = Aggregate::Sum;
};

/// Aggregates, in the order of the trees, the votes of the leaves that each row
/// of the float matrix `x` reaches. The result has a column for each target,
/// which is 0 where there was no vote. A cycle or a bad index is an error.
Tensor evaluateForest(Emitter &b, const Forest &forest, const Tensor &x);

/// Whether each target is known to get a vote, whatever the input. For a forest
/// that `evaluateForest` has accepted.
std::vector<bool> findCertainTargets(const Forest &forest);

/// A constant of `type`, which is f32 or f64, from its row-major elements.
Tensor floatTable(Emitter &b, llvm::ArrayRef<int64_t> shape,
                  llvm::ArrayRef<double> elements, mlir::Type type);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_FOREST_H
