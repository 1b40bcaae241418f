//===- FlattenGraphs.cpp - tf_executor graphs to plain code ---------------===//

#include "passes/tf/Transforms/FlattenGraphs.h"

#include "passes/tf/IR/Executor.h"
#include "passes/tf/IR/Ops.h"

using namespace mlir;

namespace mlird::tf {

/// The nodes that the fetch depends on, last first. A graph obeys dominance,
/// so a node's users all come after it, and one sweep backwards finds them.
static SmallVector<Operation *> findLiveNodes(executor::GraphOp graph) {
  Block *body = graph.getBody();
  DenseSet<Operation *> needed = {body->getTerminator()};
  SmallVector<Operation *> live;
  for (Operation &node : llvm::reverse(body->without_terminator())) {
    if (llvm::none_of(node.getUsers(), [&](Operation *user) {
          return needed.contains(body->findAncestorOpInBlock(*user));
        }))
      continue;
    needed.insert(&node);
    live.push_back(&node);
  }
  return live;
}

static void hoistIsland(executor::IslandOp island, executor::GraphOp graph) {
  Block *body = island.getBody();
  island.getOutputs().replaceAllUsesWith(body->getTerminator()->getOperands());
  for (Operation &op : llvm::make_early_inc_range(body->without_terminator()))
    if (!isNamed(&op, "tf.NoOp") || op.getNumResults() != 0)
      op.moveBefore(graph);
}

static LogicalResult flatten(executor::GraphOp graph) {
  SmallVector<Operation *> live = findLiveNodes(graph);
  for (Operation *node : llvm::reverse(live)) {
    if (!isa<executor::IslandOp, executor::ControlTriggerOp>(node))
      return emitError(node->getLoc())
             << "'" << node->getName()
             << "' is TensorFlow 1 control flow, which is not supported; "
                "import the model with upgrade_legacy=True";
    for (Operation *user : node->getResults().back().getUsers())
      if (user->getParentOp() != graph)
        return emitError(user->getLoc())
               << "'" << user->getName()
               << "' takes a control edge, but is not a node of its graph";
  }

  // Edges are SSA values, so the order of the text already keeps them all.
  for (Operation *node : llvm::reverse(live))
    if (auto island = dyn_cast<executor::IslandOp>(node))
      hoistIsland(island, graph);
  Operation *fetch = graph.getBody()->getTerminator();
  graph.replaceAllUsesWith(
      fetch->getOperands().take_front(graph.getNumResults()));
  graph.erase();
  return success();
}

LogicalResult flattenGraphs(Operation *root) {
  bool flattenedAll = true;
  root->walk([&](executor::GraphOp graph) {
    flattenedAll &= succeeded(flatten(graph));
  });
  return success(flattenedAll);
}

} // namespace mlird::tf
