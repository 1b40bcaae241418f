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

/// Whether the intersection over the union is above `limit`.
static Scalar overlaps(const Box &x, const Box &y, Scalar limit) {
  Scalar areaX = 1, areaY = 1, common = 1;
  for (auto [p, q] : llvm::zip_equal(x, y)) {
    areaX = areaX * (p.high - p.low);
    areaY = areaY * (q.high - q.low);
    common = common * max(min(p.high, q.high) - max(p.low, q.low), 0);
  }
  return (common > 0) & (common / (areaX + areaY - common) > limit);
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

} // namespace mlird::lowering
