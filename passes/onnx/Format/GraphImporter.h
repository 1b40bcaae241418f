//===- GraphImporter.h - ONNX graphs and nodes to ops -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_GRAPHIMPORTER_H
#define MLIRD_PASSES_ONNX_FORMAT_GRAPHIMPORTER_H

#include "passes/onnx/Format/Scope.h"
#include "passes/onnx/Format/Tensors.h"

#include "mlir/IR/Builders.h"

namespace mlird::onnx::importer {

/// Builds the function `main` from a decoded model. Stops at the first error.
/// Graphs.cpp has the graphs and their signatures, Nodes.cpp the nodes.
class GraphImporter {
public:
  GraphImporter(const ModelProto &model, ExternalFiles files,
                mlir::Location file)
      : model(model), file(file), builder(file.getContext()),
        tensors(file.getContext(), std::move(files)) {}

  mlir::LogicalResult importInto(mlir::ModuleOp module);

private:
  using Values = llvm::SmallVector<mlir::Value>;

  /// Fills `block`, but for its terminator, and gives the graph's outputs.
  std::optional<Values> importGraph(const GraphProto &graph, Scope &scope,
                                    mlir::Block &block);
  mlir::LogicalResult importSubgraph(const NodeInstance &node,
                                     BoundAttribute attribute,
                                     mlir::Region &region);
  mlir::LogicalResult importInitializers(const GraphProto &graph, Scope &scope);
  mlir::LogicalResult applyDeclaredType(const ValueInfoProto &output,
                                        mlir::Value value);
  mlir::Location getLoc(llvm::StringRef name);
  /// Starts an error with, for example, "input 'x': ".
  mlir::InFlightDiagnostic emitValueError(llvm::StringRef role,
                                          llvm::StringRef name);

  mlir::LogicalResult importNodes(llvm::ArrayRef<NodeProto> nodes,
                                  Scope &scope);
  mlir::LogicalResult importNode(const NodeInstance &node, Scope &scope);
  const FunctionProto *findFunction(const NodeProto &node) const;
  /// How many nodes the subgraphs or the function of `node` have at least.
  size_t countInnerNodes(const NodeProto &node, unsigned depth);
  // These three give the node's outputs. An omitted input is a null value.
  std::optional<Values> expandCall(const NodeInstance &node,
                                   const FunctionProto &function,
                                   const Frame &caller, const Values &inputs,
                                   BoundAttributes attributes);
  std::optional<Values> createConstant(const NodeInstance &node,
                                       const BoundAttributes &attributes);
  std::optional<Values> createOp(const NodeInstance &node, const Frame &frame,
                                 Values inputs,
                                 const BoundAttributes &attributes);
  mlir::Attribute convertAttribute(const NodeInstance &node,
                                   llvm::StringRef name,
                                   const AttributeProto &attribute);

  const ModelProto &model;
  mlir::Location file;
  mlir::OpBuilder builder;
  TensorImporter tensors;
  /// By domain, name and overload.
  llvm::DenseMap<std::tuple<llvm::StringRef, llvm::StringRef, llvm::StringRef>,
                 const FunctionProto *>
      functions;
  llvm::DenseMap<const FunctionProto *, size_t> functionSizes;
  unsigned nesting = 0;
  bool isExpandingCall = false;
  size_t expandedNodes = 0;
};

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_GRAPHIMPORTER_H
