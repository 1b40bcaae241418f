//===- Restore.cpp - Which saved tensor each variable gets ----------------===//

#include "passes/tf/Format/Restore.h"

using namespace mlir;

namespace mlird::tf::importer {

/// Savers make only a few levels of calls and identities.
static constexpr int maxCallDepth = 8, maxTraceSteps = 64;

bool isVariable(const NodeDef &node) {
  return llvm::is_contained({"VarHandleOp", "Variable", "VariableV2"}, node.op);
}

namespace {

/// A graph that is being run, and the node that called it.
struct Frame {
  const Graph &graph;
  const Frame *caller = nullptr;
  const Node *call = nullptr;
};

/// Where a tensor is made.
struct Origin {
  const Frame *frame;
  const Node *node;
  unsigned output;
};

} // namespace

static Origin trace(const Frame *frame, Edge edge) {
  for (int step = 0; step < maxTraceSteps; ++step) {
    const Node &node = frame->graph.nodes[edge.node];
    if (!node.def && frame->call && edge.node < frame->call->inputs.size()) {
      edge = frame->call->inputs[edge.node];
      frame = frame->caller;
    } else if (node.getOp() == "Identity" && node.inputs.size() == 1) {
      edge = node.inputs.front();
    } else {
      break;
    }
  }
  return {frame, &frame->graph.nodes[edge.node], edge.output};
}

/// The string at `index` in a constant, whose last string repeats.
static std::optional<StringRef> getString(Origin origin, size_t index) {
  const AttrValue *value = origin.node->find("value", AttrValue::Tensor);
  if (origin.node->getOp() != "Const" || !value)
    return std::nullopt;
  const std::vector<Field> &strings = value->tensors.front().lists;
  return strings.empty() ? StringRef()
                         : strings[std::min(index, strings.size() - 1)].bytes;
}

static SavedValue findAssigned(const Frame &frame, const Node &node) {
  if (!llvm::is_contained({"Assign", "AssignVariableOp"}, node.getOp()) ||
      node.inputs.size() != 2)
    return {};
  auto [owner, restore, output] = trace(&frame, node.inputs[1]);
  if (restore->getOp() != "RestoreV2" || restore->inputs.size() != 3)
    return {};
  auto key = getString(trace(owner, restore->inputs[1]), output);
  auto slice = getString(trace(owner, restore->inputs[2]), output);
  return key && slice ? SavedValue{*key, *slice} : SavedValue();
}

static const FunctionDef *findCallee(Library &library, const Node &node) {
  const AttrValue *callee = node.find("f", AttrValue::Function);
  return library.findFunction(callee &&
                                      node.getOp().ends_with("PartitionedCall")
                                  ? callee->texts.front()
                                  : node.getOp());
}

static LogicalResult follow(Library &library, const Frame &frame, int depth,
                            SavedValues &values) {
  for (const Node &node : frame.graph.nodes) {
    if (llvm::is_contained({"", "Identity", "ReadVariableOp"}, node.getOp()))
      continue;
    if (const FunctionDef *callee = findCallee(library, node);
        callee && depth < maxCallDepth) {
      std::optional<Graph> body = Graph::ofFunction(library, *callee);
      if (!body ||
          failed(follow(library, {*body, &frame, &node}, depth + 1, values)))
        return failure();
      continue;
    }
    for (auto [position, input] : llvm::enumerate(node.inputs))
      if (const NodeDef *source = trace(&frame, input).node->def;
          source && isVariable(*source))
        values.emplace_back(source, position == 0 ? findAssigned(frame, node)
                                                  : SavedValue());
  }
  return success();
}

std::optional<SavedValues> findSavedValues(Library &library,
                                           const MetaGraph &meta) {
  SavedValues values;
  Graph graph(library, meta.graph);
  if (!meta.restoreOp.empty() &&
      (failed(graph.addTarget(meta.restoreOp)) || failed(graph.complete()) ||
       failed(follow(library, {graph}, /*depth=*/0, values))))
    return std::nullopt;
  return values;
}

} // namespace mlird::tf::importer
