//===- Series.cpp - What special functions are made of --------------------===//

#include "passes/lowering/Core/Series.h"

#include "passes/lowering/Core/ScalarControlFlow.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

Scalar toDouble(Scalar x) {
  return convert(*x.getEmitter(), x, x.getEmitter()->getF64Type());
}

Scalar inTypeOf(Scalar original, Scalar result) {
  return convert(*original.getEmitter(), result, original.getType());
}

Scalar polynomial(Scalar x, ArrayRef<double> coefficients) {
  Scalar sum = coefficients.back();
  for (double next : llvm::reverse(coefficients.drop_back()))
    sum = sum * x + next;
  return sum;
}

Scalar polynomial(Scalar x, int terms, function_ref<double(int)> coefficient) {
  return polynomial(x, llvm::map_to_vector(llvm::seq(terms), coefficient));
}

/// By Lentz's method, which keeps the ratios of successive numerators and of
/// successive denominators.
Scalar continuedFraction(Scalar first,
                         function_ref<std::pair<Scalar, Scalar>(Scalar)> term) {
  // The limit is far above what any caller needs, and only makes the end sure.
  constexpr double tiny = 1e-300, tolerance = 3e-16, maxTerms = 1e6;
  Emitter &b = *first.getEmitter();
  auto number = [&](double x) { return b.scalar(x, b.getF64Type()); };
  auto avoidZero = [](Scalar x) { return select(x == 0, tiny, x); };
  enum { Value, Upper, Lower, Change, Count };
  auto isMoving = [](ArrayRef<Scalar> state) {
    Scalar differs = abs(state[Change] - 1) > tolerance;
    return differs & (state[Count] < maxTerms);
  };
  auto step = [&](ArrayRef<Scalar> state) -> Scalars {
    Scalar n = state[Count] + 1;
    auto [above, beside] = term(n);
    Scalar upper = avoidZero(beside + above / state[Upper]);
    Scalar lower = avoidZero(beside + above / state[Lower]);
    Scalar change = upper / lower;
    return {state[Value] * change, upper, lower, change, n};
  };
  Scalar start = avoidZero(first);
  return repeatWhile(b, {start, start, number(INFINITY), number(0), number(0)},
                     isMoving, step)[Value];
}

} // namespace mlird::lowering
