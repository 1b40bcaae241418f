//===- Suppression.cpp - Non-maximum suppression of boxes -----------------===//

#include "passes/lowering/Builders/Suppression.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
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

static Box getBox(Emitter &b, const Tensor &boxes, Dim batch, Dim index,
                  bool isCentered) {
  Box box;
  for (auto [axis, side] : llvm::enumerate(box)) {
    Scalar p = extract(b, boxes, {batch, index, axis});
    Scalar q = extract(b, boxes, {batch, index, axis + 2});
    side = isCentered ? Interval{p - q / 2, p + q / 2}
                      : Interval{min(p, q), max(p, q)};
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

/// Whether the intersection over the union is above `limit`.
static Scalar overlaps(const Box &x, const Box &y, Scalar limit) {
  auto [common, either] = getAreas(x, y);
  return (common > 0) & (common / either > limit);
}

/// Visits the boxes of each class from the best score down. One that is still
/// a candidate then is chosen, and strikes out the later ones that it overlaps.
Tensor suppressNonMaxima(Emitter &b, Tensor boxes, Tensor scores,
                         const Suppression &rule) {
  Shape shape = {scores.dim(0), scores.dim(1), scores.dim(2)};
  scores = requireShape(b, scores, shape);
  boxes = requireShape(b, boxes, {shape[0], shape[2], 4});
  b.require(kindOf(boxes.getElementType()) == NumberKind::Float,
            "the boxes must hold floats");
  Scalar quota = rule.quota ? toScalar(b, rule.quota) : 0;
  Scalar limit = rule.overlapLimit ? toScalar(b, rule.overlapLimit) : 0;
  Scalar least = rule.scoreLimit ? toScalar(b, rule.scoreLimit) : 0;

  Tensors ranked = topK(b, Extreme::Max, scores, shape[2], 2);
  Tensor candidates = elementwise(b, ranked[0], [&](ArrayRef<Scalar> score) {
    return b.scalar(rule.scoreLimit ? score[0] > least : true, b.getI1Type());
  });
  auto getRankedBox = [&](ArrayRef<Dim> place) {
    Dim index = convert(b, extract(b, ranked[1], place), b.getIndexType());
    return getBox(b, boxes, place[0], index, rule.isCentered);
  };
  auto strikeOut = [&](const Tensor &flags, ArrayRef<Dim> chosen) {
    Box best = getRankedBox(chosen);
    auto step = [&](ArrayRef<Dim> later, ArrayRef<Tensor> state) -> Tensors {
      Shape place = {chosen[0], chosen[1], chosen[2] + 1 + later[0]};
      Scalar isFar = !overlaps(best, getRankedBox(place), limit);
      return {insert(b, state[0], place, extract(b, state[0], place) & isFar)};
    };
    return iterate(b, shape[2] - 1 - chosen[2], flags, boxes, step).front();
  };
  auto visit = [&](ArrayRef<Dim> place, ArrayRef<Tensor> state) {
    Scalar count = extract(b, state[1], place.drop_back());
    return branch(
        b, extract(b, state[0], place) & (count < quota),
        [&] {
          return Tensors{strikeOut(state[0], place),
                         insert(b, state[1], place.drop_back(), count + 1)};
        },
        [&] { return Tensors{insert(b, state[0], place, false), state[1]}; });
  };
  Tensor counts = fill(b, {shape[0], shape[1]}, b.scalar(0, b.getI64Type()));
  Tensor chosen = findNonZero(
      b, iterate(b, shape, {candidates, counts}, boxes, visit).front());

  return generate(
      b, chosen.getShape(), {chosen, ranked[1]}, [&](ArrayRef<Dim> position) {
        Shape place;
        for (int64_t column : {0, 1, 2})
          place.push_back(convert(b, extract(b, chosen, {position[0], column}),
                                  b.getIndexType()));
        return select(position[1] == 2, extract(b, ranked[1], place),
                      extract(b, chosen, position));
      });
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
  boxes = unsqueeze(b, requireShape(b, boxes, {scores.dim(1), 4}), Dim(0));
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
      Interval span = getBox(b, boxes, 0, place[1], false)[side / 2];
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
    Box chosen = getBox(b, boxes, 0, place[1], false);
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

} // namespace mlird::lowering
