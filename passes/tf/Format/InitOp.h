//===- InitOp.h - The needed part of the init op ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_INITOP_H
#define MLIRD_PASSES_TF_FORMAT_INITOP_H

#include "passes/tf/Format/Variables.h"

namespace mlird::tf::importer {

/// The init op sets up all of a model's tables and local variables. This gives
/// the nodes of it that have to do with the state which `signatures` use.
std::optional<Graph> findNeededInitializers(const MetaGraph &meta,
                                            Library &library,
                                            const Variables &variables,
                                            llvm::ArrayRef<Graph> signatures);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_INITOP_H
