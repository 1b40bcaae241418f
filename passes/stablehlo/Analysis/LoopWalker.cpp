//===- LoopWalker.cpp - Runs a loop on its integers alone -----------------===//

#include "passes/stablehlo/Analysis/LoopWalker.h"

#include "passes/loops/Analysis/TripCount.h"
#include "passes/stablehlo/Analysis/Scalars.h"
#include "passes/stablehlo/IR/ControlOps.h"
#include "passes/stablehlo/IR/ShapeOps.h"

#include "llvm/Support/SaveAndRestore.h"

#include <deque>
#include <map>

using namespace mlir;
using mlird::loops::Loop;

namespace mlird::stablehlo {
namespace {

/// A buffer after some updates. The buffers of the state are the roots.
struct Version {
  unsigned origin;
  const Version *previous = nullptr;
  Box write = {};
};

/// What is known of a value: a scalar, a version of a buffer, or nothing. A
/// value without a version holds a buffer's elements only if that counts as
/// read.
struct Fact {
  std::optional<APInt> scalar;
  const Version *version = nullptr;
};
using Facts = SmallVector<Fact, 4>;

/// A chain of calls from the loop's body.
struct CallPath {
  Operation *call;
  const CallPath *caller;
};

class LoopWalker {
public:
  LoopWalker(loops::Program &program, int64_t &opsLeft, bool wantsAll)
      : program(program), opsLeft(opsLeft), wantsAll(wantsAll) {}

  std::optional<LoopTrace> walk(const Loop &loop);

private:
  Fact lookup(Value value);
  Facts lookup(ValueRange values);
  void define(ValueRange values, ArrayRef<Fact> given);
  void noteRead(const Fact &fact);

  Facts run(Block &block, ArrayRef<Fact> arguments);
  bool iterate(const Loop &loop, Facts &state,
               function_ref<bool()> isWorthGoingOn);
  Facts visit(Operation *op, Facts operands);
  Facts visitCall(Operation *call, Block &callee, ArrayRef<Fact> operands);
  Facts visitLoop(const Loop &loop, Facts state);
  Facts visitUpdate(Operation *op, ArrayRef<Fact> operands);
  Facts visitOpaque(Operation *op, ArrayRef<Fact> operands);
  void noteVisit(Operation *slice, const std::optional<Box> &box);

  loops::Program &program;
  int64_t &opsLeft;
  bool wantsAll;
  LoopTrace trace;

  /// One map serves all calls, because no function is entered while it runs.
  DenseMap<Value, Fact> facts;
  SmallPtrSet<Operation *, 8> runningFunctions;
  std::deque<Version> versions;
  unsigned depth = 0;
  bool isInNestedLoop = false;

  const CallPath *path = nullptr;
  std::map<std::pair<Operation *, const CallPath *>, CallPath> paths;
  DenseMap<std::pair<Operation *, const CallPath *>, size_t> sliceIndices;
};

} // namespace

/// Null unless the shape is static.
static RankedTensorType getStaticType(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && type.hasStaticShape() ? type : nullptr;
}

/// The elements that a slice op takes from its first operand, after clamping.
/// Its last operands are the indices.
static std::optional<Box> getBox(Operation *op, ArrayRef<Fact> operands,
                                 Value part, unsigned firstIndex) {
  RankedTensorType whole = getStaticType(op->getOperand(0)),
                   partType = getStaticType(part);
  if (!whole || !partType || partType.getRank() != whole.getRank() ||
      std::ssize(operands) != firstIndex + whole.getRank())
    return std::nullopt;
  Box box{.sizes = partType.getShape()};
  for (auto [extent, size, index, value] : llvm::zip_equal(
           whole.getShape(), box.sizes, operands.drop_front(firstIndex),
           op->getOperands().drop_front(firstIndex))) {
    // Any index gives 0 where the slice is as long as the dimension.
    if (size > extent || (size < extent && !index.scalar))
      return std::nullopt;
    bool isSigned = holdsSignedIntegers(value.getType());
    bool isAtFront = size == extent || (isSigned && index.scalar->isNegative());
    box.start.push_back(
        isAtFront ? 0
                  : static_cast<int64_t>(
                        index.scalar->getLimitedValue(extent - size)));
  }
  return box;
}

/// The branch that an `if` or a `case` takes, if that is known.
static Block *getTakenBranch(Operation *op, ArrayRef<Fact> operands) {
  if (!isa<IfOp, CaseOp>(op) || !operands.front().scalar)
    return nullptr;
  const APInt &selector = *operands.front().scalar;
  // A case out of range, which a negative one is, takes the last branch.
  uint64_t taken = isa<IfOp>(op)
                       ? selector.isZero()
                       : selector.getLimitedValue(op->getNumRegions() - 1);
  return &op->getRegion(taken).front();
}

static bool isHandedOn(const Loop &loop, unsigned index) {
  return loop.yields[index] == loop.arguments[index];
}

Fact LoopWalker::lookup(Value value) {
  // What has no fact yet is defined outside the loop.
  auto [found, isNew] = facts.try_emplace(value);
  if (isNew && loops::getScalarWidth(value.getType()))
    found->second.scalar = loops::evaluateConstant(value, program);
  return found->second;
}

Facts LoopWalker::lookup(ValueRange values) {
  return llvm::map_to_vector<4>(values,
                                [&](Value value) { return lookup(value); });
}

void LoopWalker::define(ValueRange values, ArrayRef<Fact> given) {
  for (auto [value, fact] : llvm::zip_equal(values, given))
    facts[value] = fact;
}

void LoopWalker::noteRead(const Fact &fact) {
  if (fact.version)
    trace.buffers[fact.version->origin].isRead = true;
}

/// Gives what the block returns. Past a limit the budget is gone, and all that
/// follows is void.
Facts LoopWalker::run(Block &block, ArrayRef<Fact> arguments) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > loops::maxCallDepth)
    opsLeft = 0;
  define(block.getArguments(), arguments);
  Operation *terminator = &block.back();
  for (Operation &op : block) {
    if (--opsLeft < 0)
      return Facts(terminator->getNumOperands());
    if (&op != terminator)
      define(op.getResults(), visit(&op, lookup(op.getOperands())));
  }
  return lookup(terminator->getOperands());
}

/// Advances `state`, and returns whether that reached the end of the loop.
bool LoopWalker::iterate(const Loop &loop, Facts &state,
                         function_ref<bool()> isWorthGoingOn) {
  while (isWorthGoingOn()) {
    std::optional<APInt> goesOn = run(*loop.test, state).front().scalar;
    if (!goesOn || goesOn->isZero())
      return goesOn.has_value();
    state = run(*loop.body, state);
  }
  return false;
}

Facts LoopWalker::visit(Operation *op, Facts operands) {
  if (isa<DynamicUpdateSliceOp>(op))
    return visitUpdate(op, operands);
  if (isa<OptimizationBarrierOp>(op) && op->getNumResults() == operands.size())
    return operands;
  if (Block *callee = program.getCalleeBody(op))
    return visitCall(op, *callee, operands);
  if (Block *branch = getTakenBranch(op, operands))
    return run(*branch, {});
  if (isa<WhileOp>(op))
    if (std::optional<Loop> loop = program.getSemantics().matchLoop(op))
      return visitLoop(*loop, std::move(operands));
  if (isa<DynamicSliceOp>(op))
    noteVisit(op, getBox(op, operands, op->getResult(0), /*firstIndex=*/1));
  return visitOpaque(op, operands);
}

Facts LoopWalker::visitCall(Operation *call, Block &callee,
                            ArrayRef<Fact> operands) {
  if (!runningFunctions.insert(callee.getParentOp()).second)
    return visitOpaque(call, operands);
  auto entry = paths.try_emplace({call, path}, CallPath{call, path}).first;
  llvm::SaveAndRestore<const CallPath *> inside(path, &entry->second);
  Facts results = run(callee, operands);
  runningFunctions.erase(callee.getParentOp());
  return results;
}

Facts LoopWalker::visitLoop(const Loop &loop, Facts state) {
  llvm::SaveAndRestore nested(isInNestedLoop, true);
  // Without a buffer, it is not worth the budget.
  if (llvm::any_of(state, std::mem_fn(&Fact::version)) &&
      iterate(loop, state, [] { return true; }))
    return state;
  Facts results = visitOpaque(loop.op, state);
  for (unsigned index = 0; index < state.size(); ++index)
    if (isHandedOn(loop, index))
      results[index] = state[index];
  return results;
}

/// An update in an unknown place reads nothing, and proves nothing.
Facts LoopWalker::visitUpdate(Operation *op, ArrayRef<Fact> operands) {
  if (op->getResult(0).getType() != op->getOperand(0).getType())
    return visitOpaque(op, operands);
  for (const Fact &operand : operands.drop_front())
    noteRead(operand);
  std::optional<Box> box =
      getBox(op, operands, op->getOperand(1), /*firstIndex=*/2);
  noteVisit(op, box);
  const Version *version = operands.front().version;
  if (version && box)
    version = &versions.emplace_back(Version{version->origin, version, *box});
  return {Fact{.version = version}};
}

/// Any other op reads all that it can see.
Facts LoopWalker::visitOpaque(Operation *op, ArrayRef<Fact> operands) {
  for (const Fact &operand : operands)
    noteRead(operand);
  Facts results(op->getNumResults());
  if (op->getNumRegions() != 0) {
    op->walk([&](Operation *inner) {
      --opsLeft;
      for (Value operand : inner->getOperands())
        noteRead(facts.lookup(operand));
    });
  } else if (results.size() == 1 &&
             loops::getScalarWidth(op->getResult(0).getType())) {
    auto terms = llvm::map_to_vector<3>(operands, [](const Fact &operand) {
      return operand.scalar ? loops::Term(*operand.scalar) : loops::Term();
    });
    loops::Term result = program.getSemantics().evaluate(op, terms);
    if (const APInt *constant = result.getConstant())
      results.front().scalar = *constant;
  }
  return results;
}

static Location getLocation(Operation *op, const CallPath *path) {
  if (!path)
    return op->getLoc();
  return CallSiteLoc::get(op->getLoc(), getLocation(path->call, path->caller));
}

void LoopWalker::noteVisit(Operation *slice, const std::optional<Box> &box) {
  if (!wantsAll || isInNestedLoop)
    return;
  auto [entry, isNew] =
      sliceIndices.try_emplace({slice, path}, trace.slices.size());
  if (isNew)
    trace.slices.push_back({slice, getLocation(slice, path)});
  SliceTrace &visits = trace.slices[entry->second];
  if (box)
    visits.boxes.push_back(*box);
  else
    visits.isAlwaysKnown = false;
}

std::optional<LoopTrace> LoopWalker::walk(const Loop &loop) {
  runningFunctions.insert(loop.op->getParentOfType<func::FuncOp>());
  Facts state = lookup(loop.inits);
  trace.buffers.resize(state.size());
  for (unsigned index = 0; index < state.size(); ++index) {
    RankedTensorType type = getStaticType(loop.inits[index]);
    if (type && type.getRank() > 0 && !isHandedOn(loop, index))
      state[index].version = &versions.emplace_back(Version{index});
  }
  auto hasUnreadBuffer = [&] {
    return llvm::any_of(state, [&](const Fact &fact) {
      return fact.version && !trace.buffers[fact.version->origin].isRead;
    });
  };
  if (!iterate(loop, state, [&] { return wantsAll || hasUnreadBuffer(); }) ||
      opsLeft < 0)
    return std::nullopt;

  for (auto [index, fact] : llvm::enumerate(state)) {
    if (!fact.version || fact.version->origin != index) {
      // A buffer that leaves in another's place may do so half written.
      noteRead(fact);
      continue;
    }
    for (const Version *at = fact.version; at->previous; at = at->previous)
      trace.buffers[index].writes.push_back(at->write);
  }
  return std::move(trace);
}

std::optional<LoopTrace> traceLoop(const Loop &loop, loops::Program &program,
                                   int64_t &opsLeft, bool wantsAll) {
  return LoopWalker(program, opsLeft, wantsAll).walk(loop);
}

} // namespace mlird::stablehlo
