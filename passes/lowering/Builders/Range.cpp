//===- Range.cpp - Evenly spaced numbers ----------------------------------===//

#include "passes/lowering/Builders/Range.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Tensor range(Emitter &b, Scalar start, Scalar limit, Scalar step,
             Type realType) {
  if (b.hasFailed())
    return b.placeholder();
  Type type = start.getType();
  Type wide = isInteger(type) ? b.getIndexType() : realType;
  for (Scalar *x : {&start, &limit, &step})
    *x = convert(b, b.scalar(*x, type), wide);
  b.require(step != 0, "delta must not be 0");
  Scalar steps = isInteger(type) ? ceilDiv(limit - start, step)
                                 : ceil((limit - start) / step);
  Dim count = max(convert(b, steps, b.getIndexType()), 0);
  return generate(b, count, {}, [&](ArrayRef<Dim> position) {
    return convert(b, start + convert(b, position[0], wide) * step, type);
  });
}

} // namespace mlird::lowering
