//===- Restore.h - Which saved tensor each variable gets --------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_RESTORE_H
#define MLIRD_PASSES_TF_FORMAT_RESTORE_H

#include "passes/tf/Format/Graph.h"

namespace mlird::tf::importer {

/// Whether the node makes a variable: by handle, or by reference as TensorFlow
/// 1 does.
bool isVariable(const NodeDef &node);

struct SavedValue {
  /// Empty if the restore op does more to the variable than to assign a tensor.
  llvm::StringRef key;
  /// As RestoreV2 takes it. Empty for the whole tensor.
  llvm::StringRef slice;
};

using SavedValues = std::vector<std::pair<const NodeDef *, SavedValue>>;

/// Follows the model's restore op as a session would run it, and gives each
/// variable that it assigns. Names alone do not tell: several variables may
/// have one name, or be slices of one tensor.
std::optional<SavedValues> findSavedValues(Library &library,
                                           const MetaGraph &meta);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_RESTORE_H
