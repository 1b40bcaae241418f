//===- NodeOrder.h - Which nodes are needed, and in what order --*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_NODEORDER_H
#define MLIRD_PASSES_ONNX_FORMAT_NODEORDER_H

#include "passes/onnx/Format/Schema.h"

namespace mlird::onnx::importer {

struct NodeOrder {
  /// Each node comes after those it reads from, also through its subgraphs.
  /// Nodes that are already in order, as ONNX demands, stay so.
  std::vector<const NodeProto *> nodes;
  /// If there is no such order: nodes that each read from the next, the last
  /// from the first.
  std::vector<const NodeProto *> cycle;
};

NodeOrder orderNodes(llvm::ArrayRef<NodeProto> nodes);

/// Drops the nodes and the initializers of strings that no output depends on,
/// also in subgraphs and functions, so that they need not be supported.
void dropUnused(ModelProto &model);

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_NODEORDER_H
