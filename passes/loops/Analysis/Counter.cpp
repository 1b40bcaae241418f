//===- Counter.cpp - Integers that advance by a step ----------------------===//

#include "passes/loops/Analysis/Counter.h"

using llvm::APInt;

namespace mlird::loops {

static APInt divideUp(const APInt &a, const APInt &b) {
  return llvm::APIntOps::RoundingUDiv(a, b, APInt::Rounding::UP);
}

/// The least n with low <= n * step mod modulus <= high, where 0 < low.
static std::optional<APInt> findMultiple(const APInt &step,
                                         const APInt &modulus, const APInt &low,
                                         const APInt &high) {
  if (step.isZero())
    return std::nullopt;
  APInt direct = divideUp(low, step);
  if ((direct * step).ule(high))
    return direct;
  // The first lap jumps over the interval. The number of laps answers the same
  // question modulo the step, so the numbers shrink as in Euclid's algorithm.
  std::optional<APInt> laps = findMultiple(
      modulus.urem(step), step, step - high.urem(step), step - low.urem(step));
  if (!laps)
    return std::nullopt;
  return divideUp(low + *laps * modulus, step);
}

std::optional<uint64_t>
Counter::findExit(const llvm::ConstantRange &range) const {
  if (!range.contains(start))
    return 0;
  if (range.isFullSet())
    return std::nullopt;
  unsigned width = start.getBitWidth(), wide = 2 * width + 1;
  std::optional<APInt> exit =
      findMultiple(step.zext(wide), APInt::getOneBitSet(wide, width),
                   (range.getUpper() - start).zext(wide),
                   (range.getLower() - 1 - start).zext(wide));
  if (!exit)
    return std::nullopt;
  return exit->getZExtValue();
}

} // namespace mlird::loops
