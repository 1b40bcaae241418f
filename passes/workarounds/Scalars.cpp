//===- Scalars.cpp - Scalar ops that fold or lower wrongly ----------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace mlird::workarounds {

/// Whether `sum` adds to the running total of a reduction. It is kept for the
/// code generator to recognize, and no folder applies to it.
static bool isAccumulation(complex::AddOp sum) {
  auto op = dyn_cast<linalg::LinalgOp>(sum->getParentOp());
  return op && op.getNumReductionLoops() > 0 &&
         llvm::any_of(sum->getOperands(), [&](Value operand) {
           return llvm::is_contained(op.getRegionOutputArgs(), operand);
         });
}

/// The verifier of a named op such as linalg.matmul looks for its complex ops.
static void generalizeComplexOps(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    IRRewriter rewriter(op);
    if (llvm::any_of(op.getBlock()->getArgumentTypes(),
                     llvm::IsaPred<ComplexType>))
      (void)linalg::generalizeNamedOp(rewriter, op);
  });
}

static LogicalResult expandComplexOps(ModuleOp module) {
  generalizeComplexOps(module);
  MLIRContext *context = module.getContext();
  ConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, math::MathDialect>();
  target.addLegalOp<complex::ConstantOp, complex::CreateOp, complex::ImOp,
                    complex::ReOp>();
  target.addDynamicallyLegalOp<complex::AddOp>(isAccumulation);
  RewritePatternSet patterns(context);
  populateComplexToStandardConversionPatterns(patterns);
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

/// A constant of the type of `like`, which may be a vector or a tensor.
static Value createConstant(ImplicitLocOpBuilder &b, Value like,
                            const APFloat &number) {
  return createScalarOrSplatConstant(b, b.getLoc(), like.getType(), number);
}

static const llvm::fltSemantics &getSemantics(Value x) {
  return cast<FloatType>(getElementTypeOrSelf(x)).getFloatSemantics();
}

/// A 1 of the same sign gives the same angle as a zero, if y is a zero too.
///
///   atan2(y, x)   =>   atan2(y, x == 0 && y == 0 ? copysign(1, x) : x)
static void avoidTwoZeros(math::Atan2Op angle) {
  ImplicitLocOpBuilder b(angle.getLoc(), angle);
  Value y = angle.getLhs(), x = angle.getRhs();
  Value zero = createConstant(b, x, APFloat::getZero(getSemantics(x)));
  Value one = createConstant(b, x, APFloat::getOne(getSemantics(x)));
  Value isXZero = arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, x, zero);
  Value isYZero = arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, y, zero);
  Value areZeros = arith::AndIOp::create(b, isXZero, isYZero);
  Value unit = math::CopySignOp::create(b, one, x);
  angle.getRhsMutable().set(arith::SelectOp::create(b, areZeros, unit, x));
}

///   sitofp %n : i32 to bf16   =>   truncf (sitofp %n : i32 to f32)
static void convertThroughF32(Operation *conversion) {
  Value result = conversion->getResult(0);
  Type narrow = result.getType();
  if (!getElementTypeOrSelf(narrow).isBF16())
    return;
  ImplicitLocOpBuilder b(conversion->getLoc(), conversion->getNextNode());
  auto shaped = dyn_cast<ShapedType>(narrow);
  result.setType(shaped ? Type(shaped.clone(b.getF32Type())) : b.getF32Type());
  auto cut = arith::TruncFOp::create(b, narrow, result);
  result.replaceAllUsesExcept(cut, cut);
}

LogicalResult defuseScalarFolders(ModuleOp module) {
  if (failed(expandComplexOps(module)))
    return failure();
  module.walk([](math::Atan2Op angle) {
    // No constant has a dynamic shape, so such an op has nothing to fold.
    auto shaped = dyn_cast<ShapedType>(angle.getType());
    if (!shaped || shaped.hasStaticShape())
      avoidTwoZeros(angle);
  });
  module.walk([](Operation *op) {
    if (isa<arith::SIToFPOp, arith::UIToFPOp>(op))
      convertThroughF32(op);
  });
  return success();
}

///   isnormal(x)   =>   |x| >= the least normal && |x| <= the largest
static Value expandIsNormal(ImplicitLocOpBuilder &b, Value x) {
  Value size = math::AbsFOp::create(b, x);
  auto compare = [&](arith::CmpFPredicate predicate,
                     const APFloat &limit) -> Value {
    return arith::CmpFOp::create(b, predicate, size,
                                 createConstant(b, x, limit));
  };
  Value isLarge = compare(arith::CmpFPredicate::OGE,
                          APFloat::getSmallestNormalized(getSemantics(x)));
  Value isFinite =
      compare(arith::CmpFPredicate::OLE, APFloat::getLargest(getSemantics(x)));
  return arith::AndIOp::create(b, isLarge, isFinite);
}

/// Null if `op` needs no rewriting.
static Value expand(Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  if (auto test = dyn_cast<math::IsNormalOp>(op))
    return expandIsNormal(b, test.getOperand());
  if (auto clamp = dyn_cast<math::ClampFOp>(op))
    return arith::MaximumFOp::create(
        b, arith::MinimumFOp::create(b, clamp.getValue(), clamp.getMax()),
        clamp.getMin());
  if (auto quotient = dyn_cast<index::CeilDivSOp>(op))
    return arith::CeilDivSIOp::create(b, quotient.getLhs(), quotient.getRhs());
  return {};
}

LogicalResult expandScalarOps(ModuleOp module) {
  module.walk([](Operation *op) {
    if (Value replacement = expand(op)) {
      op->getResult(0).replaceAllUsesWith(replacement);
      op->erase();
    }
  });
  return success();
}

LogicalResult lowerExpm1(ModuleOp module) {
  MLIRContext *context = module.getContext();
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target.addIllegalOp<math::ExpM1Op>();
  RewritePatternSet patterns(context);
  populateMathToLibmConversionPatterns(patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}

} // namespace mlird::workarounds
