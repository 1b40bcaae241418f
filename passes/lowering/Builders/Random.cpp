//===- Random.cpp - Random numbers ----------------------------------------===//

#include "passes/lowering/Builders/Random.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

static constexpr StringLiteral counterName = "mlird.random_draws";

/// Output number `index` of the generator SplitMix64 that starts at `state`.
static Scalar splitMix(Emitter &b, Scalar state, Scalar index) {
  auto word = [&](uint64_t bits) {
    return b.scalar(static_cast<int64_t>(bits), b.getI64Type());
  };
  auto fold = [&](Scalar z, uint64_t shift) {
    return z ^ shiftRightLogical(z, word(shift));
  };
  Scalar z = state + (index + 1) * word(0x9e3779b97f4a7c15);
  z = fold(z, 30) * word(0xbf58476d1ce4e5b9);
  z = fold(z, 27) * word(0x94d049bb133111eb);
  return fold(z, 31);
}

/// Counts a draw, and gives the state that its elements come from.
static Scalar startDraw(Emitter &b, int64_t seed) {
  Type i64 = b.getI64Type();
  auto symbol = FlatSymbolRefAttr::get(b.getContext(), counterName);
  Value stored = ml_program::GlobalLoadOp::create(
      b, RankedTensorType::get({}, i64), symbol);
  Scalar draws = toScalar(b, Tensor(b, stored, i64));
  Tensor next = fill(b, {}, draws + 1);
  if (!b.hasFailed())
    ml_program::GlobalStoreOp::create(b, symbol, next.getValue());
  return splitMix(b, splitMix(b, b.scalar(seed, i64), b.scalar(0, i64)), draws);
}

/// A tensor whose elements `body` makes. Each call of its argument gives
/// another uniform number, up to `uses` of them.
static Tensor draw(Emitter &b, ArrayRef<Dim> shape, Type type, int64_t seed,
                   int64_t uses,
                   function_ref<Scalar(function_ref<Scalar()>)> body) {
  if (!b.require(kindOf(type) == NumberKind::Float,
                 "expected floats, but got {0}", type))
    return b.placeholder();
  Type i64 = b.getI64Type(), real = type.isF64() ? type : b.getF32Type();
  int digits = type.isF64() ? 53 : 24;
  Scalar state = startDraw(b, seed);
  return generate(b, shape, {}, [&](ArrayRef<Dim> position) {
    Dim flat = 0;
    for (auto [index, size] : llvm::zip_equal(position, shape))
      flat = flat * size + index;
    int64_t used = 0;
    return body([&] {
      Scalar bits = splitMix(b, state, convert(b, flat * uses + used++, i64));
      bits = shiftRightLogical(bits, b.scalar(64 - digits, i64));
      return convert(b, bits, real) * std::ldexp(1.0, -digits);
    });
  });
}

Tensor drawUniform(Emitter &b, ArrayRef<Dim> shape, Type type, int64_t seed) {
  return draw(b, shape, type, seed, 1,
              [](function_ref<Scalar()> next) { return next(); });
}

/// By the transform of Box and Muller.
Tensor drawNormal(Emitter &b, ArrayRef<Dim> shape, Type type, int64_t seed) {
  return draw(b, shape, type, seed, 2, [](function_ref<Scalar()> next) {
    Scalar radius = sqrt(-2 * log(1 - next()));
    return radius * cos(2 * llvm::numbers::pi * next());
  });
}

/// Counts the running totals of the weights that a uniform share of their sum
/// reaches.
Tensor drawCategories(Emitter &b, const Tensor &logits, Dim count,
                      int64_t seed) {
  b.require(logits.getRank() == 2, "expected rank 2, but got rank {0}",
            logits.getRank());
  Dim rows = logits.dim(0), columns = logits.dim(1);
  if (!requireShowing(b, (columns > 0) & (count >= 0),
                      "cannot draw {0} samples from {1} classes",
                      {count, columns}))
    return b.placeholder();
  Type f64 = b.getF64Type(), i64 = b.getI64Type();
  Tensor x = convert(b, logits, f64);
  Tensor peaks =
      reduce(b, Reduction::Max, x, Axes::of(b, 2, Dim(1), /*keepDims=*/true));
  Tensor weights = elementwise(
      b, {x, peaks}, [](ArrayRef<Scalar> e) { return exp(e[0] - e[1]); });
  Tensor totals = cumulate(b, weights, 1, {Reduction::Sum});
  Tensor shares = drawUniform(b, {rows, count}, f64, seed);

  LoopNest nest(b);
  AffineExpr row = nest.parallel(rows), sample = nest.parallel(count);
  nest.read(totals, {row, nest.reduction(columns)});
  nest.read(shares, {row, sample});
  auto body = [&](const LoopNest::Point &p) -> Scalars {
    Scalar sum = extract(b, totals, {p.index(row), columns - 1});
    return {p.accumulators[0] +
            convert(b, p.inputs[0] <= p.inputs[1] * sum, i64)};
  };
  return nest.reduce(b.scalar(0, i64), body).front();
}

void declareDrawCounter(ModuleOp module) {
  WalkResult search = module.walk([](ml_program::GlobalLoadOp load) {
    return load.getGlobal().getRootReference() == counterName
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  if (!search.wasInterrupted() || module.lookupSymbol(counterName))
    return;
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto type = RankedTensorType::get({}, builder.getI64Type());
  ml_program::GlobalOp::create(builder, module.getLoc(), counterName, type,
                               /*is_mutable=*/true,
                               DenseElementsAttr::get(type, int64_t{0}),
                               builder.getStringAttr("private"));
}

} // namespace mlird::lowering
