//===- Hazards.cpp - Where a rewrite could change a result ----------------===//

#include "passes/tflite/Transforms/Hazards.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mlird::tflite {
namespace {
/// What an op does with a difference in its operand.
enum class Effect { Hides, PassesOn, Shows };
} // namespace

/// Follows a difference in `value` until every path hides it.
static bool mayShow(Value value, function_ref<Effect(OpOperand &)> getEffect) {
  // The limit keeps the pass linear.
  constexpr size_t maxUses = 256;
  SetVector<OpOperand *> uses;
  auto follow = [&](Value next) {
    for (OpOperand &use : next.getUses())
      if (uses.insert(&use); uses.size() > maxUses)
        return;
  };
  follow(value);
  for (size_t i = 0; i < uses.size(); ++i) {
    Effect effect = getEffect(*uses[i]);
    if (effect == Effect::Shows || uses.size() > maxUses)
      return true;
    if (effect == Effect::PassesOn)
      llvm::for_each(uses[i]->getOwner()->getResults(), follow);
  }
  return false;
}

static bool isAnyOf(Operation *op, std::initializer_list<StringRef> kinds) {
  return llvm::is_contained(kinds, op->getName().stripDialect());
}

bool mayTellZerosApart(Value value) {
  return mayShow(value, [](OpOperand &use) {
    Operation *user = use.getOwner();
    auto function = dyn_cast<func::FuncOp>(user->getParentOp());
    if (isa<func::ReturnOp>(user) && function && function.isPublic())
      return Effect::Hides;
    if (user->getNumResults() == 0 || user->getNumRegions() ||
        !isMemoryEffectFree(user) ||
        isAnyOf(user, {"atan2", "bitcast", "pow", "rsqrt"}) ||
        (isAnyOf(user, {"div", "floor_div"}) && use.getOperandNumber() == 1))
      return Effect::Shows;
    return isAnyOf(user,
                   {"abs", "batch_matmul", "conv_2d", "cos",
                    "depthwise_conv_2d", "exp", "fully_connected", "logistic",
                    "softmax", "square", "squared_difference"})
               ? Effect::Hides
               : Effect::PassesOn;
  });
}

bool Hazards::mayBeNaN(Value value) {
  return !fastMath && ranges.find(value).mayBeNaN;
}

bool Hazards::mayBeInfinite(Value value) {
  return !fastMath && !ranges.find(value).isFinite();
}

bool Hazards::mayBeZero(Value value) {
  // The kernels take a subnormal number for zero.
  constexpr float least = std::numeric_limits<float>::min();
  if (fastMath)
    return false;
  Range range = ranges.find(value);
  return range.low < least && range.high > -least;
}

bool Hazards::mayBeHuge(Value value) {
  return !fastMath && ranges.find(value).getMagnitude() > 0x1p64F;
}

bool Hazards::mayClamp(Operation *op) {
  return !fastMath && ranges.mayClamp(op);
}

bool Hazards::mayClampBetween(Value source, Value result) {
  constexpr size_t maxValues = 32;
  llvm::SmallSetVector<Value, 8> values;
  values.insert(result);
  for (size_t i = 0; !fastMath && i < values.size(); ++i) {
    Operation *op = values[i].getDefiningOp();
    if (values[i] == source || !op)
      continue;
    if (values.size() > maxValues || ranges.mayClamp(op))
      return true;
    values.insert_range(op->getOperands());
  }
  return false;
}

bool Hazards::mayNoticeLostClamp(Value value) {
  auto getEffect = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (getKind(user).empty())
      return Effect::Shows;
    if (isAnyOf(user, {"logistic", "max_pool_2d", "relu6", "relu_0_to_1",
                       "relu_n1_to_1", "tanh"}))
      return Effect::Hides;
    if (movesElements(user) || isAnyOf(user, {"abs", "neg", "relu"}))
      return Effect::PassesOn;
    if (!isAnyOf(user, {"add", "maximum", "minimum", "sub"}) ||
        user->getNumOperands() != 2 ||
        mayBeHuge(user->getOperand(1 - use.getOperandNumber())))
      return Effect::Shows;
    return isAnyOf(user, {"add", "sub"}) ? Effect::Hides : Effect::PassesOn;
  };
  return mayBeHuge(value) && mayShow(value, getEffect);
}

} // namespace mlird::tflite
