//===- ScalarControlFlow.cpp - Branches and loops over scalars ------------===//

#include "passes/lowering/Core/ScalarControlFlow.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::lowering {

Scalar choose(Emitter &b, Scalar condition, function_ref<Scalar()> ifTrue,
              function_ref<Scalar()> ifFalse) {
  Value test = b.materialize(condition, b.getI1Type());
  if (!test)
    return {};
  if (std::optional<int64_t> known = condition.getConstant())
    return *known ? ifTrue() : ifFalse();

  Type type;
  auto buildArm = [&](function_ref<Scalar()> arm) {
    auto block = std::make_unique<Block>();
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToEnd(block.get());
    Scalar result = arm();
    type = type ? type : result.getType();
    if (Value value = b.materialize(result, type))
      scf::YieldOp::create(b, value);
    return block;
  };
  std::unique_ptr<Block> first = buildArm(ifTrue);
  std::unique_ptr<Block> second = buildArm(ifFalse);
  if (b.hasFailed())
    return {};
  auto op = scf::IfOp::create(b, lowerType(type), test, /*addThenBlock=*/false,
                              /*addElseBlock=*/false);
  op.getThenRegion().push_back(first.release());
  op.getElseRegion().push_back(second.release());
  return Scalar(b, op.getResult(0), type);
}

Scalars repeatWhile(Emitter &b, ArrayRef<Scalar> initial,
                    function_ref<Scalar(ArrayRef<Scalar>)> condition,
                    function_ref<Scalars(ArrayRef<Scalar>)> step) {
  auto unwrap = [&](ArrayRef<Scalar> state) {
    SmallVector<Value> values;
    for (auto [x, first] : llvm::zip_equal(state, initial))
      values.push_back(b.materialize(x, first.getType()));
    return values;
  };
  auto wrap = [&](ValueRange values) {
    Scalars state;
    for (auto [value, first] : llvm::zip_equal(values, initial))
      state.emplace_back(b, value, first.getType());
    return state;
  };
  SmallVector<Value> start = unwrap(initial);
  if (b.hasFailed())
    return Scalars(initial.size());
  auto op = scf::WhileOp::create(b, ValueRange(start).getTypes(), start);
  OpBuilder::InsertionGuard guard(b);
  auto enter = [&](Region &region) {
    SmallVector<Location> locations(start.size(), b.getLoc());
    return b.createBlock(&region, {}, op.getResultTypes(), locations)
        ->getArguments();
  };
  ValueRange before = enter(op.getBefore());
  if (Value holds = b.materialize(condition(wrap(before)), b.getI1Type()))
    scf::ConditionOp::create(b, holds, before);
  SmallVector<Value> next = unwrap(step(wrap(enter(op.getAfter()))));
  if (!b.hasFailed())
    scf::YieldOp::create(b, next);
  return wrap(op.getResults());
}

} // namespace mlird::lowering
