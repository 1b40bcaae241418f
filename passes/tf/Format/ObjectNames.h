//===- ObjectNames.h - Python's names for variables -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_OBJECTNAMES_H
#define MLIRD_PASSES_TF_FORMAT_OBJECTNAMES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace mlird::tf::importer {

/// The key of the tensor in which a checkpoint describes the saved object.
inline constexpr llvm::StringLiteral objectGraphKey =
    "_CHECKPOINTABLE_OBJECT_GRAPH";

/// The attribute paths of each checkpoint key, such as "dense.kernel": one for
/// each object that holds the variable, with the most readable first.
using ObjectNames = llvm::StringMap<std::vector<std::string>>;

/// Names are a convenience, so what cannot be read of `graph` gives none.
ObjectNames findObjectNames(llvm::StringRef graph);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_OBJECTNAMES_H
