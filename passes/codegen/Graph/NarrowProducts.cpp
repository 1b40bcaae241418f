//===- NarrowProducts.cpp - Integer products in few bits ------------------===//
//
//   %a = extsi(%x : i8) - zero            %a = %x ^ 0x80
//   %p = pad %a with 0             =>     %p = pad %a with zero + 128
//   sum(%p * extsi(%w : i8))              sum(extui(%p) * extsi(%w))
//                                           - (zero + 128) * sum(extsi(%w))
//
// Where that form has no instruction, %a becomes `%x - zero` as an i16.
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Graph/IntegerProduct.h"
#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Graph/ZeroPoints.h"
#include "passes/codegen/Kernels/Product.h"
#include "passes/codegen/Target/Settings.h"

#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using linalg::LinalgOp;

namespace mlird::codegen {

/// Whether `op` adds products of its two inputs to a tensor of i32. The inputs
/// are both i32, or both signed bytes.
static bool isIntegerProduct(LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumDpsInputs() != 2 ||
      op->getNumResults() != 1 || op.getNumReductionLoops() == 0 ||
      !llvm::all_of(op->getOperandTypes(),
                    [](Type type) {
                      auto tensor = dyn_cast<RankedTensorType>(type);
                      return tensor && !tensor.getEncoding();
                    }) ||
      llvm::is_contained(op.getStaticLoopRanges(), 0))
    return false;
  AffineMap resultMap = op.getIndexingMapsArray().back();
  for (auto [loop, iterator] : llvm::enumerate(op.getIteratorTypesArray()))
    if (resultMap.isFunctionOfDim(loop) !=
        (iterator == utils::IteratorType::parallel))
      return false;

  Block *body = op.getBlock();
  auto add =
      body->getTerminator()->getOperand(0).getDefiningOp<arith::AddIOp>();
  Value total = body->getArgument(2);
  if (!resultMap.isProjectedPermutation() || !add ||
      !total.getType().isInteger(32) ||
      !llvm::is_contained(add.getOperands(), total))
    return false;
  Value term = add.getLhs() == total ? add.getRhs() : add.getLhs();
  auto multiply = term.getDefiningOp<arith::MulIOp>();
  if (!multiply)
    return false;
  bool takesBytes = body->getArgument(0).getType().isInteger(8) &&
                    body->getArgument(1).getType().isInteger(8);
  SmallVector<Value, 2> factors(multiply.getOperands());
  for (Value &factor : factors)
    if (auto extension = factor.getDefiningOp<arith::ExtSIOp>();
        extension && takesBytes)
      factor = extension.getIn();
  return body->getOperations().size() == (takesBytes ? 5 : 3) &&
         llvm::is_contained(factors, body->getArgument(0)) &&
         llvm::is_contained(factors, body->getArgument(1));
}

static Value getWideInput(ImplicitLocOpBuilder &b, LinalgOp op,
                          unsigned index) {
  Value input = op.getDpsInputs()[index];
  if (getElementTypeOrSelf(input).isInteger(32))
    return input;
  return mapElements(b, input, b.getI32Type(), [&](Value element) {
    return extendToI32(b, element, /*isSigned=*/true);
  });
}

/// Leaves `op` without uses if it can be narrowed.
static bool narrowProduct(LinalgOp op, TensorNarrower &narrower,
                          const Target &target) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value wideX = getWideInput(b, op, 0), wideWeights = getWideInput(b, op, 1);
  unsigned weightWidth = narrower.getWidth(wideWeights);
  if (weightWidth == 32 || narrower.getWidth(wideX) == 32)
    return false;

  IntegerProduct product(op);
  bool isDepthwise = product.isDepthwise();
  std::optional<NarrowTensor> bytes;
  if (canSumWeights(op) &&
      (isDepthwise ||
       (weightWidth == 8 &&
        multipliesBytes(target,
                        narrower.isWithin(wideWeights, maxSmallWeight)))))
    bytes = narrower.getUnsignedBytes(wideX);
  product.activations = bytes ? *bytes : narrower.truncate(wideX, 16);
  product.weights = narrower.truncate(wideWeights, weightWidth);
  if (!isDepthwise)
    product.fillGroups(b);
  linalg::GenericOp sums = product.create(b, op.getDpsInits()[0]);
  op->replaceAllUsesWith(sums);
  if (Value zero = product.activations.zero)
    subtractZeroPoint(sums, zero);
  return true;
}

LogicalResult narrowProducts(ModuleOp module) {
  SmallVector<LinalgOp> products;
  module.walk([&](LinalgOp op) {
    if (isIntegerProduct(op))
      products.push_back(op);
  });
  if (products.empty())
    return success();
  FailureOr<Targets> targets = Targets::find(module);
  if (failed(targets))
    return failure();
  TensorNarrower narrower;
  bool hasChanged = false;
  for (LinalgOp op : products)
    hasChanged |= narrowProduct(op, narrower, targets->getBest());
  // A wide tensor that kept its uses would stop the narrow one from fusing.
  if (hasChanged)
    module.getBodyRegion().walk<WalkOrder::PostOrder, ReverseIterator>(
        [](Operation *op) {
          if (op->getNumResults() > 0 && isOpTriviallyDead(op))
            op->erase();
        });
  return success();
}

} // namespace mlird::codegen
