//===- Variables.h - Variables as global tensors ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_VARIABLES_H
#define MLIRD_PASSES_TF_FORMAT_VARIABLES_H

#include "passes/tf/Format/Checkpoint.h"
#include "passes/tf/Format/ObjectNames.h"
#include "passes/tf/Format/Restore.h"
#include "passes/tf/Format/Symbols.h"
#include "passes/tf/IR/SavedModel.h"

namespace mlird::tf::importer {

/// Makes one global tensor for each variable that it is asked for. It opens the
/// checkpoint only if one of them has a saved value.
class Variables {
public:
  /// What tells one variable from another: a container and a name.
  using Identity = std::pair<llvm::StringRef, llvm::StringRef>;

  Variables(const MetaGraph &meta, const Folder &folder, Library &library,
            TensorImporter &tensors, Symbols &symbols)
      : meta(meta), folder(folder), library(library), tensors(tensors),
        symbols(symbols) {}

  /// Also for a node that makes another resource, such as a table.
  Identity identify(const NodeDef &node) const;

  /// Adds the variable of a node of the main graph, unless it is there.
  mlir::LogicalResult add(const Node &node, mlir::OpBuilder &builder);

  /// Verifies the checkpoint's other tensors, once all variables are added.
  mlir::LogicalResult finish();

  /// Null if it was not added.
  GlobalTensorOp lookup(const NodeDef &node) const {
    return globals.lookup(identify(node));
  }

private:
  mlir::LogicalResult followRestoreOp();
  mlir::LogicalResult openCheckpoint();
  mlir::FailureOr<mlir::ElementsAttr> readValue(const NodeDef &node,
                                                mlir::Location loc);

  const MetaGraph &meta;
  const Folder &folder;
  Library &library;
  TensorImporter &tensors;
  Symbols &symbols;
  std::optional<llvm::DenseMap<Identity, SavedValue>> savedValues;
  std::optional<Checkpoint> checkpoint;
  ObjectNames objectNames;
  llvm::DenseMap<Identity, GlobalTensorOp> globals;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_VARIABLES_H
