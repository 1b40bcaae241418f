//===- WhileBuilder.cpp - Builds unrolled StableHLO loops -----------------===//

#include "passes/stablehlo/Transforms/WhileBuilder.h"

#include "passes/stablehlo/Analysis/Loops.h"
#include "passes/stablehlo/IR/Ops.h"
#include "passes/stablehlo/Transforms/Fold.h"

#include <set>

using namespace mlir;
using namespace mlird::loops;

namespace mlird::stablehlo {
namespace {

class WhileBuilder : public LoopBuilder {
public:
  explicit WhileBuilder(Operation *root) {
    root->walk([&](Operation *op) { usedIds.insert(getChannelId(op)); });
  }

private:
  Type getIterationType(Builder &builder, uint64_t trips) const override {
    return RankedTensorType::get(
        {}, builder.getIntegerType(llvm::isUInt<31>(trips) ? 32 : 64));
  }

  Value createConstant(OpBuilder &builder, Location location, Type type,
                       const APInt &value) const override {
    return createScalar(builder, location, type, value);
  }

  Value createCounter(OpBuilder &builder, Location location, Type type,
                      const Counter &counter, Value iteration) const override {
    Value value = iteration;
    if (type != value.getType())
      value = ConvertOp::create(builder, location, type, value);
    if (!counter.step.isOne())
      value =
          MulOp::create(builder, location, type, value,
                        createScalar(builder, location, type, counter.step));
    return AddOp::create(builder, location, type, value,
                         createScalar(builder, location, type, counter.start));
  }

  Unrolled createLoop(OpBuilder &builder, Location location, Type type,
                      uint64_t end, uint64_t step, ValueRange inits,
                      BodyBuilder body) const override {
    unsigned width = *getScalarWidth(type);
    Values operands{createScalar(builder, location, type, APInt(width, 0))};
    llvm::append_range(operands, inits);
    TypeRange types = ValueRange(operands).getTypes();
    SmallVector<Location> locations(operands.size(), location);
    auto loop = WhileOp::create(builder, location, types, operands);

    OpBuilder inside(builder.getContext());
    Block *block = inside.createBlock(&loop.getCond(), {}, types, locations);
    Value bound = createScalar(inside, location, type, APInt(width, end));
    Value more = CompareOp::create(
        inside, location, RankedTensorType::get({}, inside.getI1Type()),
        block->getArgument(0), bound, ComparisonDirection::LT,
        ComparisonTypeAttr::get(inside.getContext(), ComparisonType::SIGNED));
    ReturnOp::create(inside, location, more);

    block = inside.createBlock(&loop.getBody(), {}, types, locations);
    Value iteration = block->getArgument(0);
    Values next = body(inside, iteration, block->getArguments().drop_front());
    Counter advanced{APInt(width, step), APInt(width, 1)};
    next.insert(next.begin(),
                createCounter(inside, location, type, advanced, iteration));
    ReturnOp::create(inside, location, next);
    return {loop->getResults().drop_front(), loop};
  }

  Values fold(OpBuilder &builder, Operation *op) const override {
    Value folded = stablehlo::fold(builder, op);
    return folded ? Values{folded} : Values();
  }

  Block *getTakenBranch(Operation *op, const APInt &choice) const override {
    if (!isa<IfOp, CaseOp>(op))
      return nullptr;
    // A case takes its last branch for any index out of range.
    unsigned index = isa<IfOp>(op)
                         ? choice.isZero()
                         : choice.getLimitedValue(op->getNumRegions() - 1);
    Block &taken = op->getRegion(index).front();
    return llvm::equal(taken.back().getOperandTypes(), op->getResultTypes())
               ? &taken
               : nullptr;
  }

  bool inlinesCalls() const override { return true; }

  void rename(Operation *op) override {
    while (usedIds.contains(nextId))
      ++nextId;
    setChannelId(op, nextId++);
  }

  std::set<int64_t> usedIds;
  int64_t nextId = 1;
};

} // namespace

std::unique_ptr<LoopBuilder> createWhileBuilder(Operation *root) {
  return std::make_unique<WhileBuilder>(root);
}

} // namespace mlird::stablehlo
