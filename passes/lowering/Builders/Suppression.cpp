//===- Suppression.cpp - Non-maximum suppression of boxes -----------------===//

#include "passes/lowering/Builders/Suppression.h"

#include "passes/lowering/Builders/Bundle.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

struct Interval {
  Scalar low, high;
};
using Box = std::array<Interval, 2>;

} // namespace

static Box getBox(Emitter &b, const Tensor &boxes, Dim group, Dim index) {
  Box box;
  for (auto [axis, side] : llvm::enumerate(box)) {
    Scalar p = extract(b, boxes, {group, index, axis});
    Scalar q = extract(b, boxes, {group, index, axis + 2});
    side = {min(p, q), max(p, q)};
  }
  return box;
}

/// The area of the intersection, and that of the union.
static std::pair<Scalar, Scalar> getAreas(const Box &x, const Box &y) {
  Scalar areaX = 1, areaY = 1, common = 1;
  for (auto [p, q] : llvm::zip_equal(x, y)) {
    areaX = areaX * (p.high - p.low);
    areaY = areaY * (q.high - q.low);
    common = common * max(min(p.high, q.high) - max(p.low, q.low), 0);
  }
  return {common, areaX + areaY - common};
}

Scalar ChosenBoxes::get(Emitter &b, const Tensor &list, Dim index) const {
  return select(index < count, extract(b, list, min(index, count)), 0);
}

/// Only the eligible boxes take part. Each choice is one pass over them to
/// score them, and one to find the best.
ChosenBoxes chooseBoxes(Emitter &b, Tensor boxes, Tensor scores,
                        const GreedyChoice &rule) {
  Type type = scores.getElementType(), i64 = b.getI64Type();
  scores = requireShape(b, scores, {scores.dim(0), scores.dim(1)});
  if (boxes.getRank() == 2)
    boxes = unsqueeze(b, boxes, Dim(0));
  Dim groups = boxes.dim(0);
  boxes = requireShape(b, boxes, {groups, scores.dim(1), 4});
  b.require((groups == 1) | (groups == scores.dim(0)),
            "expected boxes for all classes or for each");
  auto getBoxAt = [&](ArrayRef<Dim> place) {
    return getBox(b, boxes, select(groups == 1, 0, place[0]), place[1]);
  };
  b.require(kindOf(type) == NumberKind::Float && boxes.getElementType() == type,
            "the boxes and the scores must hold floats of one type");
  Tensor places =
      findNonZero(b, elementwise(b, scores, [&](ArrayRef<Scalar> e) {
                    return rule.isEligible(e[0]);
                  }));
  Dim candidates = places.dim(0);
  Dim room = candidates.is(0) ? 0 : min(rule.quota, candidates);
  auto toIndex = [&](Scalar x) { return convert(b, x, b.getIndexType()); };
  auto getPlace = [&](Dim candidate) -> Shape {
    return {toIndex(extract(b, places, {candidate, 0})),
            toIndex(extract(b, places, {candidate, 1}))};
  };
  auto gather = [&](function_ref<Scalar(ArrayRef<Dim>)> read) {
    return generate(b, candidates, {places, boxes, scores},
                    [&](ArrayRef<Dim> at) { return read(getPlace(at[0])); });
  };
  // A list for each of these lets the passes run on vectors.
  Tensor classes = gather([&](ArrayRef<Dim> place) {
    return convert(b, place[0], b.getI32Type());
  });
  Tensors sides;
  for (int side : {0, 1, 2, 3})
    sides.push_back(gather([&](ArrayRef<Dim> place) {
      Interval span = getBoxAt(place)[side / 2];
      return side % 2 ? span.high : span.low;
    }));
  auto toBox = [](ArrayRef<Scalar> e) {
    return Box{{{e[0], e[1]}, {e[2], e[3]}}};
  };

  enum : uint8_t { Live, Count, Tally, Classes, Boxes, Scores };
  Scalar dropped = lowest(b, type), zero = b.scalar(0, i64);
  auto choose = [&](Dim turn, Dim best, ArrayRef<Tensor> state) -> Tensors {
    Shape place = getPlace(best);
    Scalar tally = extract(b, state[Tally], place[0]) + 1;
    Scalar hasRoom = toIndex(tally) < rule.quotaPerClass;
    Scalar ownClass = extract(b, classes, best);
    Box chosen = getBoxAt(place);
    Scalar score = extract(b, state[Live], best);
    Tensors operands = sides;
    operands.append({classes, state[Live]});
    Tensor live = elementwise(b, operands, [&](ArrayRef<Scalar> e) {
      auto [common, either] = getAreas(toBox(e), chosen);
      Scalar next = rule.rescore(e[5], select(common > 0, common / either, 0));
      return select(e[4] == ownClass,
                    select(rule.isEligible(next) & hasRoom, next, dropped),
                    e[5]);
    });
    return {insert(b, live, best, dropped),
            insert(b, state[Count], {}, convert(b, turn + 1, i64)),
            insert(b, state[Tally], place[0], tally),
            insert(b, state[Classes], turn, convert(b, place[0], i64)),
            insert(b, state[Boxes], turn, convert(b, place[1], i64)),
            insert(b, state[Scores], turn, score)};
  };
  auto step = [&](ArrayRef<Dim> turn, ArrayRef<Tensor> state) {
    auto keep = [&] { return Tensors(state); };
    // After a turn that chose nothing, no other will.
    return branch(
        b, toIndex(toScalar(b, state[Count])) == turn[0],
        [&] {
          Dim best = toIndex(toScalar(
              b, argExtreme(b, Extreme::Max, Tie::First, state[Live], 0,
                            /*keepDims=*/false, i64, NaNRule::Skipped)));
          return branch(
              b, extract(b, state[Live], best) > dropped,
              [&] { return choose(turn[0], best, state); }, keep);
        },
        keep);
  };
  // The lists have a spare element, so `get` can read one even if none is
  // chosen.
  Tensors last = iterate(
      b, room,
      {gather([&](ArrayRef<Dim> place) { return extract(b, scores, place); }),
       fill(b, {}, zero), fill(b, scores.dim(0), zero), fill(b, room + 1, zero),
       fill(b, room + 1, zero), fill(b, room + 1, b.scalar(0, type))},
      {places, boxes}, step);
  return {toIndex(toScalar(b, last[Count])), last[Classes], last[Boxes],
          last[Scores]};
}

/// A box of a negative size has no area.
static Tensor toCorners(Emitter &b, const Tensor &boxes) {
  return generate(b, boxes.getShape(), boxes, [&](ArrayRef<Dim> at) {
    Scalar center = extract(b, boxes, {at[0], at[1], at[2] % 2});
    Scalar half = max(extract(b, boxes, {at[0], at[1], at[2] % 2 + 2}), 0) / 2;
    return select(at[2] < 2, center - half, center + half);
  });
}

/// Scores in the same order, with minus infinity for just those that are not
/// above `limit`. Without one, NaN is the best.
static Tensor markCandidates(Emitter &b, const Tensor &scores,
                             const Tensor &limit) {
  auto type = cast<FloatType>(scores.getElementType());
  APFloat least =
      APFloat::getLargest(type.getFloatSemantics(), /*Negative=*/true);
  Scalar bound = limit
                     ? toScalar(b, limit)
                     : Scalar(b, b.constant(FloatAttr::get(type, least)), type);
  return elementwise(b, scores, [&](ArrayRef<Scalar> e) {
    return limit ? select(e[0] > bound, e[0], lowest(b, type))
                 : select(isNaN(e[0]), highest(b, type), max(e[0], bound));
  });
}

Tensor suppressNonMaxima(Emitter &b, Tensor boxes, Tensor scores,
                         const Suppression &rule) {
  Shape shape = {scores.dim(0), scores.dim(1), scores.dim(2)};
  scores = requireShape(b, scores, shape);
  boxes = requireShape(b, boxes, {shape[0], shape[2], 4});
  Type type = scores.getElementType(), i64 = b.getI64Type();
  if (!b.require(isa<FloatType>(type), "the scores must hold floats"))
    return b.placeholder();
  if (rule.isCentered)
    boxes = toCorners(b, boxes);
  scores = markCandidates(b, scores, rule.scoreLimit);
  Dim quota = rule.quota ? clamp(unwrapDim(b, rule.quota), 0, shape[2]) : 0;
  Scalar limit = rule.overlapLimit ? toScalar(b, rule.overlapLimit) : 0;
  auto isEligible = [&](Scalar score) { return score > lowest(b, type); };
  auto rescore = [&](Scalar score, Scalar overlap) {
    return select((overlap > 0) & (overlap > limit), lowest(b, type), score);
  };

  auto visit = [&](ArrayRef<Dim> place, ArrayRef<Tensor> state) -> Tensors {
    Tensor ofClass =
        sliceAxis(b, selectAlongAxis(b, scores, 0, place[0]), 0, place[1], 1);
    ChosenBoxes chosen =
        chooseBoxes(b, selectAlongAxis(b, boxes, 0, place[0]), ofClass,
                    {quota, quota, isEligible, rescore});
    Tensor rows =
        generate(b, {chosen.count, 3}, chosen.boxes, [&](ArrayRef<Dim> at) {
          return select(
              at[1] == 2, chosen.get(b, chosen.boxes, at[0]),
              convert(b, select(at[1] == 0, place[0], place[1]), i64));
        });
    Dim count = unwrapDim(b, state[1]);
    return {insertSlice(b, state[0], rows, {count, 0}),
            wrapDim(b, count + chosen.count)};
  };
  Tensors last = iterate(
      b, {shape[0], shape[1]},
      {uninitialized(b, {shape[0] * shape[1] * quota, 3}, i64), wrapDim(b, 0)},
      {boxes, scores}, visit);
  return sliceAxis(b, last[0], 0, 0, unwrapDim(b, last[1]));
}

} // namespace mlird::lowering
