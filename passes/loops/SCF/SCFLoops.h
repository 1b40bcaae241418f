//===- SCFLoops.h - scf loops over arith integers ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_SCF_SCFLOOPS_H
#define MLIRD_PASSES_LOOPS_SCF_SCFLOOPS_H

#include "passes/loops/Analysis/Semantics.h"
#include "passes/loops/Transforms/LoopBuilder.h"

namespace mlird::loops {

/// For scf.for and scf.while. An index has 64 bits.
const Semantics &getSCFSemantics();

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_SCF_SCFLOOPS_H
