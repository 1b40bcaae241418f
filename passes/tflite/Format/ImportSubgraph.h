//===- ImportSubgraph.h - A subgraph as a function --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_IMPORTSUBGRAPH_H
#define MLIRD_PASSES_TFLITE_FORMAT_IMPORTSUBGRAPH_H

#include "passes/tflite/Format/Schema.h"
#include "passes/tflite/Format/Tensors.h"
#include "passes/tflite/Format/Versions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <set>

namespace mlird::tflite::file {

/// What the subgraphs of a model share.
struct ImportedModel {
  mlir::Location file;
  llvm::StringRef bytes;
  flatbuffers::Verifier &verifier;
  llvm::SmallVector<const schema::Opcode *> opcodes = {};
  llvm::SmallVector<llvm::StringRef> buffers = {};
  /// By subgraph.
  llvm::SmallVector<mlir::func::FuncOp> functions = {};
  Versions versions = {};
  /// What changes no result, and is left out of the module.
  std::set<std::string> notKept = {};

  /// The bytes that a table says are at `offset` in the file, or else its
  /// `own`. Nothing if they are beyond the file's end.
  std::optional<llvm::StringRef> findBytes(llvm::StringRef own, uint64_t offset,
                                           uint64_t size) const {
    // An offset of 0 or 1 says that there is none.
    if (offset <= 1)
      return own;
    llvm::StringRef found = bytes.substr(offset, size);
    return found.size() == size ? std::optional(found) : std::nullopt;
  }
};

/// Fills the empty body of `function`. The subgraph's inputs and outputs are
/// known to be among its `tensors`.
mlir::LogicalResult importSubgraph(const schema::Subgraph &subgraph,
                                   llvm::ArrayRef<TensorInfo> tensors,
                                   mlir::func::FuncOp function,
                                   ImportedModel &model);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_IMPORTSUBGRAPH_H
