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

/// Sizes for `loops` that hold at most `room` trips in all. Inner loops are
/// taken whole while they fit, and the next is cut evenly. The size of the last
/// loop is its extent or a multiple of `step`, whose trips count as one.
llvm::SmallVector<int64_t> cutLoops(const Nest &nest,
                                    llvm::ArrayRef<Loop> loops, int64_t room,
                                    int64_t step);

/// Emits loops, loads, stores and copies of the body in the place of a linalg
/// op.
class NestBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Takes the values that a loop carries, and gives those for the next trip.
  using Step = llvm::function_ref<Values(mlir::ValueRange)>;

  /// Everything that `nest` reads must be defined before `before`.
  NestBuilder(mlir::linalg::LinalgOp op, const Nest &nest,
              mlir::Operation *before);

  /// Merges the constants of what it has emitted, and erases what is unused.
  /// They are half of the ops, which every later pass would visit.
  ~NestBuilder();

  mlir::Value getIndex(int64_t value);
  mlir::Value add(mlir::Value index, int64_t offset);
  mlir::Value add(mlir::Value x, mlir::Value y);
  mlir::Value subtract(mlir::Value x, mlir::Value y);
  mlir::Value multiply(mlir::Value index, int64_t factor);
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
  /// The same, in loops that LLVM leaves as they are.
  Values forAllRolled(llvm::ArrayRef<Loop> loops, mlir::ValueRange initial,
                      Step step);
  void forAllRolled(llvm::ArrayRef<Loop> loops,
                    llvm::function_ref<void()> emit);
  /// Runs `loop` in tiles, with `position` at the start of each.
  void forTiles(Loop loop, mlir::Value begin, mlir::Value end, int64_t size,
                llvm::function_ref<void()> emit);
  /// Runs the span of `lanes.loop`, which starts at a multiple of the lanes, in
  /// whole vectors. What is left is one short vector, or scalars if dynamic.
  /// LLVM may unroll a few trips if `isShort`.
  void forVectors(Lanes lanes, bool isShort,
                  llvm::function_ref<void(Lanes)> emit);
  /// Runs `emit` for each combination of indices below `counts`, in one loop
  /// that threads may share. A trip takes about `cycles`.
  void forTasks(mlir::ValueRange counts, int64_t cycles,
                llvm::function_ref<void(mlir::ValueRange)> emit);
  /// Splits `index` into one for each of `counts`, the last running fastest.
  Values delinearize(mlir::Value index, mlir::ValueRange counts);
  /// The number of pieces of `size` trips that `loop` has.
  mlir::Value countPieces(Loop loop, int64_t size);
  /// Makes piece `index` of those the span of `loop`, and moves to its start.
  void enterPiece(Loop loop, int64_t size, mlir::Value index);
  /// Fills the two regions of an scf.if, or only the first.
  void branch(mlir::Value condition, llvm::function_ref<void()> emitThen,
              llvm::function_ref<void()> emitElse = nullptr);
  /// Runs a loop that is not one of the nest's, and that LLVM leaves as it is.
  void repeat(mlir::Value begin, mlir::Value end, int64_t stride,
              llvm::function_ref<void(mlir::Value)> emit);
  /// Cuts the spans of the reduction loops into pieces of `sizes`, and runs
  /// `emit` with the spans of each. No sizes cut nothing. An empty span is one
  /// piece. A piece of a piece must divide its size.
  void forPieces(mlir::ValueRange sizes, llvm::function_ref<void()> emit);
  /// Tells LLVM to neither unroll nor vectorize the loop that is being filled.
  void keepLoopSmall();
  /// Whether the current piece starts, or ends, all the reduction loops.
  mlir::Value isFirstPiece();
  mlir::Value isLastPiece();

  // These are in NestValues.cpp.

  /// The buffer of `access` as one dimension, which offsets index.
  mlir::Value getMemory(const Access &access) { return getView(access).memory; }
  /// The offset of the element at `position`, with all but `loops` at 0.
  mlir::Value getOffset(const Access &access, llvm::ArrayRef<Loop> loops);
  /// What the position of `loop`, a multiple of `multiple`, adds to an offset.
  mlir::Value getDistance(const Access &access, Loop loop,
                          int64_t multiple = 1);
  /// `count` neighbouring elements. One is a scalar.
  mlir::Value loadAt(mlir::Value memory, mlir::Value offset, int64_t count);
  void storeAt(mlir::Value value, mlir::Value memory, mlir::Value offset);
  /// Memory on the stack, for the whole function.
  mlir::Value reserve(mlir::Type element, int64_t count);

  /// Gives a scalar if the lanes all read one element.
  mlir::Value load(const Access &access, Lanes lanes);
  void store(mlir::Value value, const Access &access, Lanes lanes);
  /// Makes a vector of a scalar, unless there is one lane.
  mlir::Value spread(mlir::Value value, Lanes lanes);
  /// Copies the body at `position`, and returns what it yields. `arguments`
  /// must map each block argument that is in use.
  Values emitBody(mlir::IRMapping &arguments, Lanes lanes);
  /// Copies an elementwise op, on vectors if any of `operands` is one.
  mlir::Operation *emitOp(mlir::Operation &op, Values operands, Lanes lanes);
  /// What `output` is at `position` before the first term.
  mlir::Value loadStart(const Access &output, Lanes lanes);
  /// Stores the finished `results` at `position`, or what the epilogue makes
  /// of them.
  void storeResults(mlir::ValueRange results, Lanes lanes);

  const Nest &nest;
  /// The current trip of each loop.
  Values position;

private:
  Span getPiece(Loop loop, mlir::Value begin, mlir::Value size);
  struct View {
    mlir::Value memory, firstOffset;
    Values strides;
  };
  void createView(const Access &access);
  const View &getView(const Access &access) const;
  mlir::Value getLaneOffset(const Access &access, Lanes lanes,
                            mlir::Value first, int64_t lane);
  Values emitBlock(mlir::Block &block,
                   llvm::ArrayRef<std::optional<Loop>> loops,
                   mlir::IRMapping &arguments, Lanes lanes);
  mlir::Value getLoopIndex(Loop loop, Lanes lanes);

  /// The first op that it has emitted, and the op after the last.
  mlir::Operation *firstOp, *nextOp;
  Values extents;
  llvm::SmallVector<Span> spans;
  /// By the argument of the access.
  llvm::SmallDenseMap<mlir::Value, View> views;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_NESTBUILDER_H
