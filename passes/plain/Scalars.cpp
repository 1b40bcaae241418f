//===- Scalars.cpp - Leaves the ops that convert straight to LLVM ---------===//

#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/plain/Builder.h"
#include "passes/plain/Conversion.h"
#include "passes/plain/Steps.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace mlird::plain {

/// `element`, or a vector of it with the shape of `type`.
static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

static bool isNarrowerThan(Type type, unsigned bits) {
  auto number = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return number && number.getWidth() < bits;
}

///   math.exp %x : f16   =>   truncf (math.exp (extf %x) : f32)
static void widen(Builder &b, Operation *op, FloatType wide) {
  b.startAt(op);
  for (OpOperand &use : op->getOpOperands())
    if (Type type = use.get().getType(); isNarrowerThan(type, wide.getWidth()))
      use.set(arith::ExtFOp::create(b, withElement(type, wide), use.get()));
  b.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (!isNarrowerThan(type, wide.getWidth()))
      continue;
    result.setType(withElement(type, wide));
    auto cut = arith::TruncFOp::create(b, type, result);
    result.replaceAllUsesExcept(cut, cut);
  }
}

/// Gives null for an op that stays.
static Value lowerPower(Builder &b, Operation *op) {
  if (auto power = dyn_cast<math::FPowIOp>(op)) {
    widen(b, op, b.getF64Type());
    b.startAt(op);
    return math::PowFOp::create(
        b, power.getLhs(),
        arith::SIToFPOp::create(b, power.getType(), power.getRhs()));
  }
  auto type = isa<math::IPowIOp>(op)
                  ? dyn_cast<IntegerType>(op->getResult(0).getType())
                  : nullptr;
  if (!type || type.getWidth() > 64)
    return nullptr;
  b.startAt(op);
  Value power = b.call(
      "raiseInteger", b.getI64Type(),
      {b.get(b.toWord(op->getOperand(0))), b.get(b.toWord(op->getOperand(1)))});
  return type.isInteger(64) ? power : LLVM::TruncOp::create(b, type, power);
}

static void prepareMath(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_present<math::MathDialect>(op->getDialect()) &&
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
      ops.push_back(op);
  });
  Builder b(module);
  for (Operation *op : ops) {
    if (Value power = lowerPower(b, op)) {
      op->getResult(0).replaceAllUsesWith(power);
      op->erase();
    } else {
      // A fused product must not be rounded twice.
      widen(b, op,
            isa<math::FmaOp>(op) ? FloatType(b.getF16Type()) : b.getF32Type());
    }
  }
}

/// `mlird check` measures a module's rounding by running it in other rounding
/// modes, which LLVM's code for 16-bit floats ignores. So a sum of those is
/// made in f64, and rounded to its p digits by an addition that obeys the mode:
///
///   %m = the sign and exponent of %sum, times 2^(53 - p)
///   %rounded = (%sum + %m) - %m
static void roundSumInMode(Builder &b, Operation *op) {
  Value result = op->getResult(0);
  Type type = result.getType();
  Type wide = withElement(type, b.getF64Type());
  Type bits = withElement(type, b.getI64Type());
  unsigned digits =
      cast<FloatType>(getElementTypeOrSelf(type)).getFPMantissaWidth();
  widen(b, op, b.getF64Type());
  Operation *cut = *result.user_begin();
  b.setInsertionPoint(cut);
  auto constant = [&](TypedAttr value) -> Value {
    if (auto vector = dyn_cast<VectorType>(withElement(type, value.getType())))
      value = cast<TypedAttr>(DenseElementsAttr::get(vector, Attribute(value)));
    return arith::ConstantOp::create(b, value);
  };
  Value power = arith::AndIOp::create(
      b, arith::BitcastOp::create(b, bits, result),
      constant(b.getI64IntegerAttr(int64_t(~uint64_t(0) << 52))));
  Value large = arith::MulFOp::create(
      b, arith::BitcastOp::create(b, wide, power),
      constant(b.getF64FloatAttr(std::ldexp(1, 53 - int(digits)))));
  Value rounded =
      arith::SubFOp::create(b, arith::AddFOp::create(b, result, large), large);
  // That would lose an infinity, and the sign of a zero.
  Value isOrdinary = arith::CmpFOp::create(
      b, arith::CmpFPredicate::ONE, rounded, constant(b.getF64FloatAttr(0)));
  Value chosen = arith::SelectOp::create(b, isOrdinary, rounded, result);
  cut->setOperand(
      0, arith::TruncFOp::create(b, withElement(type, b.getF32Type()), chosen));
}

static void prepareNarrowSums(ModuleOp module) {
  SmallVector<Operation *> sums;
  module.walk([&](Operation *op) {
    if (isa<arith::AddFOp, arith::SubFOp>(op) &&
        !isa<TensorType>(op->getResult(0).getType()) &&
        getElementTypeOrSelf(op->getResult(0)).getIntOrFloatBitWidth() == 16)
      sums.push_back(op);
  });
  Builder b(module);
  for (Operation *sum : sums)
    roundSumInMode(b, sum);
}

/// LLVM has no intrinsics for these functions, or upstream approximates them.
static LogicalResult expandArithmetic(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  return convertOps(module, std::move(patterns), [](Operation *op) {
    return isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
               math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp,
               arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op);
  });
}

/// Takes the ops on vectors of several dimensions apart. No other op is
/// visited. These must be folded, since the patterns rely on that: one takes a
/// broadcast to the same type for one of the first element.
static void unrollVectors(ModuleOp module) {
  using namespace vector;
  RewritePatternSet patterns(module.getContext());
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorOuterProductLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  for (auto function : module.getOps<FunctionOpInterface>()) {
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) {
      if (isa_and_present<VectorDialect>(op->getDialect()))
        ops.push_back(op);
    });
    // The conversion reports any op that is left.
    (void)applyOpPatternsGreedily(
        ops, frozen,
        GreedyRewriteConfig()
            .setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
            .enableConstantCSE(false));
  }
}

LogicalResult lowerScalars(ModuleOp module) {
  unrollVectors(module);
  if (failed(workarounds::refuseMiscompiledOps(module)) ||
      failed(workarounds::expandScalarOps(module)))
    return failure();
  prepareMath(module);
  prepareNarrowSums(module);
  return failure(failed(codegen::lowerTinyFloats(module)) ||
                 failed(codegen::lowerSpecialMath(module)) ||
                 failed(expandArithmetic(module)) ||
                 failed(workarounds::lowerViews(module)) ||
                 failed(workarounds::freeInDefaultSpace(module)));
}

} // namespace mlird::plain
