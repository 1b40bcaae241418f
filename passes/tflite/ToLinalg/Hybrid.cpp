//===- Hybrid.cpp - Floats that meet quantized weights --------------------===//

#include "passes/tflite/ToLinalg/Hybrid.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Extremes.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

static Scalar roundToByte(Emitter &b, Scalar x) {
  return convert(b, roundWithin(b, x, INT8_MIN, INT8_MAX), b.getI8Type());
}

/// To [-127, 127], with 0 in the middle.
static DynamicSteps quantizeSymmetric(Emitter &b, const Tensor &x,
                                      const Tensor &low, const Tensor &high) {
  Tensor reach = elementwise(b, {low, high}, [](ArrayRef<Scalar> e) {
    Scalar greatest = max(-e[0], e[1]);
    return select(greatest > 0, greatest, INT8_MAX);
  });
  Tensor factor =
      elementwise(b, reach, [](ArrayRef<Scalar> e) { return INT8_MAX / e[0]; });
  Tensor steps = elementwise(b, {x, factor}, [&](ArrayRef<Scalar> e) {
    return roundToByte(b, e[0] * e[1]);
  });
  return {convert(b, steps, b.getI32Type()),
          elementwise(b, reach,
                      [](ArrayRef<Scalar> e) { return e[0] / INT8_MAX; })};
}

/// To [-128, 127], with 0 where it falls between `low` and `high`.
static DynamicSteps quantizeAsymmetric(Emitter &b, const Tensor &x,
                                       const Tensor &low, const Tensor &high) {
  Type f32 = b.getF32Type(), f64 = b.getF64Type();
  Tensor exact = computeAs(b, f64, {low, high}, [](ArrayRef<Scalar> e) {
    Scalar range = max(e[1], 0) - min(e[0], 0);
    return select(range > 0, range / UINT8_MAX, 1);
  });
  Tensor zero = computeAs(b, f64, {low, high, exact}, [](ArrayRef<Scalar> e) {
    Scalar below = -min(e[0], 0) / e[2], above = max(e[1], 0) / e[2];
    return roundAway(
        select(below + 1 < above, below + INT8_MIN, INT8_MAX - above));
  });
  Tensor scales = convert(b, exact, f32);
  Tensor factor =
      elementwise(b, scales, [](ArrayRef<Scalar> e) { return 1 / e[0]; });
  Tensor stored = elementwise(
      b, {x, factor, convert(b, zero, f32)},
      [&](ArrayRef<Scalar> e) { return roundToByte(b, e[2] + e[0] * e[1]); });
  Tensor steps =
      computeAs(b, b.getI32Type(), {stored, convert(b, zero, b.getI8Type())},
                [](ArrayRef<Scalar> e) { return e[0] - e[1]; });
  return {steps, scales};
}

DynamicSteps quantizeByRange(Emitter &b, const Tensor &x, const Axes &axes,
                             bool isAsymmetric) {
  auto [low, high] = findExtremesWithZero(b, x, axes);
  return (isAsymmetric ? quantizeAsymmetric : quantizeSymmetric)(b, x, low,
                                                                 high);
}

} // namespace mlird::tflite
