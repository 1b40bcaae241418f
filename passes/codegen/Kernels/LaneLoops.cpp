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
#include "passes/codegen/Kernels/Transposes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::codegen {

/// The body is copied for each element of a window.
constexpr int64_t maxWindow = 64, maxWindowOps = 512;
/// The vectors of results in a task.
constexpr int64_t taskVectors = 256;
/// So many windows in a row stay in the cache while all channels pass.
constexpr int64_t maxSweep = 28;
constexpr int64_t shortBodyOps = 8;
/// Each takes room on the stack.
constexpr size_t maxTurnedInputs = 2;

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

namespace {

class LaneEmitter {
public:
  LaneEmitter(NestBuilder &b, int64_t lanes);
  void emit();

private:
  SmallVector<int64_t> chooseTaskSizes() const;
  void emitTask();
  void emitSweep(Lanes some);
  void forEachTerm(ArrayRef<Loop> loops, function_ref<void()> emit);

  NestBuilder &b;
  const Nest &nest;
  Lanes lanes;
  /// The ops that a vector of results takes.
  int64_t ops;
  /// The loop along which windows share their weights, if they have any.
  std::optional<Loop> sweep;
  /// The loop along which the transposed inputs are contiguous.
  std::optional<Loop> turn;
  /// By the argument of the input.
  llvm::SmallMapVector<Value, std::unique_ptr<TurnedInput>, 2> turned;
};

} // namespace

static std::optional<Loop> findSweep(const Nest &nest) {
  if (nest.reduction.empty() || nest.parallel.size() < 2)
    return std::nullopt;
  Loop column = nest.parallel.back(), loop = nest.parallel.end()[-2];
  bool hasWeights = llvm::any_of(nest.inputs, [&](const Access &input) {
    return input.variesWith(column) && !input.variesWith(loop);
  });
  return hasWeights ? std::optional(loop) : std::nullopt;
}

LaneEmitter::LaneEmitter(NestBuilder &b, int64_t lanes)
    : b(b), nest(b.nest), lanes{nest.parallel.back(), lanes},
      ops(std::ssize(nest.body->getOperations()) *
              nest.countTrips(nest.reduction) +
          (nest.epilogue ? std::ssize(nest.epilogue->body->getOperations())
                         : 0)),
      sweep(findSweep(nest)) {
  for (const Access &input : nest.inputs) {
    std::optional<Loop> row = TurnedInput::findRow(nest, input);
    if (!row || row != turn.value_or(*row) || turned.size() == maxTurnedInputs)
      continue;
    turn = row;
    turned[input.argument] = std::make_unique<TurnedInput>(b, input, *row);
  }
}

SmallVector<int64_t> LaneEmitter::chooseTaskSizes() const {
  SmallVector<int64_t> sizes =
      cutLoops(nest, nest.parallel, taskVectors, lanes.count);
  if (!sweep && !turn)
    return sizes;
  for (auto [loop, size] : llvm::zip(llvm::drop_end(nest.parallel), sizes))
    size = loop == sweep  ? cutLoops(nest, loop, maxSweep, 1).front()
           : loop == turn ? TurnedInput::rows
                          : 1;
  if (turn)
    sizes.back() = TurnedInput::columns;
  return sizes;
}

void LaneEmitter::emit() {
  SmallVector<int64_t> sizes = chooseTaskSizes();
  int64_t vectors =
      llvm::divideCeilSigned(llvm::product_of(sizes), lanes.count);
  Values counts;
  for (auto [loop, size] : llvm::zip_equal(nest.parallel, sizes))
    counts.push_back(b.countPieces(loop, size));
  b.forTasks(counts, vectors * (ops / 2 + 1), [&](ValueRange pieces) {
    for (auto [loop, size, piece] :
         llvm::zip_equal(nest.parallel, sizes, pieces))
      b.enterPiece(loop, size, piece);
    emitTask();
  });
}

void LaneEmitter::emitTask() {
  for (auto &[argument, input] : turned)
    input->copy(std::min(lanes.count, maxSquareSide));
  b.forAllRolled(ArrayRef(nest.parallel).drop_back(sweep ? 2 : 1), [&] {
    b.forVectors(lanes, /*isShort=*/ops <= shortBodyOps,
                 [&](Lanes some) { emitSweep(some); });
  });
}

/// Calls `emit` with the position at each element of the window, in order.
void LaneEmitter::forEachTerm(ArrayRef<Loop> loops, function_ref<void()> emit) {
  if (loops.empty())
    return emit();
  for (int64_t trip : llvm::seq(nest.extents[loops.front()])) {
    llvm::SaveAndRestore moved(b.position[loops.front()], b.getIndex(trip));
    forEachTerm(loops.drop_front(), emit);
  }
}

/// Emits the results of `some` at the position, for each trip of the sweep.
void LaneEmitter::emitSweep(Lanes some) {
  auto isInvariant = [&](const Access &input) {
    return sweep && !input.variesWith(*sweep);
  };
  Values invariants;
  forEachTerm(nest.reduction, [&] {
    for (const Access &input :
         llvm::make_filter_range(nest.inputs, isInvariant))
      invariants.push_back(b.load(input, some));
  });
  const Value *invariant = invariants.begin();
  auto load = [&](const Access &input) {
    if (isInvariant(input))
      return *invariant++;
    auto *copy = turned.find(input.argument);
    return copy == turned.end() ? b.load(input, some)
                                : copy->second->load(some);
  };
  auto emitVector = [&] {
    Values results =
        llvm::map_to_vector(nest.outputs, [&](const Access &output) {
          return output.argument.use_empty() ? Value()
                                             : b.loadStart(output, some);
        });
    forEachTerm(nest.reduction, [&] {
      IRMapping arguments;
      for (const Access &input : nest.inputs)
        arguments.map(input.argument, load(input));
      for (auto [output, result] : llvm::zip_equal(nest.outputs, results))
        arguments.map(output.argument, result);
      results = b.emitBody(arguments, some);
    });
    b.storeResults(results, some);
  };
  sweep ? b.forAllRolled(*sweep, emitVector) : emitVector();
}

void emitLaneLoops(NestBuilder &b, int64_t lanes) {
  LaneEmitter(b, lanes).emit();
}

} // namespace mlird::codegen
