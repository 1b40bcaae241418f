//===- ControlFlow.cpp - Branches and loops over tensors ------------------===//

#include "passes/lowering/Builders/ControlFlow.h"

#include "passes/lowering/Builders/Bundle.h"
#include "passes/lowering/Builders/Carrier.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

/// What differs between the values that meet in one place: a flag for each
/// size, and a last one for the value itself.
using Variation = SmallVector<bool>;

/// Lowers a loop under ever weaker assumptions, until they hold.
class LoopBuilder {
public:
  using Condition = function_ref<Scalar(ArrayRef<Tensor>)>;
  using Body = function_ref<Tensors(ArrayRef<Tensor>)>;

  LoopBuilder(Emitter &b, ArrayRef<Tensor> initial, Condition condition,
              Body body);
  Tensors build();

private:
  bool tryBody(Block &block);
  bool varyAllValues();
  void varyAllSizes();
  Tensors getState(ValueRange carried);
  Tensors addState(Block &block);
  SmallVector<Value> getCarried(ArrayRef<Tensor> state);

  Emitter &b;
  ArrayRef<Tensor> initial;
  Condition condition;
  Body body;
  SmallVector<Variation> variations;
};

} // namespace

static Variation nothingVaries(const Tensor &x) {
  return Variation(x.getRank() + 1, false);
}

/// Checks that two lists of values can meet. `noun` and `where` word the error.
static bool checkJoin(Emitter &b, ArrayRef<Tensor> xs, ArrayRef<Tensor> ys,
                      StringRef noun, StringRef where) {
  b.require(xs.size() == ys.size(), "there are {0} and {1} values {2}",
            xs.size(), ys.size(), where);
  for (auto [index, pair] : llvm::enumerate(llvm::zip(xs, ys))) {
    auto [x, y] = pair;
    b.require(x && y, "{0} {1} is omitted", noun, index);
    b.require(!isBundle(x) && !isBundle(y), "{0} {1} must be a tensor", noun,
              index);
    b.require(x.getElementType() == y.getElementType(),
              "{0} {1} has the types {2} and {3} {4}", noun, index,
              x.getElementType(), y.getElementType(), where);
    b.require(x.getRank() == y.getRank(),
              "{0} {1} stays unranked: it has the ranks {2} and {3} {4}", noun,
              index, x.getRank(), y.getRank(), where);
  }
  return !b.hasFailed();
}

/// Adds the differences of `x` and `y`. Returns whether any is new.
static bool join(Variation &variation, const Tensor &x, const Tensor &y) {
  Variation before = variation;
  for (auto [varies, p, q] : llvm::zip(variation, x.getShape(), y.getShape()))
    varies |= !p.isSameAs(q);
  variation.back() |=
      x.getValue() != y.getValue() || llvm::is_contained(variation, true);
  return variation != before;
}

static Type getJoinedType(const Tensor &x, const Variation &variation) {
  auto type = dyn_cast<RankedTensorType>(x.getValue().getType());
  if (!type)
    return x.getValue().getType();
  SmallVector<int64_t> sizes(type.getShape());
  for (auto [size, varies] : llvm::zip(sizes, variation))
    if (varies)
      size = ShapedType::kDynamic;
  return type.clone(sizes);
}

static Value castToJoined(Emitter &b, const Tensor &x,
                          const Variation &variation) {
  Type type = getJoinedType(x, variation);
  if (type == x.getValue().getType())
    return x.getValue();
  return tensor::CastOp::create(b, type, x.getValue());
}

/// `joined`, with the sizes of `x` where those do not vary.
static Tensor wrapJoined(Emitter &b, Value joined, const Tensor &x,
                         const Variation &variation) {
  Shape shape = Tensor(b, joined, x.getElementType()).getShape();
  for (auto [size, known, varies] : llvm::zip(shape, x.getShape(), variation))
    if (!varies)
      size = known;
  return Tensor(b, joined, x.getElementType(), shape);
}

/// If the `arms` that `blocks` compute hold bundles, replaces them by their
/// parts, and gives what puts those together again.
static std::optional<Carrier>
takeBundlesApart(Emitter &b, ArrayRef<std::unique_ptr<Block>> blocks,
                 MutableArrayRef<Tensors> arms) {
  if (llvm::none_of(arms[0], isBundle) && llvm::none_of(arms[1], isBundle))
    return std::nullopt;
  b.setInsertionPointToEnd(blocks[0].get());
  Carrier carrier(b, arms[0]);
  b.setInsertionPointToEnd(blocks[1].get());
  carrier.admit(b, arms[1]);
  for (auto [block, arm] : llvm::zip_equal(blocks, arms)) {
    b.setInsertionPointToEnd(block.get());
    arm = carrier.takeApart(b, arm);
  }
  return carrier;
}

Tensors branch(Emitter &b, Scalar condition, function_ref<Tensors()> ifTrue,
               function_ref<Tensors()> ifFalse) {
  Value test = b.materialize(condition, b.getI1Type());
  if (!test)
    return {};
  if (std::optional<int64_t> known = condition.getConstant())
    return *known ? ifTrue() : ifFalse();

  std::unique_ptr<Block> blocks[] = {std::make_unique<Block>(),
                                     std::make_unique<Block>()};
  SmallVector<Variation> variations;
  SmallVector<Type> types;
  Tensors arms[2];
  std::optional<Carrier> carrier;
  {
    OpBuilder::InsertionGuard guard(b);
    for (int arm : {0, 1}) {
      b.setInsertionPointToEnd(blocks[arm].get());
      arms[arm] = arm == 0 ? ifTrue() : ifFalse();
    }
    carrier = takeBundlesApart(b, blocks, arms);
    if (!checkJoin(b, arms[0], arms[1], "result", "in the two branches"))
      return {};
    for (auto [x, y] : llvm::zip_equal(arms[0], arms[1])) {
      join(variations.emplace_back(nothingVaries(x)), x, y);
      types.push_back(getJoinedType(x, variations.back()));
    }
    for (int arm : {0, 1}) {
      b.setInsertionPointToEnd(blocks[arm].get());
      SmallVector<Value> values;
      for (auto [x, variation] : llvm::zip_equal(arms[arm], variations))
        values.push_back(castToJoined(b, x, variation));
      scf::YieldOp::create(b, values);
    }
  }

  auto op = scf::IfOp::create(b, types, test, /*addThenBlock=*/false,
                              /*addElseBlock=*/false);
  op.getThenRegion().push_back(blocks[0].release());
  op.getElseRegion().push_back(blocks[1].release());
  Tensors results;
  for (auto [value, x, variation] :
       llvm::zip_equal(op.getResults(), arms[0], variations))
    results.push_back(variation.back() ? wrapJoined(b, value, x, variation)
                                       : x);
  return carrier ? carrier->putTogether(b, results) : results;
}

LoopBuilder::LoopBuilder(Emitter &b, ArrayRef<Tensor> initial,
                         Condition condition, Body body)
    : b(b), initial(initial), condition(condition), body(body),
      variations(llvm::map_to_vector(initial, nothingVaries)) {
  // An inner loop resumes where it was when the outer one tries again. If it
  // started over, the time would be exponential in the depth.
  SmallVector<Variation> &earlier = b.varyingLoopState[b.getSource()];
  if (llvm::equal(earlier, variations,
                  [](const Variation &x, const Variation &y) {
                    return x.size() == y.size();
                  }))
    variations = earlier;
}

Tensors LoopBuilder::getState(ValueRange carried) {
  Tensors state;
  auto next = carried.begin();
  for (auto [x, variation] : llvm::zip_equal(initial, variations))
    state.push_back(variation.back() ? wrapJoined(b, *next++, x, variation)
                                     : x);
  return state;
}

Tensors LoopBuilder::addState(Block &block) {
  for (auto [x, variation] : llvm::zip_equal(initial, variations))
    if (variation.back())
      block.addArgument(getJoinedType(x, variation), b.getLoc());
  b.setInsertionPointToEnd(&block);
  return getState(block.getArguments());
}

SmallVector<Value> LoopBuilder::getCarried(ArrayRef<Tensor> state) {
  SmallVector<Value> carried;
  for (auto [x, variation] : llvm::zip_equal(state, variations))
    if (variation.back())
      carried.push_back(castToJoined(b, x, variation));
  return carried;
}

bool LoopBuilder::varyAllValues() {
  bool changed = false;
  for (Variation &variation : variations)
    changed |= !std::exchange(variation.back(), true);
  return changed;
}

void LoopBuilder::varyAllSizes() {
  for (Variation &variation : variations)
    variation.assign(variation.size(), true);
}

/// Returns whether the search is over, with a body or with an error.
bool LoopBuilder::tryBody(Block &block) {
  OpBuilder::InsertionGuard guard(b);
  Tensors next = body(addState(block));
  if (!checkJoin(b, initial, next, "loop value", "before and after a trip")) {
    // The error may come from values that the body never meets, as when the
    // loop makes no trip.
    if (!varyAllValues())
      return true;
    b.setError(std::nullopt);
    return false;
  }
  bool changed = false;
  for (auto [variation, x, y] : llvm::zip_equal(variations, initial, next))
    changed |= join(variation, x, y);
  if (!changed)
    scf::YieldOp::create(b, getCarried(next));
  return !changed;
}

Tensors LoopBuilder::build() {
  // A change can move on by one value in each round; this bounds the time.
  constexpr int roundsForValues = 8, roundsForSizes = 16;
  auto after = std::make_unique<Block>();
  for (int round = 1; !tryBody(*after); ++round) {
    after = std::make_unique<Block>();
    if (round == roundsForValues)
      varyAllValues();
    if (round == roundsForSizes)
      varyAllSizes();
  }
  b.varyingLoopState[b.getSource()] = variations;
  if (b.hasFailed())
    return {};

  auto before = std::make_unique<Block>();
  {
    OpBuilder::InsertionGuard guard(b);
    Value holds = b.materialize(condition(addState(*before)), b.getI1Type());
    if (!holds)
      return {};
    scf::ConditionOp::create(b, holds, before->getArguments());
  }
  SmallVector<Value> carried = getCarried(initial);
  auto op = scf::WhileOp::create(b, ValueRange(carried).getTypes(), carried);
  op.getBefore().push_back(before.release());
  op.getAfter().push_back(after.release());
  return getState(op.getResults());
}

Tensors loop(Emitter &b, ArrayRef<Tensor> initial,
             function_ref<Scalar(ArrayRef<Tensor>)> condition,
             function_ref<Tensors(ArrayRef<Tensor>)> body) {
  Tensors results;
  if (checkJoin(b, initial, initial, "loop value", ""))
    results = LoopBuilder(b, initial, condition, body).build();
  return b.hasFailed() ? Tensors(initial.size(), b.placeholder()) : results;
}

SmallVector<RankedTensorType> probe(Emitter &b, function_ref<Tensors()> build) {
  Block scratch;
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToEnd(&scratch);
  return llvm::map_to_vector(build(), [&](const Tensor &x) {
    RankedTensorType type = tensorType(b, x.getShape(), x.getElementType());
    return type ? type.clone(x.getElementType())
                : RankedTensorType::get({}, b.getI1Type());
  });
}

static Tensors bisect(Emitter &b, Scalar index, size_t first, size_t end,
                      function_ref<Tensors(size_t)> arm, Brancher choose) {
  if (end - first <= 1)
    return arm(first);
  size_t middle = (first + end) / 2;
  Scalar isBelow = index.getKind() == NumberKind::Unsigned
                       ? index < middle
                       : (index >= 0) & (index < middle);
  return choose(
      b, isBelow, [&] { return bisect(b, index, first, middle, arm, choose); },
      [&] { return bisect(b, index, middle, end, arm, choose); });
}

Tensors chooseArm(Emitter &b, Scalar index, size_t count,
                  function_ref<Tensors(size_t)> arm, Brancher choose) {
  return bisect(b, index, 0, count, arm, choose);
}

} // namespace mlird::lowering
