//===- Quantization.cpp - Between reals and stored integers ---------------===//

#include "passes/onnx/ToLinalg/Quantization.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/Conversions.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

Tensor center(Emitter &b, const Tensor &x, const Tensor &zeroPoint) {
  b.require(isInteger(x.getElementType()), "expected integers, but got {0}",
            x.getElementType());
  if (!zeroPoint)
    return convert(b, x, b.getI32Type());
  Tensor centered = computeAs(b, b.getI32Type(), {x, zeroPoint},
                              [](ArrayRef<Scalar> e) { return e[0] - e[1]; });
  return requireShape(b, centered, x.getShape());
}

Scalar dequantize(Emitter &b, Scalar stored, Scalar scale, Scalar zero) {
  Type f32 = b.getF32Type();
  return (castNumber(b, stored, f32) - castNumber(b, zero, f32)) *
         castNumber(b, scale, f32);
}

/// The numbers around 1.5 * 2^23 are one apart in f32. So to add that rounds to
/// even and leaves the integer in the low bits, on every CPU in one
/// instruction.
Scalar roundToStored(Emitter &b, Scalar steps, Scalar zero, Type type) {
  Type real = steps.getType();
  if (b.hasFailed() || !type.isInteger() || type.getIntOrFloatBitWidth() > 16 ||
      !(real.isF32() || real.isF64()))
    return convert(b, roundToEven(steps) + zero, type);
  Scalar low = convert(b, lowest(b, type), real) - zero;
  Scalar high = convert(b, highest(b, type), real) - zero;
  // Without a sign, the lower bound is the right answer for NaN too.
  if (kindOf(type) == NumberKind::Signed)
    steps = select(isNaN(steps), -zero, steps);
  steps = select(steps > low, steps, low);
  steps = select(steps < high, steps, high);
  Scalar shifted = steps + (real.isF32() ? 0x1.8p23 : 0x1.8p52) + zero;
  Type bits = b.getIntegerType(real.getIntOrFloatBitWidth());
  return convert(b, bitcast(b, shifted, bits), type);
}

} // namespace mlird::onnx
