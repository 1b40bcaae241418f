//===- Regions.cpp - TensorFlow 1's branches and loops --------------------===//
//
// A node runs only if all its inputs arrive, so it is in the innermost region
// of any of them. Each Switch starts a branch of its own, and two branches on
// one predicate become one when a node takes values from both.
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/Regions.h"

#include "passes/tf/Format/Limits.h"

using namespace mlir;

namespace mlird::tf::importer {

Role getRole(const Node &node) {
  return llvm::StringSwitch<Role>(node.getOp())
      .Cases({"Switch", "RefSwitch"}, Role::Switch)
      .Case("Merge", Role::Merge)
      .Cases({"Enter", "RefEnter"}, Role::Enter)
      .Case("Exit", Role::Exit)
      .Case("NextIteration", Role::NextIteration)
      .Case("LoopCond", Role::LoopCond)
      .Default(Role::None);
}

void refuseControlFlow(const Graph &graph, unsigned node) {
  graph.emitError(graph.nodes[node])
      << "this " << graph.nodes[node].getOp()
      << " is part of TensorFlow 1 control flow that is not a plain tf.cond "
         "or tf.while_loop; call tf.compat.v1.enable_control_flow_v2() "
         "before you build the graph, and export it again";
}

/// Such an Enter gives every trip the same value, as a region's capture does.
static bool isCapture(const Node &node) {
  const AttrValue *flag = node.find("is_constant", AttrValue::Bool);
  return getRole(node) == Role::Enter && flag && flag->numbers.front();
}

namespace {

/// Each function that places a node says whether it could.
class RegionFinder {
public:
  explicit RegionFinder(Graph &graph)
      : graph(graph), opened(graph.nodes.size()), sources(graph.nodes.size()) {
    regions.constructs.emplace_back();
    regions.places.resize(graph.nodes.size());
    leaders.push_back(0);
  }

  std::optional<Regions> run(ArrayRef<unsigned> order) {
    auto refuse = [&](unsigned index) {
      refuseControlFlow(graph, index);
      return std::nullopt;
    };
    for (unsigned index : order)
      if (!placeNode(index))
        return refuse(index);
    for (Construct &construct : regions.constructs)
      construct.parent = settle(construct.parent);
    for (Place &place : regions.places)
      place = settle(place);
    for (auto [construct, join] : joins) {
      construct = findLeader(construct);
      if (!isComplete(construct, join))
        return refuse(join.merge);
      regions.constructs[construct].joins.push_back(join);
    }
    for (Edge result : graph.results)
      if (locate(result) != Place())
        return refuse(result.node);
    for (unsigned target : graph.targets)
      if (regions.places[target] != Place())
        return refuse(target);
    for (Node &node : graph.nodes)
      if (getRole(node) == Role::Exit)
        node.inputs.front() = graph.nodes[node.inputs.front().node].inputs[0];
    return std::move(regions);
  }

private:
  unsigned findLeader(unsigned construct) {
    while (leaders[construct] != construct)
      construct = leaders[construct] = leaders[leaders[construct]];
    return construct;
  }
  Place settle(Place place) {
    return {findLeader(place.construct), place.side};
  }
  Construct &get(Place place) {
    return regions.constructs[findLeader(place.construct)];
  }
  Role getRoleOf(Edge edge) const { return getRole(graph.nodes[edge.node]); }

  /// Gives 0 past the limit on nesting.
  unsigned open(Place parent, bool isLoop) {
    unsigned depth = get(parent).depth + 1;
    if (depth > maxNesting)
      return 0;
    regions.constructs.push_back({isLoop, parent, depth});
    leaders.push_back(leaders.size());
    return leaders.back();
  }

  /// The tensor that `edge` is a copy of.
  Edge getSource(Edge edge) const { return sources[edge.node].value_or(edge); }

  /// Makes one construct of two, if they run under the same conditions.
  bool unify(Place one, Place other) {
    if (findLeader(one.construct) == findLeader(other.construct))
      return true;
    Construct &x = get(one), &y = get(other);
    if (x.depth != y.depth || x.isLoop || y.isLoop ||
        getSource(*x.condition) != getSource(*y.condition) ||
        x.parent.side != y.parent.side || !unify(x.parent, y.parent))
      return false;
    leaders[findLeader(one.construct)] = findLeader(other.construct);
    return true;
  }

  /// Moves `place` inwards to `other`. Fails unless one holds the other.
  bool narrow(Place &place, Place other) {
    if (get(other).depth > get(place).depth)
      std::swap(place, other);
    Place outer = place;
    while (get(outer).depth > get(other).depth)
      outer = get(outer).parent;
    return outer.side == other.side && unify(outer, other);
  }

  /// None for the outputs that only a loop's own nodes may take.
  std::optional<Place> locate(Edge edge) {
    Role role = getRoleOf(edge);
    if (role == Role::Switch && opened[edge.node])
      return settle({opened[edge.node], edge.output});
    if ((role == Role::Switch && edge.output != Place::Body) ||
        (role == Role::Enter && opened[edge.node]) ||
        (role == Role::Merge && edge.output != 0) ||
        role == Role::NextIteration)
      return std::nullopt;
    return settle(regions.places[edge.node]);
  }

  bool narrowToControls(Place &place, const Node &node) {
    for (unsigned control : node.controls) {
      Role role = getRole(graph.nodes[control]);
      // A loop's Switch also fires in the trip that leaves it.
      if (role == Role::NextIteration || role == Role::Enter ||
          (role == Role::Switch && !opened[control]) ||
          !narrow(place, regions.places[control]))
        return false;
    }
    return true;
  }

  /// For a node that leaves a region, or enters one that is not its inputs'.
  bool placeAt(unsigned index, Place place) {
    regions.places[index] = place;
    unsigned depth = get(place).depth;
    return narrowToControls(place, graph.nodes[index]) &&
           get(place).depth == depth;
  }

  bool placeAfterInputs(unsigned index) {
    const Node &node = graph.nodes[index];
    Place &place = regions.places[index];
    for (Edge input : node.inputs)
      if (std::optional<Place> from = locate(input);
          !from || !narrow(place, *from))
        return false;
    // With nothing but captures, it would run in each trip and once more.
    auto captures = [&](Edge edge) {
      return isCapture(graph.nodes[edge.node]);
    };
    if (getRole(node) != Role::Enter && node.controls.empty() &&
        !node.inputs.empty() && llvm::all_of(node.inputs, captures))
      return false;
    return narrowToControls(place, node);
  }

  bool placeSwitch(unsigned index) {
    const Node &node = graph.nodes[index];
    Edge data = node.inputs[0], predicate = node.inputs[1];
    if (getRoleOf(predicate) == Role::LoopCond) {
      Place condition = settle(regions.places[predicate.node]);
      return getRoleOf(data) == Role::Merge && opened[data.node] &&
             locate(data) == condition &&
             placeAt(index, {condition.construct, Place::Body});
    }
    if (!placeAfterInputs(index))
      return false;
    opened[index] = open(regions.places[index], /*isLoop=*/false);
    regions.constructs[opened[index]].condition = predicate;
    return opened[index];
  }

  bool placeMerge(unsigned index) {
    const Node &node = graph.nodes[index];
    Join join = {index, {node.inputs[0], node.inputs[1]}};
    if (getRoleOf(join.values[1]) == Role::NextIteration) {
      unsigned loop = opened[index] = opened[join.values[0].node];
      joins.emplace_back(loop, join);
      return getRoleOf(join.values[0]) == Role::Enter && loop &&
             placeAt(index, {loop, Place::Condition});
    }
    std::optional<Place> one = locate(join.values[0]);
    std::optional<Place> other = locate(join.values[1]);
    if (!one || !other || one->side == other->side || get(*one).isLoop ||
        !unify(*one, *other))
      return false;
    if (one->side == 1)
      std::swap(join.values[0], join.values[1]);
    joins.emplace_back(one->construct, join);
    return placeAt(index, get(*one).parent);
  }

  bool placeEnter(unsigned index) {
    const Node &node = graph.nodes[index];
    if (!placeAfterInputs(index))
      return false;
    if (isCapture(node))
      return true;
    Place place = regions.places[index];
    unsigned &loop = frames[node.def->getText("frame_name")];
    if (!loop)
      loop = open(place, /*isLoop=*/true);
    opened[index] = loop;
    Place parent = regions.constructs[loop].parent;
    return loop && place.side == parent.side && unify(place, parent);
  }

  bool placeLoopCondition(unsigned index) {
    if (!placeAfterInputs(index))
      return false;
    Place place = regions.places[index];
    return get(place).isLoop && place.side == Place::Condition &&
           !std::exchange(get(place).condition, Edge{index});
  }

  bool placeNode(unsigned index) {
    const Node &node = graph.nodes[index];
    Role role = getRole(node);
    size_t ports = role == Role::Switch || role == Role::Merge ? 2 : 1;
    if (role != Role::None &&
        (node.inputs.size() != ports || node.outputTypes.size() != ports))
      return false;
    if (node.getOp() == "Identity" && node.inputs.size() == 1)
      sources[index] = getSource(node.inputs.front());
    switch (role) {
    case Role::Switch:
      return placeSwitch(index);
    case Role::Merge:
      return placeMerge(index);
    case Role::Enter:
      return placeEnter(index);
    case Role::LoopCond:
      return placeLoopCondition(index);
    case Role::Exit: {
      Edge input = node.inputs.front();
      return getRoleOf(input) == Role::Switch && !opened[input.node] &&
             input.output == 0 &&
             placeAt(index, get(regions.places[input.node]).parent);
    }
    default:
      return placeAfterInputs(index);
    }
  }

  bool isComplete(unsigned construct, const Join &join) const {
    const Construct &owner = regions.constructs[construct];
    return !owner.isLoop ||
           (owner.condition && regions.places[join.values[1].node] ==
                                   Place{construct, Place::Body});
  }

  Graph &graph;
  Regions regions;
  /// For each construct, one that it was unified with, or itself.
  std::vector<unsigned> leaders;
  /// For the Switch of a branch, and the Enter and Merge of a value that a loop
  /// carries: that construct. Otherwise 0.
  std::vector<unsigned> opened;
  std::vector<std::optional<Edge>> sources;
  DenseMap<StringRef, unsigned> frames;
  std::vector<std::pair<unsigned, Join>> joins;
};

} // namespace

std::optional<Regions> findRegions(Graph &graph, ArrayRef<unsigned> order) {
  return RegionFinder(graph).run(order);
}

} // namespace mlird::tf::importer
