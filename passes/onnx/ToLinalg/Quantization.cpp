//===- Quantization.cpp - Between reals and stored integers ---------------===//

#include "passes/onnx/ToLinalg/Quantization.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Extremes.h"
#include "passes/lowering/Builders/LoopNest.h"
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

Tensor dequantize(Emitter &b, const Quantized &x) {
  Tensor reals =
      elementwise(b, {x.stored, x.scale, x.zero}, [&](ArrayRef<Scalar> e) {
        return dequantize(b, e[0], e[1], e[2]);
      });
  return requireShape(b, reals, x.stored.getShape());
}

Quantized getQuantized(Emitter &b, Node &node, const Tensor &stored,
                       unsigned scale, unsigned zero) {
  Type type = stored.getElementType();
  b.require(isInteger(type), "expected integers, but got {0}", type);
  auto read = [&](unsigned index) {
    Tensor x = node.input(index);
    return x.getStaticCount() == 1 ? reshape(b, x, {}) : x;
  };
  return {stored, read(scale),
          node.has(zero) ? read(zero) : fill(b, {}, b.scalar(0, type))};
}

Quantized quantizeDynamically(Emitter &b, const Tensor &x) {
  Type byte = b.getIntegerType(8, /*isSigned=*/false);
  Axes all{Scalars(x.getRank(), true), /*keepDims=*/false};
  Extremes extremes = findExtremesWithZero(b, x, all);
  Scalar low = toScalar(b, extremes.low), high = toScalar(b, extremes.high);
  Scalar scale = select(high == low, 1, high - low) / UINT8_MAX;
  Scalar zero = convert(b, roundToEven(-low / scale), byte);
  Scalar realZero = convert(b, zero, widenType(x.getElementType()));
  Tensor y = elementwise(b, x, [&](ArrayRef<Scalar> e) {
    return roundToStored(b, widen(e[0] / scale), realZero, byte);
  });
  return {y, fill(b, {}, scale), fill(b, {}, zero)};
}

Tensor multiplyQuantized(Emitter &b, const Quantized &x, const Quantized &y,
                         const Tensor &bias) {
  Tensor sums = matmul(b, center(b, x.stored, x.zero),
                       center(b, y.stored, y.zero), b.getI32Type());
  Tensors operands = {
      sums, computeAs(b, b.getF32Type(), {x.scale, y.scale},
                      [](ArrayRef<Scalar> e) { return e[0] * e[1]; })};
  if (bias)
    operands.push_back(bias);
  Tensor result =
      computeAs(b, y.scale.getElementType(), operands, [&](ArrayRef<Scalar> e) {
        return bias ? e[0] * e[1] + e[2] : e[0] * e[1];
      });
  return requireShape(b, result, sums.getShape());
}

} // namespace mlird::onnx
