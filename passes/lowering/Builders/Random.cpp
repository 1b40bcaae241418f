//===- Random.cpp - Random numbers ----------------------------------------===//

#include "passes/lowering/Builders/Random.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

static constexpr StringLiteral counterName = "mlird.random_draws";
/// Followed by an op's address, until `declareDrawCounters` numbers the ops.
static constexpr StringLiteral ownCounterPrefix = "mlird.random_blocks@";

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

/// Adds `amount` to the global `name`, and gives what that was before.
static Scalar advance(Emitter &b, StringRef name, Dim amount) {
  Type i64 = b.getI64Type();
  auto symbol = FlatSymbolRefAttr::get(b.getContext(), name);
  Value stored = ml_program::GlobalLoadOp::create(
      b, RankedTensorType::get({}, i64), symbol);
  Scalar count = toScalar(b, Tensor(b, stored, i64));
  Tensor next = fill(b, {}, count + convert(b, amount, i64));
  if (!b.hasFailed())
    ml_program::GlobalStoreOp::create(b, symbol, next.getValue());
  return count;
}

/// Counts a draw, and gives the state that its elements come from.
static Scalar startDraw(Emitter &b, int64_t seed) {
  Type i64 = b.getI64Type();
  Scalar draws = advance(b, counterName, 1);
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

static Philox makeGenerator(Emitter &b, Scalar key, Scalar low, Scalar high) {
  Type ui64 = b.getIntegerType(64, /*isSigned=*/false);
  return {convert(b, key, ui64), convert(b, low, ui64), convert(b, high, ui64)};
}

Philox drawGenerator(Emitter &b) {
  if (b.hasFailed())
    return {};
  return makeGenerator(b, startDraw(b, 0), 0, 0);
}

Philox advanceOwnGenerator(Emitter &b, int64_t seed, int64_t seed2,
                           Dim blocks) {
  std::string name = llvm::formatv("{0}{1}", ownCounterPrefix,
                                   static_cast<void *>(b.getSource()));
  return makeGenerator(b, seed, advance(b, name, blocks), seed2);
}

void declareDrawCounters(ModuleOp module) {
  SymbolTable symbols(module);
  OpBuilder builder(module.getContext());
  auto declare = [&](const Twine &name) {
    auto type = RankedTensorType::get({}, builder.getI64Type());
    auto global = ml_program::GlobalOp::create(
        builder, module.getLoc(), name.str(), type, /*is_mutable=*/true,
        DenseElementsAttr::get(type, int64_t{0}),
        builder.getStringAttr("private"));
    return FlatSymbolRefAttr::get(
        symbols.insert(global, module.getBody()->begin()));
  };
  llvm::StringMap<FlatSymbolRefAttr> numbered;
  auto resolve = [&](auto access) {
    StringRef name = access.getGlobal().getRootReference();
    if (name == counterName && !symbols.lookup(name))
      declare(name);
    if (!name.starts_with(ownCounterPrefix) || symbols.lookup(name))
      return;
    FlatSymbolRefAttr &symbol = numbered[name];
    if (!symbol)
      symbol = declare("mlird.random_blocks_" + Twine(numbered.size() - 1));
    access.setGlobalAttr(symbol);
  };
  module.walk([&](Operation *op) {
    llvm::TypeSwitch<Operation *>(op)
        .Case<ml_program::GlobalLoadOp, ml_program::GlobalStoreOp>(resolve);
  });
}

} // namespace mlird::lowering
