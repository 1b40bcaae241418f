//===- NodeOrder.cpp - Putting nodes in the order of their data -----------===//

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

} // namespace mlird::onnx::importer
