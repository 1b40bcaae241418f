//===- SortedTable.h - The LevelDB table in variables.index -----*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_SORTEDTABLE_H
#define MLIRD_PASSES_TF_FORMAT_SORTEDTABLE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace mlird::tf::importer {

using SortedTable = std::map<std::string, llvm::StringRef, std::less<>>;

/// The values point into `file`. An error's text continues "the file ...".
llvm::Expected<SortedTable> readSortedTable(llvm::StringRef file);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_SORTEDTABLE_H
