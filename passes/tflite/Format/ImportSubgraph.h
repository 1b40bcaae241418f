//===- ImportSubgraph.h - A subgraph as a function --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_IMPORTSUBGRAPH_H
#define MLIRD_PASSES_TFLITE_FORMAT_IMPORTSUBGRAPH_H

#include "passes/tflite/Format/Schema.h"
#include "passes/tflite/Format/Tensors.h"
#include "passes/tflite/Format/Versions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::tflite::file {

/// What the subgraphs of a model share.
struct ImportedModel {
  mlir::Location file;
  flatbuffers::Verifier &verifier;
  llvm::SmallVector<const schema::Opcode *> opcodes = {};
  llvm::SmallVector<llvm::StringRef> buffers = {};
  /// By subgraph.
  llvm::SmallVector<mlir::func::FuncOp> functions = {};
  Versions versions = {};
};

/// Fills the empty body of `function`. The subgraph's inputs and outputs are
/// known to be among its `tensors`.
mlir::LogicalResult importSubgraph(const schema::Subgraph &subgraph,
                                   llvm::ArrayRef<TensorInfo> tensors,
                                   mlir::func::FuncOp function,
                                   ImportedModel &model);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_IMPORTSUBGRAPH_H
