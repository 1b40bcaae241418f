//===- Graph.cpp - The nodes that some tensors depend on ------------------===//
//
// The main graph names a tensor "node" or "node:1". A function names it
// "argument" or "node:output_name:1". A control input is "^node".
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/Graph.h"

using namespace mlir;

namespace mlird::tf::importer {

const AttrValue *Node::find(StringRef name, AttrValue::Kind kind) const {
  if (!def)
    return nullptr;
  bool hasOwn = !op || def->attributes.contains(name);
  return findAttribute(hasOwn ? def->attributes : op->defaults, name, kind);
}

Location Graph::locate(const Node &node) const {
  return library.getLocations().locate(node.def ? node.def->name : "",
                                       functionName);
}

InFlightDiagnostic Graph::emitError(StringRef node) const {
  return mlir::emitError(library.getLocations().locate(node, functionName));
}

std::optional<Graph> Graph::ofFunction(Library &library,
                                       const FunctionDef &function) {
  if (failed(library.checkDecoded()))
    return std::nullopt;
  Graph graph(library, function.body);
  graph.functionName = function.signature.name;
  graph.isFunction = true;
  for (const ArgDef &input : function.signature.inputs) {
    graph.arguments[{input.name, 0}] = graph.nodes.size();
    graph.nodes.push_back({.outputTypes = {input.type}});
  }
  for (const ArgDef &output : function.signature.outputs) {
    auto result = function.results.find(output.name);
    if (failed(graph.addResult(
            result == function.results.end() ? output.name : result->second)))
      return std::nullopt;
  }
  for (const auto &[name, node] : function.controlResults)
    if (failed(graph.addTarget(node)))
      return std::nullopt;
  if (failed(library.grow(graph.nodes.size())) || failed(graph.complete()))
    return std::nullopt;
  return graph;
}

/// "node:1"  ->  {"node", 1}
static std::pair<StringRef, unsigned> splitIndex(StringRef tensor) {
  auto [name, suffix] = tensor.rsplit(':');
  unsigned index = 0;
  if (suffix.getAsInteger(10, index))
    return {tensor, 0};
  return {name, index};
}

LogicalResult Graph::addArgument(StringRef tensor) {
  if (!arguments.try_emplace(splitIndex(tensor), nodes.size()).second)
    return emitError(tensor)
           << "two inputs of a signature are this one tensor; "
              "leave one of them out";
  nodes.push_back({.outputTypes = {Unknown}});
  return success();
}

LogicalResult Graph::addResult(StringRef tensor) {
  std::optional<Edge> edge = addTensor(tensor, tensor);
  if (edge)
    results.push_back(*edge);
  return success(edge.has_value());
}

LogicalResult Graph::addTarget(StringRef node) {
  std::optional<unsigned> index = addNode(splitIndex(node).first, node);
  if (index)
    targets.push_back(*index);
  return success(index.has_value());
}

std::optional<unsigned> Graph::addNode(StringRef name, StringRef user) {
  const NodeDef *def = list.find(name);
  // There is nothing to wait for in an argument.
  if (auto argument = arguments.find({name, 0});
      argument != arguments.end() &&
      (!def || def->op.starts_with("Placeholder")))
    return argument->second;
  if (!def) {
    emitError(user) << "the graph is damaged: it has no node '" << name << "'";
    return std::nullopt;
  }
  auto [entry, isNew] = indices.try_emplace(def, nodes.size());
  unsigned index = entry->second;
  if (isNew) {
    nodes.push_back({.def = def, .op = library.findOp(def->op)});
    if (failed(library.checkDecoded()) ||
        failed(library.grow(1 + def->inputs.size())) ||
        failed(addOutputs(index)))
      return std::nullopt;
  }
  return index;
}

LogicalResult Graph::addOutputs(unsigned index) {
  Node &node = nodes[index];
  if (!node.op)
    return success();
  for (const ArgDef &output : node.op->outputs) {
    auto lacks = [&](StringRef attribute) -> LogicalResult {
      return emitError(node) << "the graph is damaged: " << node.getOp()
                             << " lacks the attribute '" << attribute << "'";
    };
    ArrayRef<int64_t> types = output.type;
    if (!output.typeListAttribute.empty()) {
      const AttrValue *all =
          node.find(output.typeListAttribute, AttrValue::Type);
      types = all ? ArrayRef(all->numbers) : ArrayRef<int64_t>();
    } else if (!output.typeAttribute.empty()) {
      const AttrValue *one = node.find(output.typeAttribute, AttrValue::Type);
      if (!one)
        return lacks(output.typeAttribute);
      types = ArrayRef(one->numbers).take_front();
    }
    uint64_t count = types.size();
    if (!output.countAttribute.empty() && count == 1) {
      const AttrValue *number =
          node.find(output.countAttribute, AttrValue::Integer);
      if (!number)
        return lacks(output.countAttribute);
      count = number->numbers.front();
    }
    if (failed(library.grow(std::max<uint64_t>(count, 1))))
      return failure();
    for (unsigned i = 0; i < count; ++i) {
      if (isFunction)
        namedOutputs[{index, {output.name, i}}] = node.outputTypes.size();
      node.outputTypes.push_back(types[i % types.size()]);
    }
  }
  return success();
}

std::optional<Edge> Graph::addTensor(StringRef name, StringRef user) {
  Port port = splitIndex(name);
  if (auto argument = arguments.find(port); argument != arguments.end())
    return Edge{argument->second};
  auto [nodeName, outputName] =
      isFunction ? port.first.split(':') : std::pair(port.first, StringRef());
  std::optional<unsigned> index = addNode(nodeName, user);
  if (!index)
    return std::nullopt;

  Node &node = nodes[*index];
  size_t count = node.outputTypes.size();
  unsigned output = port.second;
  if (isFunction)
    output = namedOutputs.try_emplace({*index, {outputName, output}}, count)
                 .first->second;
  if (output >= count && (node.op || !node.def)) {
    emitError(user) << "the graph is damaged: it has no tensor '" << name
                    << "'";
    return std::nullopt;
  }
  if (output >= count) {
    if (failed(library.grow(output - count + 1)))
      return std::nullopt;
    node.outputTypes.resize(output + 1, Unknown);
  }
  return Edge{*index, output};
}

LogicalResult Graph::addInputs(Node &node) {
  for (StringRef input : node.def->inputs) {
    if (input.consume_front("^")) {
      std::optional<unsigned> control = addNode(input, node.def->name);
      if (!control)
        return failure();
      node.controls.push_back(*control);
    } else if (std::optional<Edge> edge = addTensor(input, node.def->name)) {
      node.inputs.push_back(*edge);
    } else {
      return failure();
    }
  }
  return success();
}

LogicalResult Graph::complete() {
  // Each node may add others.
  for (size_t next = 0; next < nodes.size(); ++next)
    if (nodes[next].def && failed(addInputs(nodes[next])))
      return failure();
  return success();
}

} // namespace mlird::tf::importer
