//===- Schedule.cpp - The order in which a graph's nodes run --------------===//

#include "passes/tf/Format/Schedule.h"

using namespace mlir;

namespace mlird::tf::importer {

using Dependencies = std::vector<SmallVector<unsigned, 4>>;

/// Appends all that `roots` depend on to `order`, each item after what it
/// needs. Gives an item of a cycle, if there is one.
static std::optional<unsigned> sortItems(const Dependencies &needs,
                                         ArrayRef<unsigned> roots,
                                         std::vector<unsigned> &order) {
  enum State : char { New, Open, Done };
  std::vector<State> states(needs.size());
  // Each open item, with the dependencies that are left to visit.
  std::vector<std::pair<unsigned, ArrayRef<unsigned>>> stack = {{0, roots}};
  while (stack.size() > 1 || !stack.back().second.empty()) {
    auto &[item, left] = stack.back();
    if (left.empty()) {
      states[item] = Done;
      order.push_back(item);
      stack.pop_back();
      continue;
    }
    unsigned next = left.consume_front();
    if (states[next] == Open)
      return next;
    if (states[next] == New) {
      states[next] = Open;
      stack.emplace_back(next, needs[next]);
    }
  }
  return std::nullopt;
}

/// Leaves out the back edges of loops.
static Dependencies findDependencies(const Graph &graph) {
  Dependencies needs;
  for (const Node &node : graph.nodes) {
    SmallVector<unsigned, 4> &own = needs.emplace_back();
    for (Edge input : node.inputs)
      if (getRole(node) != Role::Merge ||
          getRole(graph.nodes[input.node]) != Role::NextIteration)
        own.push_back(input.node);
    own.append(node.controls);
  }
  return needs;
}

/// Turns each edge into one between the nodes or constructs that hold its ends
/// in one region. Constructs are numbered after the nodes.
static Dependencies liftDependencies(const Dependencies &needs,
                                     const Regions &regions) {
  size_t nodeCount = needs.size();
  Dependencies lifted(nodeCount + regions.constructs.size());
  auto getPlace = [&](unsigned item) {
    return item < nodeCount ? regions.places[item]
                            : regions.constructs[item - nodeCount].parent;
  };
  auto add = [&](unsigned user, unsigned source) {
    while (getPlace(user).construct != getPlace(source).construct) {
      unsigned x = getPlace(user).construct, y = getPlace(source).construct;
      if (regions.constructs[x].depth > regions.constructs[y].depth)
        user = nodeCount + x;
      else
        source = nodeCount + y;
    }
    if (getPlace(user) == getPlace(source))
      lifted[user].push_back(source);
  };
  for (auto [user, sources] : llvm::enumerate(needs))
    for (unsigned source : sources)
      add(user, source);
  // A branch may have no node of its own, with a Merge right after a Switch.
  for (auto [index, construct] : llvm::enumerate(regions.constructs)) {
    if (construct.isLoop)
      continue;
    for (const Join &join : construct.joins) {
      add(join.merge, nodeCount + index);
      for (Edge source : {join.values[0], join.values[1], *construct.condition})
        if (regions.places[source.node].construct != index)
          add(nodeCount + index, source.node);
    }
  }
  return lifted;
}

std::optional<Schedule> makeSchedule(Graph &graph) {
  size_t nodeCount = graph.nodes.size();
  auto roots = llvm::to_vector(llvm::seq<unsigned>(nodeCount));
  llvm::sort(roots, [&](unsigned one, unsigned other) {
    return std::pair(graph.nodes[one].def, one) <
           std::pair(graph.nodes[other].def, other);
  });
  Dependencies needs = findDependencies(graph);
  std::vector<unsigned> order;
  if (std::optional<unsigned> cycle = sortItems(needs, roots, order)) {
    graph.emitError(graph.nodes[*cycle])
        << "the graph is damaged: this node depends on itself";
    return std::nullopt;
  }
  std::optional<Regions> regions = findRegions(graph, order);
  if (!regions)
    return std::nullopt;

  order.clear();
  if (std::optional<unsigned> cycle =
          sortItems(liftDependencies(needs, *regions), roots, order)) {
    refuseControlFlow(
        graph, *cycle < nodeCount
                   ? *cycle
                   : regions->constructs[*cycle - nodeCount].joins[0].merge);
    return std::nullopt;
  }
  Schedule schedule = {std::move(regions->constructs)};
  schedule.steps.resize(schedule.constructs.size());
  for (unsigned item : order) {
    Step step = {item >= nodeCount, item};
    if (step.isConstruct)
      step.index -= nodeCount;
    Place place = step.isConstruct ? schedule.constructs[step.index].parent
                                   : regions->places[item];
    schedule.steps[place.construct][place.side].push_back(step);
  }
  return schedule;
}

} // namespace mlird::tf::importer
