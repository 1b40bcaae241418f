//===- NodeOrder.cpp - Which nodes are needed, and in what order ----------===//

#include "passes/onnx/Format/NodeOrder.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace mlird::onnx::importer {

static void collectReads(const NodeProto &node, std::vector<StringRef> &names);

/// Adds the names that `graph` takes from the graphs around it.
static void collectCaptures(const GraphProto &graph,
                            std::vector<StringRef> &names) {
  DenseSet<StringRef> defined;
  std::vector<StringRef> reads;
  for (const ValueInfoProto &input : graph.inputs)
    defined.insert(input.name);
  for (const TensorProto &tensor : graph.initializers)
    defined.insert(tensor.name);
  for (const SparseTensorProto &tensor : graph.sparseInitializers)
    defined.insert(tensor.values.name);
  for (const NodeProto &node : graph.nodes) {
    defined.insert_range(node.outputs);
    collectReads(node, reads);
  }
  for (const ValueInfoProto &output : graph.outputs)
    reads.push_back(output.name);
  for (StringRef name : reads)
    if (defined.insert(name).second)
      names.push_back(name);
}

static void collectReads(const NodeProto &node, std::vector<StringRef> &names) {
  append_range(names, node.inputs);
  for (const AttributeProto &attribute : node.attributes)
    for (const GraphProto &graph : attribute.graphs)
      collectCaptures(graph, names);
}

NodeOrder orderNodes(ArrayRef<NodeProto> nodes) {
  DenseMap<StringRef, size_t> producers(nodes.size());
  for (auto [index, node] : enumerate(nodes))
    for (StringRef name : node.outputs)
      if (!name.empty())
        producers.try_emplace(name, index);

  // A depth-first search with its own stack, as chains can be very long.
  enum class State { New, OnPath, Placed };
  struct Step {
    size_t node;
    std::vector<StringRef> unvisitedReads;
  };
  std::vector<State> states(nodes.size(), State::New);
  std::vector<Step> path;
  auto enter = [&](size_t index) {
    states[index] = State::OnPath;
    collectReads(nodes[index], path.emplace_back(Step{index}).unvisitedReads);
  };

  NodeOrder order;
  for (size_t root = 0; root < nodes.size(); ++root) {
    if (states[root] == State::New)
      enter(root);
    while (!path.empty()) {
      Step &step = path.back();
      if (step.unvisitedReads.empty()) {
        states[step.node] = State::Placed;
        order.nodes.push_back(&nodes[step.node]);
        path.pop_back();
        continue;
      }
      auto producer = producers.find(step.unvisitedReads.back());
      step.unvisitedReads.pop_back();
      if (producer == producers.end())
        continue;
      size_t next = producer->second;
      if (states[next] == State::New) {
        enter(next);
      } else if (states[next] == State::OnPath) {
        for (const Step &earlier : path)
          if (earlier.node == next || !order.cycle.empty())
            order.cycle.push_back(&nodes[earlier.node]);
        return order;
      }
    }
  }
  return order;
}

static void dropUnused(GraphProto &graph);

/// Keeps the nodes that the names in `pending` need, and gives all names that
/// are needed.
static DenseSet<StringRef> keepNeeded(std::vector<NodeProto> &nodes,
                                      std::vector<StringRef> pending) {
  DenseMap<StringRef, NodeProto *> producers;
  for (NodeProto &node : nodes)
    for (StringRef name : node.outputs)
      producers.try_emplace(name, &node);
  DenseSet<StringRef> needed;
  DenseSet<NodeProto *> visited;
  while (!pending.empty()) {
    StringRef name = pending.back();
    pending.pop_back();
    if (name.empty())
      continue;
    needed.insert(name);
    NodeProto *node = producers.lookup(name);
    if (!node || !visited.insert(node).second)
      continue;
    for (AttributeProto &attribute : node->attributes)
      for (GraphProto &graph : attribute.graphs)
        dropUnused(graph);
    collectReads(*node, pending);
  }
  erase_if(nodes, [&](const NodeProto &node) {
    return none_of(node.outputs,
                   [&](StringRef name) { return needed.contains(name); });
  });
  return needed;
}

static void dropUnused(GraphProto &graph) {
  std::vector<StringRef> outputs;
  for (const ValueInfoProto &output : graph.outputs)
    outputs.push_back(output.name);
  DenseSet<StringRef> needed = keepNeeded(graph.nodes, std::move(outputs));
  DenseSet<StringRef> dropped;
  auto drop = [&](const TensorProto &tensor) {
    constexpr int64_t onnxString = 8;
    if (tensor.dataType == onnxString && !needed.contains(tensor.name))
      dropped.insert(tensor.name);
    return dropped.contains(tensor.name);
  };
  erase_if(graph.initializers, drop);
  erase_if(graph.sparseInitializers, [&](const SparseTensorProto &tensor) {
    return drop(tensor.values);
  });
  // Without its initializer, such an input would be one that a caller gives.
  erase_if(graph.inputs, [&](const ValueInfoProto &input) {
    return dropped.contains(input.name);
  });
}

void dropUnused(ModelProto &model) {
  if (model.graph)
    dropUnused(*model.graph);
  for (FunctionProto &function : model.functions) {
    std::vector<StringRef> roots = function.outputs;
    for (const AttributeProto &attribute : function.defaults)
      for (const GraphProto &graph : attribute.graphs)
        collectCaptures(graph, roots);
    keepNeeded(function.nodes, std::move(roots));
  }
}

} // namespace mlird::onnx::importer
