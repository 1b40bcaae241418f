//===- NestBuilder.h - Emits the parts of a nest ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_NESTBUILDER_H
#define MLIRD_PASSES_CODEGEN_KERNELS_NESTBUILDER_H

#include "passes/codegen/Kernels/Nest.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlird::codegen {

using Values = llvm::SmallVector<mlir::Value>;

/// `count` neighbouring trips of a loop, as one vector. One lane is a scalar.
struct Lanes {
  Loop loop = 0;
  int64_t count = 1;
};

/// The trips of a loop from `begin` up to `end`.
struct Span {
  mlir::Value begin, end;
  /// A bound on their number, or `ShapedType::kDynamic`.
  int64_t maxTrips;
};

/// Emits loops, loads, stores and copies of the body in front of a linalg op.
class NestBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Takes the values that a loop carries, and gives those for the next trip.
  using Step = llvm::function_ref<Values(mlir::ValueRange)>;

  NestBuilder(mlir::linalg::LinalgOp op, const Nest &nest);

  mlir::Value getIndex(int64_t value);
  mlir::Value add(mlir::Value index, int64_t offset);
  mlir::Value getExtent(Loop loop) const { return extents[loop]; }
  /// All trips of `loop`, or those of the current piece.
  Span getSpan(Loop loop) const { return spans[loop]; }
  /// The extent, rounded down to a multiple of `step`.
  mlir::Value getWholeSteps(Loop loop, int64_t step);
  /// The current trip of `loop` and the next ones, `count` in all. The last
  /// trip stands in for those past the end, so a tile needs no remainder loop:
  /// it computes the same values again, provided that it loads before it
  /// stores.
  Values getClampedTrips(Loop loop, int64_t count);

  /// Runs `loop` over a range, with `position` following it.
  Values forRange(Loop loop, mlir::Value begin, mlir::Value end, int64_t stride,
                  mlir::ValueRange initial, Step step);
  /// Runs the spans of `loops`, the first outermost.
  Values forAll(llvm::ArrayRef<Loop> loops, mlir::ValueRange initial,
                Step step);
  void forAll(llvm::ArrayRef<Loop> loops, llvm::function_ref<void()> emit);
  /// Runs `loop` in tiles, with `position` at the start of each.
  void forTiles(Loop loop, mlir::Value begin, mlir::Value end, int64_t size,
                llvm::function_ref<void()> emit);
  /// Cuts the spans of the reduction loops into pieces of `sizes`, and runs
  /// `emit` with the spans of each. No sizes cut nothing. An empty span is one
  /// piece. A piece of a piece must divide its size.
  void forPieces(mlir::ValueRange sizes, llvm::function_ref<void()> emit);
  /// Tells LLVM to neither unroll nor vectorize the loop that is being filled.
  void keepLoopSmall();
  /// Whether the current piece starts, or ends, all the reduction loops.
  mlir::Value isFirstPiece();
  mlir::Value isLastPiece();

  /// Gives a scalar if the lanes all read one element.
  mlir::Value load(const Access &access, Lanes lanes);
  void store(mlir::Value value, const Access &access, Lanes lanes);
  /// Makes a vector of a scalar, unless there is one lane.
  mlir::Value spread(mlir::Value value, Lanes lanes);
  /// Copies the body at `position`, and returns what it yields. `arguments`
  /// must map each block argument that is in use.
  Values emitBody(mlir::IRMapping &arguments, Lanes lanes);

  const Nest &nest;
  /// The current trip of each loop.
  Values position;

private:
  Span getPiece(Loop loop, mlir::Value begin, mlir::Value size);
  Values getIndices(const Access &access, Loop loop, int64_t offset);
  mlir::Value getLoopIndex(Loop loop, Lanes lanes);

  Values extents;
  llvm::SmallVector<Span> spans;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_NESTBUILDER_H
