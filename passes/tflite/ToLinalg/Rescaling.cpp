//===- Rescaling.cpp - Fixed-point multiplication of an i32 ---------------===//
//
// The kernels round a product p to `high = (p + 2^30) >> 31`, and that to
// `(high + 2^(n - 1)) >> n`. Shifts that round down can be merged:
//
//   (p + 2^30 + 2^(30 + n)) >> (31 + n)   =   ((p >> 30) + 1 + 2^n) >> (1 + n)
//
// A half goes away from zero if a negative `high` loses 1 first. The sign of p
// may decide that, since a `high` of 0 gives 0 either way.
//
//===----------------------------------------------------------------------===//

#include "passes/tflite/ToLinalg/Rescaling.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/MathFunctions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {
namespace {

/// The numbers of one of two formulas, where p = (x << left) * significand:
///
///   short:   ((p >> 32) + addend) >> right
///   long:    ((p + addend) >> 32) >> right
///
/// The short one is all in 32 bits, and needs two spare bits in x.
struct Formula {
  int64_t left = 0, significand = 0, right = 0;
  /// The second is for a negative p.
  int64_t addend = 0, negativeAddend = 0;
};

} // namespace

static bool canShift(const Rescaling &r, int64_t left) {
  return r.factor.significand == 0 ||
         (left < 32 && r.reach <= (INT32_MAX >> left));
}

static std::optional<Formula> findShortFormula(const Rescaling &r) {
  auto [significand, exponent] = r.factor;
  int64_t left = std::max<int64_t>(exponent, 0) + 2, n = left - 2 - exponent;
  if (!canShift(r, left))
    return std::nullopt;
  // A number of 29 bits is less than half of 2^31.
  if (significand == 0 || n == 31)
    return Formula();
  if (n == 0)
    return Formula{left, significand, 1, 1, 1};
  int64_t addend = 1 + (int64_t{1} << n);
  return Formula{left, significand, n + 1, addend,
                 r.halfGoesUp ? addend : addend - 2};
}

static std::optional<Formula> findLongFormula(const Rescaling &r) {
  constexpr int64_t one = int64_t{1} << 31;
  auto [significand, exponent] = r.factor;
  // With no second rounding, everything is doubled to shift by 32 as well.
  int64_t left = std::max<int64_t>(exponent + 1, 0);
  if (!canShift(r, left))
    return std::nullopt;
  if (left > 0)
    return Formula{left, significand, 0, one, one};
  int64_t right = -exponent - 1, addend = one / 2 + (one << right);
  return Formula{0, significand, right, addend,
                 r.halfGoesUp ? addend : addend - one};
}

static Scalar multiplyHigh(Emitter &b, Scalar x, Scalar y) {
  if (y.is(1 << 30))
    return shiftRight(x, 2);
  Type i32 = b.getI32Type();
  Value first = b.materialize(x, i32), second = b.materialize(y, i32);
  if (b.hasFailed())
    return {};
  return Scalar(b, arith::MulSIExtendedOp::create(b, first, second).getHigh(),
                i32);
}

/// `numbers` are those of a formula, in their order there.
static Scalar apply(Emitter &b, Scalar x, ArrayRef<Scalar> numbers,
                    bool isShort) {
  Type type = b.getIntegerType(isShort ? 32 : 64);
  x = shiftLeft(x, numbers[0]);
  Scalar product = isShort ? multiplyHigh(b, x, numbers[1])
                           : convert(b, x, type) * convert(b, numbers[1], type);
  Scalar addend = numbers[3];
  if (!addend.isSameAs(numbers.back()))
    addend = select(product < 0, b.scalar(numbers.back(), type), addend);
  Scalar sum = product + addend;
  if (!isShort)
    sum = convert(b, shiftRight(sum, 32), x.getType());
  return shiftRight(sum, numbers[2]);
}

Scalar rescaleWithin(Scalar x, int64_t reach, double factor, bool halfGoesUp) {
  if (!x.getType() || x.getType().isInteger(64))
    return rescale(x, factor, halfGoesUp);
  Emitter &b = *x.getEmitter();
  std::optional<Formula> f =
      findShortFormula({Multiplier::of(factor), reach, halfGoesUp});
  if (!f)
    return convert(b,
                   rescale(convert(b, x, b.getI64Type()), factor, halfGoesUp),
                   x.getType());
  return apply(
      b, x, {f->left, f->significand, f->right, f->addend, f->negativeAddend},
      /*isShort=*/true);
}

bool staysInRange(const Rescaling &channel) {
  return findLongFormula(channel).has_value();
}

Tensor storeRescaled(Emitter &b, const Tensor &sums, const Tensor &bias,
                     ArrayRef<Rescaling> channels, const Quantization &to,
                     Activation bounds) {
  bool isShort = llvm::all_of(channels, [](const Rescaling &channel) {
    return findShortFormula(channel).has_value();
  });
  SmallVector<Formula> formulas =
      llvm::map_to_vector(channels, [&](const Rescaling &channel) {
        return (isShort ? findShortFormula : findLongFormula)(channel).value_or(
            Formula());
      });
  Tensors operands = {sums, bias};
  auto addOperand = [&](int64_t Formula::*member, unsigned width) {
    SmallVector<APInt> values =
        llvm::map_to_vector(formulas, [&](const Formula &formula) {
          return APInt(width, formula.*member, /*isSigned=*/true);
        });
    operands.push_back(vectorOf<APInt>(b, b.getIntegerType(width), values));
  };
  for (auto member : {&Formula::left, &Formula::significand, &Formula::right})
    addOperand(member, 32);
  addOperand(&Formula::addend, isShort ? 32 : 64);
  if (storesNegativeSteps(to, bounds) &&
      llvm::any_of(formulas, [](const Formula &formula) {
        return formula.addend != formula.negativeAddend;
      }))
    addOperand(&Formula::negativeAddend, isShort ? 32 : 64);
  return elementwise(b, operands, [&](ArrayRef<Scalar> e) {
    return store(b, apply(b, e[0] + e[1], e.drop_front(2), isShort), to,
                 bounds);
  });
}

} // namespace mlird::tflite
