//===- Scope.h - What names mean at a point in a model ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_SCOPE_H
#define MLIRD_PASSES_ONNX_FORMAT_SCOPE_H

#include "passes/onnx/Format/Schema.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

namespace mlird::onnx::importer {

class Scope;

/// An attribute's value, with the scope that its subgraphs capture from.
struct BoundAttribute {
  const AttributeProto *proto;
  const Scope *scope;
};
using BoundAttributes =
    llvm::SmallMapVector<llvm::StringRef, BoundAttribute, 4>;

/// A node as it is imported: once, or once for each call of its function.
struct NodeInstance {
  NodeInstance(const NodeProto &proto, const Scope &scope, mlir::Location file);

  /// Starts an error with "node 'sum' (ReduceSum): ".
  mlir::InFlightDiagnostic emitError() const;

  const NodeProto &proto;
  /// Inside a function, the caller's name and a slash come first.
  mlir::StringAttr name;
  mlir::Location loc;
};

/// The model's graph, or one call of a function. Subgraphs share their frame.
struct Frame {
  std::optional<int64_t> opset;

  // The rest is empty for the model's graph.
  const FunctionProto *function = nullptr;
  const NodeInstance *call = nullptr;
  const Frame *caller = nullptr;
  BoundAttributes attributes;
};

/// The values of one graph or function body.
class Scope {
public:
  explicit Scope(const Frame &frame, const Scope *parent = nullptr)
      : frame(frame), parent(parent) {}

  const Frame &getFrame() const { return frame; }

  /// Fails if this scope has the name already. A null `value` stands for an
  /// input that a function's caller omitted.
  mlir::LogicalResult define(llvm::StringRef name, mlir::Value value);

  /// Also looks in the graphs around this one.
  std::optional<mlir::Value> lookup(llvm::StringRef name) const;

  /// The attributes of `node`, with references to the function's attributes
  /// replaced by their values, or dropped if they have none.
  std::optional<BoundAttributes> bindAttributes(const NodeInstance &node) const;

private:
  const Frame &frame;
  const Scope *parent;
  llvm::DenseMap<llvm::StringRef, mlir::Value> values;
};

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_SCOPE_H
