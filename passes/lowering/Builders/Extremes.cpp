//===- Extremes.cpp - How far floats reach from zero ----------------------===//

#include "passes/lowering/Builders/Extremes.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/MathFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// Compares bits, since a maximum of floats that keeps NaN takes several
/// instructions. The greatest signed integer is the float farthest above 0, and
/// the greatest unsigned one that farthest below it.
Extremes findExtremesWithZero(Emitter &b, const Tensor &x, const Axes &axes) {
  Type real = x.getElementType();
  if (!b.require(kindOf(real) == NumberKind::Float,
                 "expected floats, but got {0}", real))
    return {b.placeholder(), b.placeholder()};
  unsigned width = real.getIntOrFloatBitWidth();
  Type above = b.getIntegerType(width);
  Type below = b.getIntegerType(width, /*isSigned=*/false);
  auto find = [&](Scalar start) {
    auto step = [&](ArrayRef<Scalar> held, ArrayRef<Scalar> e,
                    ArrayRef<Dim>) -> Scalars {
      return {max(held[0], bitcast(b, e[0], start.getType()))};
    };
    return elementwise(
        b, reduce(b, x, axes, start, step),
        [&](ArrayRef<Scalar> e) { return bitcast(b, e[0], real); });
  };
  // A reduction with two results would get no vectors.
  Tensor low = find(/*start=*/convert(b, lowest(b, above), below));
  return {low, find(b.scalar(0, above))};
}

} // namespace mlird::lowering
