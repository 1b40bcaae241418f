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

#include "passes/codegen/Graph/NarrowTensors.h"
#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Graph/ZeroPoints.h"
#include "passes/codegen/Kernels/Product.h"
#include "passes/codegen/Target/Settings.h"

#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using linalg::LinalgOp;

namespace mlird::codegen {
namespace {

/// What the loops of a product are to its factors. The first factor is called
/// the activations, and the second the weights.
class ProductLoops {
public:
  explicit ProductLoops(LinalgOp op)
      : activations(op.getIndexingMapsArray()[0]),
        weights(op.getIndexingMapsArray()[1]),
        activationShape(op.getShape(op.getDpsInputOperand(0))),
        extents(op.getStaticLoopRanges()),
        iterators(op.getIteratorTypesArray()) {}

  /// Whether each channel of the result has activations of its own.
  bool isDepthwise() const;

  /// The loop whose neighboring terms a dot instruction would add.
  std::optional<unsigned> findDotLoop() const;

  AffineMap activations, weights;
  ArrayRef<int64_t> activationShape;
  SmallVector<int64_t> extents;

private:
  std::optional<unsigned> findLast(utils::IteratorType iterator,
                                   function_ref<bool(AffineExpr)> holds) const;
  std::optional<unsigned> findShared(utils::IteratorType iterator) const;

  SmallVector<utils::IteratorType> iterators;
};

} // namespace

/// Passes over loops of one trip.
std::optional<unsigned>
ProductLoops::findLast(utils::IteratorType iterator,
                       function_ref<bool(AffineExpr)> holds) const {
  for (unsigned loop : llvm::reverse(llvm::seq<unsigned>(extents.size())))
    if (iterators[loop] == iterator && extents[loop] != 1 &&
        holds(getAffineDimExpr(loop, weights.getContext())))
      return loop;
  return std::nullopt;
}

std::optional<unsigned>
ProductLoops::findShared(utils::IteratorType iterator) const {
  return findLast(iterator, [&](AffineExpr loop) {
    return activations.getResultPosition(loop) &&
           weights.getResultPosition(loop);
  });
}

bool ProductLoops::isDepthwise() const {
  using enum utils::IteratorType;
  if (findShared(parallel) && !findShared(reduction))
    return true;
  return !findLast(parallel, [&](AffineExpr loop) {
    return weights.getResultPosition(loop) &&
           !activations.getResultPosition(loop);
  });
}

/// The one dimension that `loop` indexes, if a trip moves on by one element.
static std::optional<unsigned> findDimension(AffineMap map, unsigned loop) {
  std::optional<unsigned> found;
  AffineExpr index = getAffineDimExpr(loop, map.getContext());
  for (auto [dim, expr] : llvm::enumerate(map.getResults())) {
    if (!expr.isFunctionOfDim(loop))
      continue;
    AffineExpr step = simplifyAffineExpr(expr.replace(index, index + 1) - expr,
                                         map.getNumDims(), 0);
    if (found || step != 1)
      return std::nullopt;
    found = dim;
  }
  return found;
}

std::optional<unsigned> ProductLoops::findDotLoop() const {
  using enum utils::IteratorType;
  if (std::optional<unsigned> channels = findShared(reduction))
    return channels;
  // With one channel, it is the row of the window that is contiguous.
  return findLast(reduction, [&](AffineExpr loop) {
    std::optional<unsigned> dim =
        findDimension(activations, cast<AffineDimExpr>(loop).getPosition());
    return dim && weights.getResultPosition(loop) &&
           llvm::all_of(activationShape.drop_front(*dim + 1),
                        [](int64_t size) { return size == 1; });
  });
}

/// Adds `extra` elements at the end of `dim`. They stand for 0 if `mustBeZero`.
/// Otherwise a tensor that is padded already is padded further, and not again.
static void lengthen(ImplicitLocOpBuilder &b, NarrowTensor &x, unsigned dim,
                     int64_t extra, bool mustBeZero) {
  SmallVector<OpFoldResult> sizes = getSizes(b, x.stored), longer = sizes;
  longer[dim] = b.getIndexAttr(
      cast<ShapedType>(x.stored.getType()).getDimSize(dim) + extra);
  auto pad = x.stored.getDefiningOp<tensor::InsertSliceOp>();
  auto fill = pad ? pad.getDest().getDefiningOp<linalg::FillOp>() : nullptr;
  if (!mustBeZero && fill &&
      fill.value().getType() == getElementTypeOrSelf(x.stored)) {
    x.stored = tensor::InsertSliceOp::create(
        b, pad.getSource(), createFilled(b, longer, fill.value()),
        pad.getMixedOffsets(), pad.getMixedSizes(), pad.getMixedStrides());
    return;
  }
  SmallVector<OpFoldResult> offsets(sizes.size(), b.getIndexAttr(0));
  SmallVector<OpFoldResult> strides(sizes.size(), b.getIndexAttr(1));
  x.stored = tensor::InsertSliceOp::create(
      b, x.stored, createFilled(b, longer, createStoredZero(b, x)), offsets,
      sizes, strides);
}

/// Adds terms with a weight of 0, until a dot instruction leaves none over.
static void fillGroups(ImplicitLocOpBuilder &b, const ProductLoops &loops,
                       NarrowTensor &x, NarrowTensor &weights) {
  std::optional<unsigned> loop = loops.findDotLoop();
  if (!loop)
    return;
  std::optional<unsigned> dim = findDimension(loops.activations, *loop);
  std::optional<unsigned> weightDim = findDimension(loops.weights, *loop);
  auto weightType = cast<ShapedType>(weights.stored.getType());
  if (!dim || !weightDim || weightType.isDynamicDim(*weightDim) ||
      ShapedType::isDynamic(loops.activationShape[*dim]))
    return;
  int64_t group = 32 / getElementTypeOrSelf(x.stored).getIntOrFloatBitWidth();
  if (int64_t rest = weightType.getDimSize(*weightDim) % group) {
    lengthen(b, x, *dim, group - rest, /*mustBeZero=*/false);
    lengthen(b, weights, *weightDim, group - rest, /*mustBeZero=*/true);
  }
}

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

  ProductLoops loops(op);
  bool isDepthwise = loops.isDepthwise();
  std::optional<NarrowTensor> bytes;
  if (canSumWeights(op) &&
      (isDepthwise ||
       (weightWidth == 8 &&
        multipliesBytes(target,
                        narrower.isWithin(wideWeights, maxSmallWeight)))))
    bytes = narrower.getUnsignedBytes(wideX);
  NarrowTensor x = bytes ? *bytes : narrower.truncate(wideX, 16);
  NarrowTensor weights = narrower.truncate(wideWeights, weightWidth);
  if (!isDepthwise)
    fillGroups(b, loops, x, weights);

  auto accumulate = [&](OpBuilder &, Location, ValueRange elements) {
    Value activation = extendToI32(b, elements[0], x.isSigned);
    Value weight = extendToI32(b, elements[1], /*isSigned=*/true);
    Value term = arith::MulIOp::create(b, activation, weight);
    linalg::YieldOp::create(
        b, arith::AddIOp::create(b, elements[2], term).getResult());
  };
  auto product = linalg::GenericOp::create(
      b, op->getResultTypes(), ValueRange{x.stored, weights.stored},
      op.getDpsInits(), op.getIndexingMapsArray(), op.getIteratorTypesArray(),
      accumulate);
  op->replaceAllUsesWith(product);
  if (x.zero)
    subtractZeroPoint(product, x.zero);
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
