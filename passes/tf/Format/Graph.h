//===- Graph.h - The nodes that some tensors depend on ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_GRAPH_H
#define MLIRD_PASSES_TF_FORMAT_GRAPH_H

#include "passes/tf/Format/Library.h"

#include <deque>

namespace mlird::tf::importer {

/// An output of a node.
struct Edge {
  bool operator==(const Edge &) const = default;

  unsigned node = 0, output = 0;
};

struct Node {
  /// Without a definition, the node is an argument and its op is empty.
  llvm::StringRef getOp() const { return def ? def->op : ""; }
  /// The node's own attribute, or else the default. Null unless of that kind.
  const AttrValue *find(llvm::StringRef name, AttrValue::Kind kind) const;

  const NodeDef *def = nullptr;
  /// Null if the op is unknown. Its outputs are then those that are used, and
  /// their types are Unknown.
  const OpDef *op = nullptr;
  llvm::SmallVector<Edge> inputs;
  /// The nodes that must run before it.
  llvm::SmallVector<unsigned, 2> controls;
  llvm::SmallVector<int64_t, 1> outputTypes;
};

/// Grows from the tensors and nodes that it is asked for. Its first nodes are
/// its arguments. Each failure comes with an error.
class Graph {
public:
  /// Starts a part of the main graph.
  Graph(Library &library, const NodeList &list)
      : library(library), list(list) {}

  /// All that a call of `function` runs.
  static std::optional<Graph> ofFunction(Library &library,
                                         const FunctionDef &function);

  /// Replaces a tensor of the main graph with the next argument.
  mlir::LogicalResult addArgument(llvm::StringRef tensor);
  mlir::LogicalResult addResult(llvm::StringRef tensor);
  /// Adds a node that must run.
  mlir::LogicalResult addTarget(llvm::StringRef node);
  /// Adds all that the results and targets depend on.
  mlir::LogicalResult complete();

  mlir::Location locate(const Node &node) const;
  mlir::InFlightDiagnostic emitError(const Node &node) const {
    return mlir::emitError(locate(node));
  }

  std::deque<Node> nodes;
  llvm::SmallVector<Edge> results;
  llvm::SmallVector<unsigned> targets;

private:
  /// `user` is the name to locate an error by.
  std::optional<unsigned> addNode(llvm::StringRef name, llvm::StringRef user);
  std::optional<Edge> addTensor(llvm::StringRef name, llvm::StringRef user);
  mlir::LogicalResult addOutputs(unsigned index);
  mlir::LogicalResult addInputs(Node &node);
  mlir::InFlightDiagnostic emitError(llvm::StringRef node) const;

  using Port = std::pair<llvm::StringRef, unsigned>;

  Library &library;
  const NodeList &list;
  /// Empty for the main graph.
  llvm::StringRef functionName;
  bool isFunction = false;
  llvm::DenseMap<Port, unsigned> arguments;
  llvm::DenseMap<const NodeDef *, unsigned> indices;
  /// For a node, the position of each output that a function can name.
  llvm::DenseMap<std::pair<unsigned, Port>, unsigned> namedOutputs;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_GRAPH_H
