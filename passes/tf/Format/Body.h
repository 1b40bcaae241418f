//===- Body.h - A graph's nodes as the ops of a function --------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_BODY_H
#define MLIRD_PASSES_TF_FORMAT_BODY_H

#include "passes/tf/Format/Attributes.h"
#include "passes/tf/Format/References.h"
#include "passes/tf/Format/Schedule.h"

#include "mlir/IR/Builders.h"

namespace mlird::tf::importer {

/// Builds plain ops, in an order that keeps the control edges.
class BodyImporter {
public:
  BodyImporter(Graph &graph, Library &library, TensorImporter &tensors,
               FunctionFinder findFunction, mlir::OpBuilder builder)
      : graph(graph), library(library), tensors(tensors),
        findFunction(findFunction), b(builder), outputs(graph.nodes.size()) {}

  /// Gives an argument its value, or a variable's node its handle.
  void bind(unsigned node, mlir::Value value);

  /// Gives the graph's results, whose types are declared as `resultTypes`.
  mlir::FailureOr<llvm::SmallVector<mlir::Value>>
  run(llvm::ArrayRef<int64_t> resultTypes);

private:
  struct Output {
    mlir::Value value;
    /// The value is then a variable's handle. TensorFlow 1 shares the
    /// variable's memory, so each user sees what it holds when the user runs.
    bool isReference = false;
    /// For the list that stands for a TensorArray, the node that made that.
    const Node *array = nullptr;
  };

  const Output &lookup(Edge edge) const {
    return outputs[edge.node][edge.output];
  }
  mlir::Value read(Edge edge, mlir::Location loc);
  void settleType(Edge edge, int64_t type);
  llvm::SmallVector<mlir::Type> getResultTypes(const Node &node);

  mlir::Type getJoinedType(const Join &join);
  void bindJoins(const Construct &construct, mlir::ValueRange values);

  mlir::LogicalResult importSteps(Place place);
  mlir::LogicalResult importBranch(unsigned index);
  mlir::LogicalResult importLoop(unsigned index);
  mlir::LogicalResult importNode(unsigned index);
  mlir::LogicalResult importOp(unsigned index,
                               const std::optional<ResourceTwin> &twin);
  mlir::LogicalResult nameOp(const Node &node, std::string &name,
                             mlir::NamedAttrList &attributes);

  // In Arrays.cpp.
  bool usesArray(const Node &node) const;
  /// A list does not see a write that is only waited for.
  bool waitsForArrayWrite(const Node &node) const;
  mlir::LogicalResult importArrayOp(unsigned index);
  mlir::LogicalResult refuseArrayUse(const Node &node) const;

  Graph &graph;
  Library &library;
  TensorImporter &tensors;
  FunctionFinder findFunction;
  mlir::OpBuilder b;
  Schedule schedule;
  std::vector<llvm::SmallVector<Output, 1>> outputs;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_BODY_H
