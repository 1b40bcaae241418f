//===- Range.cpp - Evenly spaced numbers ----------------------------------===//

#include "passes/lowering/Builders/Range.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

static Tensor integerRange(Emitter &b, Scalar start, Scalar limit,
                           Scalar step) {
  Type type = start.getType();
  for (Scalar *x : {&start, &limit, &step})
    *x = convert(b, *x, b.getIndexType());
  Scalar isAhead = select(step > 0, start<limit, start> limit);
  Dim distance = select(isAhead, limit - start, 0);
  // Only a distance of 2^63 or more wraps, or traps in the division.
  bool isWide = type.isIndex() || type.getIntOrFloatBitWidth() >= 64;
  if (isWide && !((start >= 0).is(true) && (step > 0).is(true)))
    requireShowing(b,
                   (!isAhead) |
                       select(step > 0, distance > 0,
                              (distance < 0) & (distance != INT64_MIN)),
                   "the range from {0} to {1} is too long", {start, limit});
  Dim count = ceilDiv(distance, step);
  return generate(b, count, {}, [&](ArrayRef<Dim> position) {
    return convert(b, start + position[0] * step, type);
  });
}

static Tensor realRange(Emitter &b, Scalar start, Scalar limit, Scalar step,
                        RangeRounding rounding) {
  Type type = start.getType();
  auto round = [&](Scalar x) {
    return widen(convert(b, x, rounding.arithmetic));
  };
  auto toQuotient = [&](Scalar x) {
    return widen(convert(b, x, rounding.quotient));
  };
  for (Scalar *x : {&start, &limit, &step})
    *x = round(*x);
  Scalar distance = toQuotient(round(limit - start));
  Scalar steps = ceil(toQuotient(distance / toQuotient(step)));
  b.require(steps < 0x1p63, "the length is too large or not a number");
  Dim count = max(convert(b, steps, b.getIndexType()), 0);
  Tensor elements = generate(b, count, {}, [&](ArrayRef<Dim> position) {
    return convert(b,
                   rounding.accumulates
                       ? select(position[0] == 0, start, step)
                       : start + round(round(position[0]) * step),
                   type);
  });
  return rounding.accumulates ? cumulate(b, elements, 0, {Reduction::Sum})
                              : elements;
}

Tensor range(Emitter &b, Scalar start, Scalar limit, Scalar step,
             RangeRounding rounding) {
  if (b.hasFailed())
    return b.placeholder();
  Type type = start.getType();
  limit = b.scalar(limit, type);
  step = b.scalar(step, type);
  if (!b.require(widen(step) != 0, "delta must not be 0"))
    return b.placeholder();
  return isInteger(type) ? integerRange(b, start, limit, step)
                         : realRange(b, start, limit, step, rounding);
}

} // namespace mlird::lowering
