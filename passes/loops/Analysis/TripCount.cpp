//===- TripCount.cpp - How often a loop runs ------------------------------===//
//
// Scalars are evaluated on demand, as terms in the loop's state. A piece of the
// state is a counter if it starts at a constant and its next value is itself
// plus a constant. The count is where a counter first leaves the range in which
// the condition holds.
//
//===----------------------------------------------------------------------===//

#include "passes/loops/Analysis/TripCount.h"

#include <map>

using namespace mlir;

namespace mlird::loops {
namespace {

/// Past either of these, a value is unknown.
constexpr unsigned maxDepth = 1000;
constexpr unsigned maxSteps = 100'000;

/// One activation of a function. The outermost has no call.
struct Frame {
  Operation *call = nullptr;
  Frame *caller = nullptr;
  DenseMap<Value, Term> terms;
  DenseMap<Operation *, std::unique_ptr<Frame>> callees;
  std::map<Operation *, LoopFacts> loops;
};

class Evaluator {
public:
  explicit Evaluator(Program &program)
      : program(program), semantics(program.getSemantics()) {}

  Term evaluate(Value value, Frame &frame);
  const LoopFacts &analyze(const Loop &loop, Frame &frame);

private:
  Term evaluateArgument(BlockArgument argument, Frame &frame);
  Term evaluateResult(OpResult result, Frame &frame);
  Term evaluateLoopResult(const Loop &loop, unsigned index, Frame &frame);
  Value findOrigin(Value value);
  Value findHandedOn(OpResult result);
  bool isInvariant(const Loop &loop, unsigned index);
  std::optional<Counter> findCounter(const Loop &loop, unsigned index,
                                     Frame &frame);
  void countRange(const Range &range, Frame &frame, LoopFacts &facts);
  void countCondition(const Loop &loop, Frame &frame, LoopFacts &facts);

  Program &program;
  const Semantics &semantics;
  DenseMap<Value, Value> origins;
  unsigned depth = 0, steps = 0;
};

} // namespace

static std::optional<unsigned> findIndex(ValueRange arguments, Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || arguments.empty())
    return std::nullopt;
  auto first = cast<BlockArgument>(arguments.front());
  if (argument.getOwner() != first.getOwner() ||
      argument.getArgNumber() < first.getArgNumber())
    return std::nullopt;
  return argument.getArgNumber() - first.getArgNumber();
}

/// Which piece of the loop's state `variable` is.
static std::optional<unsigned> findState(const Loop &loop, const Frame &frame,
                                         const Variable &variable) {
  if (variable.context != &frame)
    return std::nullopt;
  return findIndex(loop.state, variable.value);
}

/// The operand that a call or a loop returns as it is, or null.
Value Evaluator::findHandedOn(OpResult result) {
  Operation *op = result.getOwner();
  unsigned number = result.getResultNumber();
  if (semantics.handsOnOperands(op))
    return op->getOperand(number);
  if (Block *body = program.getCalleeBody(op)) {
    std::optional<unsigned> index = findIndex(
        body->getArguments(), findOrigin(body->back().getOperand(number)));
    return index ? op->getOperand(*index) : Value();
  }
  std::optional<Loop> loop = semantics.matchLoop(op);
  if (!loop)
    return {};
  std::optional<unsigned> index =
      findIndex(loop->state, findOrigin(loop->forwarded[number]));
  return index && isInvariant(*loop, *index) ? loop->inits[*index] : Value();
}

/// Follows a value of any type back through the ops that only hand it on.
Value Evaluator::findOrigin(Value value) {
  auto result = dyn_cast<OpResult>(value);
  if (!result || depth >= maxDepth || ++steps > maxSteps)
    return value;
  if (auto [known, isNew] = origins.try_emplace(value, value); !isNew)
    return known->second;
  ++depth;
  Value operand = findHandedOn(result);
  Value origin = operand ? findOrigin(operand) : value;
  --depth;
  return origins[value] = origin;
}

bool Evaluator::isInvariant(const Loop &loop, unsigned index) {
  Value next = findOrigin(loop.yields[index]);
  if (std::optional<unsigned> argument = findIndex(loop.arguments, next))
    next = findOrigin(loop.forwarded[*argument]);
  return next == loop.state[index] || next == loop.inits[index];
}

Term Evaluator::evaluate(Value value, Frame &frame) {
  if (!getScalarWidth(value.getType()) || depth >= maxDepth ||
      ++steps > maxSteps)
    return {};
  if (auto [known, isNew] = frame.terms.try_emplace(value); !isNew)
    return known->second;
  ++depth;
  Term term = isa<OpResult>(value)
                  ? evaluateResult(cast<OpResult>(value), frame)
                  : evaluateArgument(cast<BlockArgument>(value), frame);
  --depth;
  return frame.terms[value] = term;
}

Term Evaluator::evaluateArgument(BlockArgument argument, Frame &frame) {
  Operation *owner = argument.getOwner()->getParentOp();
  if (!owner)
    return {};
  if (isa<func::FuncOp>(owner)) {
    if (frame.call)
      return evaluate(frame.call->getOperand(argument.getArgNumber()),
                      *frame.caller);
    std::optional<APInt> constant = program.getConstantArgument(argument);
    return constant ? Term(*constant) : Term();
  }
  std::optional<Loop> loop = semantics.matchLoop(owner);
  if (!loop)
    return {};
  if (std::optional<unsigned> index = findIndex(loop->state, argument)) {
    if (isInvariant(*loop, *index))
      return evaluate(loop->inits[*index], frame);
    unsigned width = *getScalarWidth(argument.getType());
    return Linear{{argument, &frame}, APInt(width, 1), APInt(width, 0), {}};
  }
  if (std::optional<unsigned> index = findIndex(loop->arguments, argument))
    return evaluate(loop->forwarded[*index], frame);
  return {};
}

Term Evaluator::evaluateResult(OpResult result, Frame &frame) {
  Operation *op = result.getOwner();
  if (Block *body = program.getCalleeBody(op)) {
    std::unique_ptr<Frame> &callee = frame.callees[op];
    if (!callee) {
      callee = std::make_unique<Frame>();
      callee->call = op;
      callee->caller = &frame;
    }
    return evaluate(body->back().getOperand(result.getResultNumber()), *callee);
  }
  if (std::optional<Loop> loop = semantics.matchLoop(op))
    return evaluateLoopResult(*loop, result.getResultNumber(), frame);
  if (semantics.handsOnOperands(op))
    return evaluate(op->getOperand(result.getResultNumber()), frame);
  if (op->getNumResults() != 1 || op->getNumRegions() != 0)
    return {};
  SmallVector<Term, 0> operands;
  for (Value operand : op->getOperands())
    operands.push_back(evaluate(operand, frame));
  return semantics.evaluate(op, operands);
}

Term Evaluator::evaluateLoopResult(const Loop &loop, unsigned index,
                                   Frame &frame) {
  Term term = evaluate(loop.forwarded[index], frame);
  const Linear *linear = term.getLinear();
  if (!linear)
    return term.getConstant() ? term : Term();
  std::optional<unsigned> piece = findState(loop, frame, linear->variable);
  if (!piece)
    return term;
  const LoopFacts &facts = analyze(loop, frame);
  if (!facts.trips || !facts.counters[*piece])
    return {};
  return linear->apply(facts.counters[*piece]->at(*facts.trips));
}

std::optional<Counter> Evaluator::findCounter(const Loop &loop, unsigned index,
                                              Frame &frame) {
  Term first = evaluate(loop.inits[index], frame);
  const APInt *start = first.getConstant();
  if (!start || !getScalarWidth(loop.state[index].getType()))
    return std::nullopt;
  Term next = evaluate(loop.yields[index], frame);
  if (next.getConstant() && *next.getConstant() == *start)
    return Counter{*start, APInt(start->getBitWidth(), 0)};
  const Linear *linear = next.getLinear();
  if (!linear || findState(loop, frame, linear->variable) != index ||
      linear->wideOffset || !linear->scale.isOne())
    return std::nullopt;
  return Counter{*start, linear->offset};
}

void Evaluator::countRange(const Range &range, Frame &frame, LoopFacts &facts) {
  Term lower = evaluate(range.lower, frame),
       upper = evaluate(range.upper, frame), step = evaluate(range.step, frame);
  if (!lower.getConstant() || !upper.getConstant() || !step.getConstant())
    return;
  Counter counter{*lower.getConstant(), *step.getConstant()};
  if (counter.step.isZero() || (range.isSigned && counter.step.isNegative()))
    return;
  std::optional<uint64_t> trips =
      counter.findExit(llvm::ConstantRange::makeExactICmpRegion(
          range.isSigned ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT,
          *upper.getConstant()));
  if (!trips)
    return;
  // [for-overflow] When the variable overflows, upstream's folders stop the
  // loop and its lowering runs on, so no count is right.
  constexpr unsigned wide = 130;
  APInt end =
      (range.isSigned ? counter.start.sext(wide) : counter.start.zext(wide)) +
      counter.step.zext(wide) * *trips;
  unsigned width = counter.start.getBitWidth();
  if (range.isSigned ? !end.isSignedIntN(width) : !end.isIntN(width))
    return;
  facts.trips = trips;
  facts.induction = counter;
}

void Evaluator::countCondition(const Loop &loop, Frame &frame,
                               LoopFacts &facts) {
  Term condition = evaluate(loop.condition, frame);
  if (const APInt *constant = condition.getConstant()) {
    facts.isEndless = !constant->isZero();
    if (!facts.isEndless)
      facts.trips = 0;
    return;
  }
  if (condition.getLinear())
    condition = condition.compare(llvm::CmpInst::ICMP_NE, APInt(1, 0));
  if (!condition.getConjunction())
    return;

  bool isWhole = true;
  for (const auto &[operand, range] : *condition.getConjunction()) {
    std::optional<unsigned> index = findState(loop, frame, operand.variable);
    std::optional<uint64_t> exit;
    if (index && facts.counters[*index]) {
      exit = operand.apply(*facts.counters[*index]).findExit(range);
    } else {
      isWhole = false;
      Term start = index ? evaluate(loop.inits[*index], frame) : Term();
      if (start.getConstant() &&
          !range.contains(operand.apply(*start.getConstant())))
        facts.trips = 0;
    }
    if (exit && (!facts.trips || *exit < *facts.trips)) {
      facts.trips = exit;
      facts.counterIndex = index;
    }
  }
  facts.isEndless = isWhole && !facts.trips;
  if (!isWhole && facts.trips != 0u) {
    facts.trips.reset();
    facts.counterIndex.reset();
  }
}

const LoopFacts &Evaluator::analyze(const Loop &loop, Frame &frame) {
  auto [known, isNew] = frame.loops.try_emplace(loop.op);
  if (!isNew)
    return known->second;
  LoopFacts facts;
  for (unsigned index = 0; index < loop.state.size(); ++index) {
    facts.isInvariant.push_back(isInvariant(loop, index));
    facts.counters.push_back(findCounter(loop, index, frame));
  }
  if (loop.range)
    countRange(*loop.range, frame, facts);
  else
    countCondition(loop, frame, facts);
  if (facts.trips > uint64_t(std::numeric_limits<int64_t>::max()))
    facts.trips.reset();
  return known->second = std::move(facts);
}

LoopFacts analyzeLoop(const Loop &loop, Program &program) {
  Frame frame;
  return Evaluator(program).analyze(loop, frame);
}

std::optional<APInt> evaluateConstant(Value value, Program &program) {
  Frame frame;
  Term term = Evaluator(program).evaluate(value, frame);
  if (!term.getConstant())
    return std::nullopt;
  return *term.getConstant();
}

} // namespace mlird::loops
