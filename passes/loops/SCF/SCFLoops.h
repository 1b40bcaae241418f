//===- SCFLoops.h - scf loops over arith integers ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_SCF_SCFLOOPS_H
#define MLIRD_PASSES_LOOPS_SCF_SCFLOOPS_H

#include "passes/loops/Analysis/Semantics.h"
#include "passes/loops/Transforms/LoopBuilder.h"

namespace mlird::loops {

/// For scf.for and scf.while. An index has 64 bits.
const Semantics &getSCFSemantics();

/// Builds scf.for loops over an index. Needs arith and scf to be loaded.
std::unique_ptr<LoopBuilder> createSCFBuilder();

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_SCF_SCFLOOPS_H
