//===- LoopBuilder.cpp - What a dialect builds for unrolling --------------===//

#include "passes/loops/Transforms/LoopBuilder.h"

#include "passes/loops/Analysis/Term.h"

using namespace mlir;

namespace mlird::loops {

Unrolled LoopBuilder::createUnrolledLoop(OpBuilder &builder, Location location,
                                         uint64_t trips, uint64_t factor,
                                         ValueRange inits,
                                         BodyBuilder body) const {
  Type type = getIterationType(builder, trips);
  unsigned width = *getScalarWidth(type);
  auto buildCopies = [&](OpBuilder &inside, Value first, ValueRange entry) {
    Values state = body(inside, first, entry);
    for (uint64_t copy = 1; copy < factor; ++copy) {
      Counter offset{APInt(width, copy), APInt(width, 1)};
      Value iteration = createCounter(inside, location, type, offset, first);
      state = body(inside, iteration, state);
    }
    return state;
  };

  uint64_t end = trips - trips % factor;
  Unrolled unrolled{inits};
  if (end != 0)
    unrolled =
        createLoop(builder, location, type, end, factor, inits, buildCopies);
  for (uint64_t number = end; number < trips; ++number) {
    Value iteration =
        createConstant(builder, location, type, APInt(width, number));
    unrolled.results = body(builder, iteration, unrolled.results);
  }
  return unrolled;
}

} // namespace mlird::loops
