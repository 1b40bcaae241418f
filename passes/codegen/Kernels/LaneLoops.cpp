//===- LaneLoops.cpp - Elementwise ops and small windows ------------------===//

// A depthwise convolution with its channels last becomes:
//
//   for each task (a row y, and some of its x):
//     for c step 16:
//       weights = filter[:, :, c : c + 16]        // In registers.
//       for x:
//         sum = in[y, x, c : c + 16] * weights[0, 0] + ...
//         out[y, x, c : c + 16] = epilogue(sum)
//
// An elementwise op is a window of one element, and has c as its inner loop.

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::codegen {

/// The body is copied for each element of a window.
constexpr int64_t maxWindow = 64, maxWindowOps = 512;
/// The vectors of results in a task.
constexpr int64_t taskVectors = 256;
/// So many windows in a row stay in the cache while all channels pass.
constexpr int64_t maxSweep = 28;
constexpr size_t shortBodyOps = 8;

bool suitsLaneLoops(const Nest &nest) {
  if (nest.parallel.empty() || !nest.mayReach(nest.parallel.back(), minColumns))
    return false;
  int64_t window = nest.countTrips(nest.reduction);
  return nest.reduction.empty() ||
         (ShapedType::isStatic(window) && window <= maxWindow &&
          window * std::ssize(nest.body->getOperations()) <= maxWindowOps &&
          !BlockedSums::isNeeded(nest) &&
          llvm::all_of(nest.inputs, [&](const Access &input) {
            // Every other lane, as a strided window has them, is still cheap.
            std::optional<int64_t> step =
                input.getDistance(nest.parallel.back(), 1);
            return step && *step >= 0 && *step <= 2;
          }));
}

/// Calls `emit` with the position at each element of the window, in order.
static void forEachTerm(NestBuilder &b, ArrayRef<Loop> loops,
                        function_ref<void()> emit) {
  if (loops.empty())
    return emit();
  for (int64_t trip : llvm::seq(b.nest.extents[loops.front()])) {
    llvm::SaveAndRestore moved(b.position[loops.front()], b.getIndex(trip));
    forEachTerm(b, loops.drop_front(), emit);
  }
}

/// Emits the results of `lanes` at the position, for each trip of `sweep`.
static void emitSweep(NestBuilder &b, Lanes lanes, std::optional<Loop> sweep) {
  const Nest &nest = b.nest;
  auto isInvariant = [&](const Access &input) {
    return sweep && !input.variesWith(*sweep);
  };
  Values invariants;
  forEachTerm(b, nest.reduction, [&] {
    for (const Access &input :
         llvm::make_filter_range(nest.inputs, isInvariant))
      invariants.push_back(b.load(input, lanes));
  });
  auto emitVector = [&] {
    Values results =
        llvm::map_to_vector(nest.outputs, [&](const Access &output) {
          return output.argument.use_empty() ? Value()
                                             : b.loadStart(output, lanes);
        });
    const Value *invariant = invariants.begin();
    forEachTerm(b, nest.reduction, [&] {
      IRMapping arguments;
      for (const Access &input : nest.inputs)
        arguments.map(input.argument,
                      isInvariant(input) ? *invariant++ : b.load(input, lanes));
      for (auto [output, result] : llvm::zip_equal(nest.outputs, results))
        arguments.map(output.argument, result);
      results = b.emitBody(arguments, lanes);
    });
    b.storeResults(results, lanes);
  };
  if (!sweep)
    return emitVector();
  Span span = b.getSpan(*sweep);
  b.forTiles(*sweep, span.begin, span.end, 1, [&] {
    b.keepLoopSmall();
    emitVector();
  });
}

/// The loop along which windows share their weights, if they have any.
static std::optional<Loop> findSweep(const Nest &nest) {
  if (nest.reduction.empty() || nest.parallel.size() < 2)
    return std::nullopt;
  Loop column = nest.parallel.back(), loop = nest.parallel.end()[-2];
  bool hasWeights = llvm::any_of(nest.inputs, [&](const Access &input) {
    return input.variesWith(column) && !input.variesWith(loop);
  });
  return hasWeights ? std::optional(loop) : std::nullopt;
}

void emitLaneLoops(NestBuilder &b, int64_t lanes) {
  const Nest &nest = b.nest;
  Loop column = nest.parallel.back();
  std::optional<Loop> sweep = findSweep(nest);
  Loops outer(ArrayRef(nest.parallel).drop_back(sweep ? 2 : 1));
  SmallVector<int64_t> sizes =
      cutLoops(nest, nest.parallel, taskVectors, lanes);
  if (sweep) {
    std::fill(sizes.begin(), sizes.end() - 1, 1);
    sizes.end()[-2] = cutLoops(nest, *sweep, maxSweep, 1).front();
  }

  size_t ops =
      nest.body->getOperations().size() * nest.countTrips(nest.reduction) +
      (nest.epilogue ? nest.epilogue->body->getOperations().size() : 0);
  int64_t cycles =
      llvm::divideCeilSigned(sizes.back(), lanes) * int64_t(ops / 2 + 1);
  for (int64_t size : llvm::drop_end(sizes))
    cycles *= size;
  Values counts;
  for (auto [loop, size] : llvm::zip_equal(nest.parallel, sizes))
    counts.push_back(b.countPieces(loop, size));
  b.forTasks(counts, cycles, [&](ValueRange pieces) {
    for (auto [loop, size, piece] :
         llvm::zip_equal(nest.parallel, sizes, pieces))
      b.enterPiece(loop, size, piece);
    b.forAllRolled(outer, [&] {
      b.forVectors({column, lanes}, /*isShort=*/ops <= shortBodyOps,
                   [&](Lanes some) { emitSweep(b, some, sweep); });
    });
  });
}

} // namespace mlird::codegen
