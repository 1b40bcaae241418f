//===- Cases.cpp - Ranks that depend on a condition -----------------------===//

#include "passes/lowering/Builders/Cases.h"

#include "passes/lowering/Builders/ControlFlow.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::lowering {

/// Whether two scalars are computed in the same way from the same values.
static bool isSameExpression(Value x, Value y, int depth = 8) {
  if (x == y)
    return true;
  Operation *p = x.getDefiningOp(), *q = y.getDefiningOp();
  if (depth == 0 || !p || !q || isa<ShapedType>(x.getType()) ||
      p->getNumResults() != 1 || p->getNumRegions() != 0 ||
      !isMemoryEffectFree(p))
    return false;
  return p->getName() == q->getName() && x.getType() == y.getType() &&
         p->getAttrDictionary() == q->getAttrDictionary() &&
         llvm::equal(p->getOperands(), q->getOperands(), [&](Value u, Value v) {
           return isSameExpression(u, v, depth - 1);
         });
}

Scalar recall(Emitter &b, Scalar condition) {
  if (Value value = condition.getValue())
    for (auto [question, answer] : b.answers)
      if (isSameExpression(value, question))
        return b.scalar(answer, b.getI1Type());
  return condition;
}

/// Says that the error of `b` might go away if `condition` were known.
static void ask(Emitter &b, Value condition) {
  Emitter::Error error = *b.getError();
  error.question = Emitter::Question{condition, b.getInsertionBlock()};
  b.setError(std::move(error));
}

bool decide(Emitter &b, Scalar condition, StringRef problem) {
  if (std::optional<int64_t> known = recall(b, condition).getConstant())
    return *known;
  if (Value test = b.materialize(condition, b.getI1Type())) {
    b.fail("{0}", problem);
    ask(b, test);
  }
  return false;
}

Tensors conditional(Emitter &b, Scalar condition,
                    function_ref<Tensors()> ifTrue,
                    function_ref<Tensors()> ifFalse) {
  condition = recall(b, condition);
  Value test = b.materialize(condition, b.getI1Type());
  if (!test || condition.getConstant())
    return branch(b, condition, ifTrue, ifFalse);
  llvm::SaveAndRestore tentative(b.isTentative, true);
  Tensors results = branch(b, condition, ifTrue, ifFalse);
  if (b.hasFailed())
    ask(b, test);
  return results;
}

} // namespace mlird::lowering
