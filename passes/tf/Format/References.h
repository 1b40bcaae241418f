//===- References.h - The ops on reference variables ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_REFERENCES_H
#define MLIRD_PASSES_TF_FORMAT_REFERENCES_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace mlird::tf::importer {

/// The op that does to a resource variable what another does to one of
/// TensorFlow 1's references.
struct ResourceTwin {
  std::string name;
  /// How many of the first inputs are variables.
  unsigned variableCount;
  /// Whether the op's output is its first variable, which the twin omits.
  bool givesVariable;
};

std::optional<ResourceTwin> findResourceTwin(llvm::StringRef op);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_REFERENCES_H
