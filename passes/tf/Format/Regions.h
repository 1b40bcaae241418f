//===- Regions.h - TensorFlow 1's branches and loops ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_REGIONS_H
#define MLIRD_PASSES_TF_FORMAT_REGIONS_H

#include "passes/tf/Format/Graph.h"

namespace mlird::tf::importer {

/// What a node does in TensorFlow 1's control flow.
enum class Role { None, Switch, Merge, Enter, Exit, NextIteration, LoopCond };
Role getRole(const Node &node);

/// A region of a construct, or else the top of the graph.
struct Place {
  bool operator==(const Place &) const = default;

  /// A loop's sides. Those of a branch are a Switch's: false, then true.
  enum : unsigned { Condition = 0, Body = 1 };

  /// The top is construct 0, which has one side.
  unsigned construct = 0, side = 0;
};

/// A value that a branch gives, or that a loop carries.
struct Join {
  unsigned merge;
  /// The values of a branch's sides, or a loop's first and next value.
  std::array<Edge, 2> values;
};

/// A branch or a loop.
struct Construct {
  bool isLoop = false;
  Place parent;
  unsigned depth = 0;
  std::optional<Edge> condition;
  llvm::SmallVector<Join> joins;
};

struct Regions {
  std::vector<Construct> constructs;
  /// For each node. The Switch and Merge nodes of a branch are outside it. So
  /// are the Enter and Exit nodes of a loop, but its Merge nodes are in its
  /// condition, and its Switch nodes are in its body.
  std::vector<Place> places;
};

/// Finds where each node runs, and makes each Exit take its value from the
/// loop's Merge. `order` has each node after its inputs, but for back edges.
/// Refuses what tf.cond and tf.while_loop would not have built.
std::optional<Regions> findRegions(Graph &graph,
                                   llvm::ArrayRef<unsigned> order);

/// Reports that `node` is in control flow that has no regions.
void refuseControlFlow(const Graph &graph, unsigned node);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_REGIONS_H
