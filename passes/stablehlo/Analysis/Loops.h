//===- Loops.h - StableHLO for the loop analysis ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_ANALYSIS_LOOPS_H
#define MLIRD_PASSES_STABLEHLO_ANALYSIS_LOOPS_H

#include "passes/loops/Analysis/Semantics.h"

namespace mlird::stablehlo {

/// `stablehlo.while`, scalar integer ops, channels, send and recv. To count:
///
///   loops::Program program(module, getLoopSemantics());
///   loops::analyzeLoop(*getLoopSemantics().matchLoop(op), program).trips
const loops::Semantics &getLoopSemantics();

/// The id of the channel that `op` names, or 0.
int64_t getChannelId(mlir::Operation *op);

/// Does nothing to an op that names no channel.
void setChannelId(mlir::Operation *op, int64_t id);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_ANALYSIS_LOOPS_H
