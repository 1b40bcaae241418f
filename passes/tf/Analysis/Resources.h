//===- Resources.h - What handles refer to ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_ANALYSIS_RESOURCES_H
#define MLIRD_PASSES_TF_ANALYSIS_RESOURCES_H

#include "passes/tf/IR/SavedModel.h"

#include "llvm/ADT/SparseBitVector.h"

namespace mlird::tf {

/// A variable, or else a stand-in for whatever an untracked handle refers to.
/// Unknown is thereby a member of a set, and meeting a variable cannot hide it.
struct Resource {
  bool isVariable() const { return static_cast<bool>(type); }

  mlir::Location loc;
  /// What messages call a variable: its first exported name, if it has one.
  mlir::StringAttr name;
  mlir::TensorType type;
  /// Null for the variable of a tf.VarHandleOp.
  GlobalTensorOp global;
  /// Why a handle is untracked, as the end of a sentence about it.
  llvm::StringRef problem;
};

/// Indices into a ResourceTable.
using ResourceSet = llvm::SparseBitVector<>;

/// Numbers the resources of a module.
class ResourceTable {
public:
  /// Starts with the global tensors of `module`, in their order.
  explicit ResourceTable(mlir::ModuleOp module);

  /// Records that `handle` comes from no other handle, and returns its
  /// resource. For a function's argument, that is what the outside passes.
  unsigned addSource(mlir::Value handle);

  /// The resource that `addSource` gave for `handle`, if it was called.
  std::optional<unsigned> lookupSource(mlir::Value handle) const;

  const Resource &operator[](unsigned id) const { return resources[id]; }

private:
  unsigned identifyArgument(mlir::BlockArgument argument);
  unsigned identifyVarHandle(mlir::Operation *op);
  unsigned addUntracked(mlir::Location loc, llvm::StringRef problem);

  std::vector<Resource> resources;
  llvm::DenseMap<mlir::Value, unsigned> sources;
  llvm::DenseMap<mlir::Attribute, unsigned> bySymbol;
  llvm::DenseMap<std::pair<llvm::StringRef, llvm::StringRef>, unsigned>
      byContainerAndName;
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_ANALYSIS_RESOURCES_H
