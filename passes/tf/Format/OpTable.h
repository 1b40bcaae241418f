//===- OpTable.h - The outputs and defaults of TensorFlow's ops -*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_OPTABLE_H
#define MLIRD_PASSES_TF_FORMAT_OPTABLE_H

#include "passes/tf/Format/Schema.h"

namespace mlird::tf::importer {

/// The definition of an op, without its inputs. None if the table has no row.
std::optional<OpDef> findInOpTable(llvm::StringRef name);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_OPTABLE_H
