//===- ShownValues.cpp - Numbers for an assertion's message ---------------===//

#include "passes/lowering/Core/ShownValues.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace mlird::lowering {

static constexpr StringLiteral markAttribute = "mlird.shows";

static std::optional<ShownValue> matchShownValue(Value never) {
  auto test = never.getDefiningOp<arith::CmpIOp>();
  auto mark = test ? test->getAttrOfType<IntegerAttr>(markAttribute) : nullptr;
  if (!mark || !mark.getType().isSignlessInteger(64) ||
      test.getPredicate() != arith::CmpIPredicate::ult ||
      !test.getLhs().getType().isIndex() ||
      !matchPattern(test.getRhs(), m_Zero()))
    return std::nullopt;
  return ShownValue{mark.getInt(), test.getLhs()};
}

ShowingCondition ShowingCondition::match(Value condition) {
  ShowingCondition result{condition, {}};
  while (result.shown.size() < maxShownValues) {
    auto either = result.condition.getDefiningOp<arith::OrIOp>();
    // Where the condition has folded to false, a comparison comes first.
    std::optional<ShownValue> last =
        matchShownValue(either ? either.getRhs() : result.condition);
    if (last)
      result.shown.push_back(*last);
    if (!last || !either)
      break;
    result.condition = either.getLhs();
  }
  return result;
}

Value ShowingCondition::build(ImplicitLocOpBuilder &b, Value zero) const {
  Value holds = condition;
  for (auto [mark, value] : shown) {
    auto never =
        arith::CmpIOp::create(b, arith::CmpIPredicate::ult, value, zero);
    never->setAttr(markAttribute, b.getI64IntegerAttr(mark));
    holds = arith::OrIOp::create(b, holds, never);
  }
  return holds;
}

} // namespace mlird::lowering
