//===- UnrollLoop.cpp - Unrolls one loop ----------------------------------===//
//
// With 7 trips and a factor of 3, `while (i < 7) body(i++)` becomes
//
//   for (n = 0; n < 6; n += 3) { body(i++); body(i++); body(i++); }
//   body(6);
//
// The new loop has a counter of its own, so no bound or step of the old one is
// scaled, and none can overflow.
//
//===----------------------------------------------------------------------===//

#include "passes/loops/Transforms/Attributes.h"
#include "passes/loops/Transforms/Prepare.h"
#include "passes/loops/Transforms/Unroll.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace mlird::loops {
namespace {

/// No job has the memory for more, so this holds even under `force`.
constexpr uint64_t maxForcedOps = 10'000'000;

class LoopUnroller {
public:
  LoopUnroller(const Loop &loop, const UnrollOptions &options, Program &program,
               LoopBuilder &dialect, CopyLog &log)
      : loop(loop), options(options), program(program), dialect(dialect),
        log(log), facts(analyzeLoop(loop, program)),
        location(loop.op->getLoc()) {}

  UnrollResult run(function_ref<Values(Operation *)> finish);

private:
  bool isFull() const {
    return options.factor == UnrollOptions::inFull ||
           uint64_t(options.factor) >= *facts.trips;
  }
  bool isInLine() const {
    return isFull() && (!options.wrapInTrivialLoop || facts.trips == 0u);
  }
  bool copiesTest() const { return !llvm::equal(loop.state, loop.forwarded); }
  std::string findObstacle();
  std::string checkSize(uint64_t bodyOps, uint64_t totalOps) const;
  Unrolled buildCopies(OpBuilder &builder, Copier &copier);
  Unrolled buildLoop(OpBuilder &builder, Copier &copier);
  Values buildIteration(OpBuilder &builder, Copier &copier,
                        std::variant<uint64_t, Value> iteration, Values state);
  Values buildTest(OpBuilder &builder, Copier &copier, const Values &state);
  void setCounters(OpBuilder &builder, uint64_t iteration, Values &state);

  const Loop &loop;
  const UnrollOptions &options;
  Program &program;
  LoopBuilder &dialect;
  CopyLog &log;
  LoopFacts facts;
  Location location;
  Summary body;
  int64_t opsBefore = 0;
  /// Set once the copies have outgrown a limit. No more are made then.
  std::string excess;
};

} // namespace

std::string LoopUnroller::checkSize(uint64_t bodyOps, uint64_t totalOps) const {
  if (!options.force && bodyOps > options.maxBodyOps)
    return formatv("its body has {0} ops, and max-body-ops is {1}", bodyOps,
                   options.maxBodyOps);
  if (!options.force && totalOps > options.maxTotalOps)
    return formatv("its copies would have {0} ops, and max-total-ops is {1}",
                   totalOps, options.maxTotalOps);
  if (totalOps > maxForcedOps)
    return formatv("its copies would have more than {0} ops", maxForcedOps);
  return {};
}

std::string LoopUnroller::findObstacle() {
  if (options.factor < 1 && options.factor != UnrollOptions::inFull)
    return "its factor is neither -1 nor positive";
  if (options.factor == 1)
    return "its factor is 1";
  if (facts.isEndless)
    return "it never ends";
  if (!facts.trips)
    return "its trip count is unknown";
  if (!llvm::equal(loop.inits.getTypes(), loop.state.getTypes()) ||
      !llvm::equal(loop.yields.getTypes(), loop.state.getTypes()) ||
      !llvm::equal(loop.forwarded.getTypes(), loop.arguments.getTypes()) ||
      !llvm::equal(loop.forwarded.getTypes(), loop.op->getResultTypes()))
    return "the types of its state change";

  body = program.summarize(*loop.body);
  if (loop.test) {
    Summary test = program.summarize(*loop.test);
    if (test.hasEffects || test.copying != Copying::Free)
      return "its condition has side effects";
    if (copiesTest())
      body.add(test);
  }
  if (body.copying == Copying::Forbidden)
    return "it sends or receives";
  if (body.callDepth > maxCallDepth)
    return formatv("its calls are recursive or more than {0} deep",
                   maxCallDepth);
  if (*facts.trips == 0)
    return {};
  if (!isInLine())
    for (NamedAttribute attribute : loop.op->getDiscardableAttrs())
      if (!survivesUnrolling(attribute, loop))
        return formatv("its attribute '{0}' would not hold for a loop with "
                       "other trips and state",
                       attribute.getName().strref());

  uint64_t trips = *facts.trips, factor = isFull() ? trips : options.factor;
  if (!options.force && factor > options.maxTrips)
    return formatv("{0} is {1}, and max-trips is {2}",
                   isFull() ? "its trip count" : "its factor", factor,
                   options.maxTrips);
  return checkSize(body.ops,
                   llvm::SaturatingMultiply(std::max<uint64_t>(body.ops, 1),
                                            factor + trips % factor));
}

void LoopUnroller::setCounters(OpBuilder &builder, uint64_t iteration,
                               Values &state) {
  for (auto [counter, value] : llvm::zip(facts.counters, state))
    if (counter && matchScalar(value) != counter->at(iteration))
      value = dialect.createConstant(builder, location, value.getType(),
                                     counter->at(iteration));
}

Values LoopUnroller::buildTest(OpBuilder &builder, Copier &copier,
                               const Values &state) {
  return copiesTest() ? copier.copy(builder, *loop.test, state, loop.forwarded)
                      : state;
}

Values LoopUnroller::buildIteration(OpBuilder &builder, Copier &copier,
                                    std::variant<uint64_t, Value> iteration,
                                    Values state) {
  if (!excess.empty())
    return state;
  int64_t start = log.ops;
  const uint64_t *number = std::get_if<uint64_t>(&iteration);
  if (number)
    setCounters(builder, *number, state);
  Values arguments = buildTest(builder, copier, state);
  if (loop.range) {
    Type type = loop.range->variable.getType();
    arguments.insert(arguments.begin(),
                     number
                         ? dialect.createConstant(builder, location, type,
                                                  facts.induction->at(*number))
                         : dialect.createCounter(builder, location, type,
                                                 *facts.induction,
                                                 std::get<Value>(iteration)));
  }
  state = copier.copy(builder, *loop.body, arguments, loop.yields);
  // Inner loops whose bounds this copy made constant have grown by now.
  excess = checkSize(log.ops - start, log.ops - opsBefore);
  return state;
}

Unrolled LoopUnroller::buildCopies(OpBuilder &builder, Copier &copier) {
  Values state = loop.inits;
  for (uint64_t number = 0; number < *facts.trips && excess.empty(); ++number)
    state = buildIteration(builder, copier, number, std::move(state));
  return {state};
}

Unrolled LoopUnroller::buildLoop(OpBuilder &builder, Copier &copier) {
  SmallVector<unsigned> carried =
      options.prepare ? findCarriedState(loop, facts)
                      : llvm::to_vector(llvm::seq<unsigned>(loop.state.size()));
  auto narrow = [&](ValueRange state) {
    Values kept;
    for (unsigned index : carried)
      kept.push_back(state[index]);
    return kept;
  };
  auto widen = [&](ValueRange kept) {
    Values state = loop.inits;
    for (auto [index, value] : llvm::zip(carried, kept))
      state[index] = value;
    return state;
  };

  // A loop of one trip knows the number of each copy.
  uint64_t number = 0;
  auto buildBody = [&](OpBuilder &inside, Value iteration, ValueRange kept) {
    std::variant<uint64_t, Value> which = iteration;
    if (isFull())
      which = number++;
    else if (std::optional<APInt> known = matchScalar(iteration))
      which = known->getZExtValue();
    return narrow(buildIteration(inside, copier, which, widen(kept)));
  };
  Unrolled unrolled = dialect.createUnrolledLoop(
      builder, location, *facts.trips, isFull() ? *facts.trips : options.factor,
      narrow(loop.inits), buildBody);
  unrolled.results = widen(unrolled.results);
  carryAttributes(loop.op, unrolled.loop);
  if (options.prepare)
    sinkConstants(unrolled.loop);
  return unrolled;
}

/// Leaves ops with regions, since one of them may be a loop that never ends.
static void eraseDeadOps(Operation *op) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation &inner : llvm::make_early_inc_range(llvm::reverse(block)))
        eraseDeadOps(&inner);
  if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
    op->erase();
}

UnrollResult LoopUnroller::run(function_ref<Values(Operation *)> finish) {
  if (std::string obstacle = findObstacle(); !obstacle.empty())
    return obstacle;

  Operation *before = loop.op->getPrevNode();
  opsBefore = log.ops;
  OpBuilder builder(loop.op);
  Copier copier(program, dialect, log, body.copying == Copying::NeedsRenaming,
                finish);
  Unrolled unrolled =
      isInLine() ? buildCopies(builder, copier) : buildLoop(builder, copier);
  if (!excess.empty()) {
    while (loop.op->getPrevNode() != before)
      loop.op->getPrevNode()->erase();
    return excess;
  }
  setCounters(builder, *facts.trips, unrolled.results);
  unrolled.results = buildTest(builder, copier, unrolled.results);

  // While the old loop holds the results as operands, none of them is dead.
  loop.op->replaceAllUsesWith(unrolled.results);
  loop.op->setOperands(unrolled.results);
  for (Operation *op = loop.op->getPrevNode(); op != before;)
    eraseDeadOps(std::exchange(op, op->getPrevNode()));
  loop.op->erase();
  return unrolled;
}

UnrollResult unrollLoop(const Loop &loop, const UnrollOptions &options,
                        Program &program, LoopBuilder &dialect, CopyLog &log,
                        function_ref<Values(Operation *)> finish) {
  auto keep = [](Operation *op) { return Values(op->getResults()); };
  return LoopUnroller(loop, options, program, dialect, log)
      .run(finish ? finish : keep);
}

} // namespace mlird::loops
