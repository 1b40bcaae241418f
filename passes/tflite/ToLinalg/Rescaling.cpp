//===- Rescaling.cpp - Fixed-point multiplication of an i32 ---------------===//

#include "passes/tflite/ToLinalg/Rescaling.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/MathFunctions.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

/// The kernels round a product p to `high = (p + 2^30) >> 31`, and that to
/// `(high + 2^(n - 1)) >> n`. Shifts that round down can be merged, which gives
/// `(p + 2^30 + 2^(30 + n)) >> (31 + n)`. A half goes away from zero if a
/// negative `high` loses 1 first. It does no harm that a `high` of 0 may too.
std::optional<Rescaling> Rescaling::of(Multiplier factor, int64_t reach,
                                       bool halfGoesUp) {
  constexpr int64_t one = int64_t{1} << 31;
  // With no second rounding, everything is doubled to shift by 32 as well.
  int64_t left = std::max<int64_t>(factor.exponent + 1, 0);
  if (factor.significand == 0)
    return Rescaling{0, 0, 0, 0, 0};
  if (left > 31 || reach > (INT32_MAX >> left))
    return std::nullopt;
  if (left > 0)
    return Rescaling{left, factor.significand, one, one, 0};
  int64_t right = -factor.exponent - 1, addend = one / 2 + (one << right);
  return Rescaling{0, factor.significand, addend,
                   halfGoesUp ? addend : addend - one, right};
}

static Scalar apply(Emitter &b, Scalar x, Scalar left, Scalar significand,
                    Scalar addend, Scalar negativeAddend, Scalar right) {
  Type i64 = b.getI64Type();
  Scalar product =
      convert(b, shiftLeft(x, left), i64) * convert(b, significand, i64);
  if (!addend.isSameAs(negativeAddend))
    addend = select(product < 0, b.scalar(negativeAddend, i64), addend);
  return shiftRight(convert(b, shiftRight(product + addend, 32), x.getType()),
                    right);
}

Scalar rescaleWithin(Scalar x, int64_t reach, double factor) {
  if (!x.getType() || x.getType().isInteger(64))
    return rescale(x, factor);
  Emitter &b = *x.getEmitter();
  std::optional<Rescaling> r =
      Rescaling::of(Multiplier::of(factor), reach, /*halfGoesUp=*/false);
  if (!r)
    return convert(b, rescale(convert(b, x, b.getI64Type()), factor),
                   x.getType());
  return apply(b, x, r->left, r->significand, r->addend, r->negativeAddend,
               r->right);
}

Tensor storeRescaled(Emitter &b, const Tensor &sums, const Tensor &bias,
                     ArrayRef<Rescaling> channels, const Quantization &to,
                     Activation bounds) {
  auto list = [&]<typename T>(T, int64_t Rescaling::*member) {
    SmallVector<T> values;
    for (const Rescaling &channel : channels)
      values.push_back(static_cast<T>(channel.*member));
    return vectorOf<T>(b, b.getIntegerType(8 * sizeof(T)), values);
  };
  Tensors operands = {sums,
                      bias,
                      list(int32_t(), &Rescaling::left),
                      list(int32_t(), &Rescaling::significand),
                      list(int32_t(), &Rescaling::right),
                      list(int64_t(), &Rescaling::addend)};
  // After a ReLU it does not matter how a negative number was rounded.
  if (getStepRange(to, bounds).first < 0 && llvm::any_of(
                                                channels,
                                                [](const Rescaling &channel) {
                                                  return channel.addend !=
                                                         channel.negativeAddend;
                                                }))
    operands.push_back(list(int64_t(), &Rescaling::negativeAddend));
  return elementwise(b, operands, [&](ArrayRef<Scalar> e) {
    return store(b, apply(b, e[0] + e[1], e[2], e[3], e[5], e.back(), e[4]), to,
                 bounds);
  });
}

} // namespace mlird::tflite
