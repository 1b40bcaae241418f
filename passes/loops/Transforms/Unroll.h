//===- Unroll.h - Unrolls the loops of any dialect --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_TRANSFORMS_UNROLL_H
#define MLIRD_PASSES_LOOPS_TRANSFORMS_UNROLL_H

#include "passes/loops/Analysis/TripCount.h"
#include "passes/loops/Transforms/Copier.h"

namespace mlird::loops {

/// The options of the passes; docs/guides/loops.md describes them.
struct UnrollOptions {
  static constexpr int64_t inFull = -1;

  int64_t factor = inFull;
  bool force = false;
  bool wrapInTrivialLoop = false;
  bool prepare = true;
  uint64_t maxTrips = 64;
  uint64_t maxBodyOps = 800;
  uint64_t maxTotalOps = 10'000;

  /// From the options that TableGen makes of UnrollPass.td.
  template <typename PassOptions>
  static UnrollOptions from(const PassOptions &pass) {
    return {pass.factor,     pass.force,    pass.wrapInTrivialLoop,
            pass.prepare,    pass.maxTrips, pass.maxBodyOps,
            pass.maxTotalOps};
  }
};

/// What replaced a loop, or why it stays as it was.
using UnrollResult = std::variant<Unrolled, std::string>;

/// Replaces and erases one loop. `finish`, if given, is as for a Copier.
UnrollResult
unrollLoop(const Loop &loop, const UnrollOptions &options, Program &program,
           LoopBuilder &dialect, CopyLog &log,
           llvm::function_ref<Values(mlir::Operation *)> finish = nullptr);

/// Unrolls every loop of the program, innermost first, and erases the private
/// functions that this leaves unused. With `remarks`, each loop that stays says
/// why. Fails, changing nothing, on a bad factor.
mlir::LogicalResult unrollLoops(Program &program, LoopBuilder &dialect,
                                const UnrollOptions &options, bool remarks);

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_TRANSFORMS_UNROLL_H
