//===- Fork.cpp - Lowers ops once for each case ---------------------------===//

#include "passes/lowering/Driver/Fork.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Driver/ModuleLowering.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::lowering {

/// Each open fork doubles the code, and each attempt takes time.
static constexpr int maxOpenForks = 8;
static constexpr int64_t maxForkedOps = 50'000;

Fork::Fork(FunctionLowering &function, Operation *first)
    : function(function), b(function.getEmitter()), first(first),
      asked(*b.getError()),
      condition(b, asked.question->condition, b.getI1Type()), met(first) {
  for (bool answer : {false, true}) {
    cases[answer] = {first, std::make_unique<Block>(), function.values,
                     b.answers, std::nullopt};
    cases[answer].answers.emplace_back(condition.getValue(), answer);
  }
}

Operation *Fork::lower() {
  llvm::SaveAndRestore open(function.module.openForks,
                            function.module.openForks + 1);
  b.setError(std::nullopt);
  Operation *outer = b.getSource();
  b.setSource(first);
  Operation *next = carryOn();
  b.setSource(outer);
  // Operators may compare values that they have kept, so no address is reused.
  for (Case &current : cases) {
    current.code->dropAllReferences();
    function.discarded.push_back(std::move(current.code));
  }
  return next;
}

Operation *Fork::carryOn() {
  auto giveUp = [&](const Emitter::Error &error) {
    b.setError(error);
    return first;
  };
  auto &[no, yes] = cases;
  advance(yes);
  advance(no);
  while (true) {
    if (!no.error && !yes.error && no.next == yes.next) {
      updateLive();
      bool isAtEnd = !met->getNextNode();
      if (agree(isAtEnd))
        return join();
      requireDeclaredRanks();
      if (isAtEnd && !no.error && !yes.error)
        return giveUp(asked);
    }
    for (Case &current : cases) {
      if (current.error && FunctionLowering::isConsequence(*current.error))
        return giveUp(*current.error);
      // The op around the region has to answer this fork's question first.
      if (current.error && current.error->question)
        return giveUp(asked);
    }
    if (no.error && yes.error)
      return giveUp(*yes.error);
    if (no.error || yes.error)
      return keepOnly(!yes.error);
    advance(no.next->isBeforeInBlock(yes.next) ? no : yes);
  }
}

void Fork::advance(Case &current) {
  ModuleLowering &module = function.module;
  if (!module.fatalError &&
      (module.openForks > maxOpenForks || ++module.forkedOps > maxForkedOps))
    module.fatalError = {
        first, "the ranks depend on sizes or conditions in too many ways; give "
               "the inputs static sizes with --input-shape"};
  if ((current.error = module.fatalError))
    return;

  OpBuilder::InsertionGuard guard(b);
  llvm::SaveAndRestore tentative(b.isTentative, true);
  b.setInsertionPointToEnd(current.code.get());
  if (current.next == first)
    function.resumed = asked.question->interrupted;
  std::swap(function.values, current.values);
  std::swap(b.answers, current.answers);
  current.next = function.lowerFrom(current.next);
  std::swap(function.values, current.values);
  std::swap(b.answers, current.answers);
  current.error = b.getError();
  b.setError(std::nullopt);
}

void Fork::updateLive() {
  for (; met != cases[0].next; met = met->getNextNode())
    llvm::append_range(live, met->getResults());
  llvm::erase_if(live, [&](Value value) {
    return (!cases[0].values.lookup(value) && !cases[1].values.lookup(value)) ||
           llvm::all_of(value.getUsers(), [&](Operation *user) {
             user = met->getBlock()->findAncestorOpInBlock(*user);
             return user && user->isBeforeInBlock(met);
           });
  });
}

/// A declared rank may be stale, so it counts only where the cases differ.
void Fork::requireDeclaredRanks() {
  for (Value value : live) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    if (!type || cases[0].values.lookup(value).getRank() ==
                     cases[1].values.lookup(value).getRank())
      continue;
    for (Case &current : cases)
      if (int64_t rank = current.values.lookup(value).getRank();
          rank != type.getRank())
        current.error = {
            value.getDefiningOp(),
            llvm::formatv(
                "a result is declared with rank {0}, but has rank {1}",
                type.getRank(), rank)};
  }
}

/// Whether `x` may be a shape, axes or a condition that later ops fold.
static bool isFoldable(const Tensor &x) {
  return isKnown(x) && isa<IntegerType>(x.getElementType());
}

/// Before the last chance, the cases also stay apart while a join would hide
/// something that later ops may need at compile time.
bool Fork::agree(bool isLastChance) const {
  return llvm::all_of(live, [&](Value value) {
    Tensor x = cases[0].values.lookup(value), y = cases[1].values.lookup(value);
    if (x.getElementType() != y.getElementType() || x.getRank() != y.getRank())
      return false;
    if (isLastChance || x.getValue() == y.getValue() ||
        !(isFoldable(x) || isFoldable(y)))
      return true;
    return isSameShape(x.getShape(), y.getShape()) &&
           !matchPattern(x.getValue(), m_Constant()) &&
           !matchPattern(y.getValue(), m_Constant());
  });
}

void Fork::emit(Case &current) {
  b.getInsertionBlock()->getOperations().splice(b.getInsertionPoint(),
                                                current.code->getOperations());
}

/// `joined`, whose elements are at hand again where `x` and `y` share them.
static Tensor keepSharedElements(Emitter &b, const Tensor &joined,
                                 const Tensor &x, const Tensor &y) {
  if (!isFoldable(x) || !isFoldable(y) ||
      !isSameShape(x.getShape(), y.getShape()))
    return joined;
  Scalars elements = toScalars(b, joined);
  for (auto [element, p, q] :
       llvm::zip(elements, toScalars(b, x), toScalars(b, y)))
    if (p.isSameAs(q))
      element = p;
  return fromElements(b, x.getShape(), x.getElementType(), elements);
}

Operation *Fork::join() {
  Tensors arms[2];
  auto takeArm = [&](bool answer) {
    emit(cases[answer]);
    for (Value value : live)
      arms[answer].push_back(cases[answer].values.lookup(value));
    return arms[answer];
  };
  Tensors results = branch(
      b, condition, [&] { return takeArm(true); },
      [&] { return takeArm(false); });
  for (auto [value, joined, x, y] : llvm::zip(live, results, arms[0], arms[1]))
    function.define(value, keepSharedElements(b, joined, x, y));
  return met;
}

Operation *Fork::keepOnly(bool answer) {
  const Emitter::Error &error = *cases[!answer].error;
  b.setSource(error.source);
  b.require(answer ? condition : !condition, "{0}", error.message);
  function.module.warnIfKept(&*std::prev(b.getInsertionPoint()), error, first);

  Case &kept = cases[answer];
  emit(kept);
  function.values = std::move(kept.values);
  b.answers = std::move(kept.answers);
  return kept.next;
}

} // namespace mlird::lowering
