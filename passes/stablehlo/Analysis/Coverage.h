//===- Coverage.h - What the slices in a loop touch -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_ANALYSIS_COVERAGE_H
#define MLIRD_PASSES_STABLEHLO_ANALYSIS_COVERAGE_H

#include "passes/loops/Analysis/Program.h"

namespace mlird::stablehlo {

/// A slice that moves one way along one dimension, and visits every element of
/// its operand.
struct Sweep {
  int64_t dimension;
  bool isForward;
  bool operator==(const Sweep &) const = default;
};

/// A dynamic_slice or dynamic_update_slice whose start is known in every
/// iteration, so that it is a constant once the loop is unrolled.
struct SliceFacts {
  mlir::Operation *op;
  /// The op's location, within the calls that lead to it from the loop.
  mlir::Location location;
  std::optional<Sweep> sweep;
};

/// A piece of a loop's state that dynamic_update_slice overwrites whole.
struct OverwrittenBuffer {
  unsigned index;
  /// Whether anything but those updates may see it before the loop ends. If
  /// not, its initial value is not needed.
  bool isRead;
};

/// What is proven. Anything may be missing; nothing is a guess.
struct Coverage {
  /// Not those in nested loops, nor in branches that cannot be decided.
  llvm::SmallVector<SliceFacts> slices;
  llvm::SmallVector<OverwrittenBuffer> buffers;
};

/// Walks through the iterations of `stablehlo.while` loops, with their nested
/// loops and calls. It has one budget for each loop and one for all, and finds
/// nothing in a loop that runs past either. For one thread.
class CoverageAnalysis {
public:
  explicit CoverageAnalysis(loops::Program &program) : program(program) {}

  Coverage analyze(mlir::Operation *loop);

  /// The pieces of the state whose initial values are not needed. This gives up
  /// sooner than `analyze` where there are none.
  llvm::SmallVector<int64_t> findUnneededInitialValues(mlir::Operation *loop);

private:
  Coverage walk(mlir::Operation *loop, bool wantsAll);

  loops::Program &program;
  int64_t opsLeft = int64_t(1) << 24;
};

/// On a loop, the result of `findUnneededInitialValues` as an array<i64>.
inline constexpr llvm::StringLiteral overwrittenAttrName = "mlird.overwritten";

/// Sets or removes that mark on each loop of the program. A rewrite can make a
/// mark false, so whoever acts on marks calls this first.
void markOverwrittenBuffers(loops::Program &program);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_ANALYSIS_COVERAGE_H
