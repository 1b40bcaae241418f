//===- Fold.cpp - Folds what a constant counter decides -------------------===//

#include "passes/stablehlo/Transforms/Fold.h"

#include "passes/stablehlo/Analysis/Scalars.h"
#include "passes/stablehlo/IR/Ops.h"

using namespace mlir;
using mlird::loops::matchScalar;

namespace mlird::stablehlo {

Value createScalar(OpBuilder &builder, Location location, Type type,
                   const APInt &value) {
  return ConstantOp::create(
      builder, location, type,
      DenseElementsAttr::get(cast<ShapedType>(type), value));
}

/// dynamic_slice %x, 9, sizes = [2] : tensor<8xf32>  ->  slice %x [6:8]
static Value foldSlice(OpBuilder &builder, DynamicSliceOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getOperand().getType());
  ArrayRef<int64_t> sizes = op.getSliceSizes();
  if (!type || !type.hasStaticShape() ||
      type.getShape().size() != sizes.size() ||
      op.getStartIndices().size() != sizes.size())
    return {};
  SmallVector<int64_t> starts, limits, strides(sizes.size(), 1);
  for (auto [index, size, extent] :
       llvm::zip(op.getStartIndices(), sizes, type.getShape())) {
    // Any start of a whole dimension is clamped to 0.
    std::optional<APInt> start = size == extent ? APInt() : matchScalar(index);
    if (!start || size > extent)
      return {};
    bool isNegative =
        holdsSignedIntegers(index.getType()) && start->isNegative();
    starts.push_back(isNegative ? 0 : start->getLimitedValue(extent - size));
    limits.push_back(starts.back() + size);
  }
  auto slice = SliceOp::create(builder, op.getLoc(), op.getType(),
                               op.getOperand(), starts, limits, strides);
  slice->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  return slice;
}

/// Only where the float is exact, since backends round in their own ways.
static Value foldConvertToFloat(OpBuilder &builder, ConvertOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getType());
  std::optional<APInt> integer = matchScalar(op.getOperand());
  if (!integer || !type || !type.hasStaticShape() ||
      !isa<BFloat16Type, Float16Type, Float32Type, Float64Type>(
          type.getElementType()))
    return {};
  APFloat value(cast<FloatType>(type.getElementType()).getFloatSemantics());
  if (value.convertFromAPInt(*integer,
                             holdsSignedIntegers(op.getOperand().getType()),
                             APFloat::rmNearestTiesToEven) != APFloat::opOK)
    return {};
  return ConstantOp::create(builder, op.getLoc(), type,
                            DenseElementsAttr::get(type, value));
}

/// The operand that `op` gives as its result, if their types agree.
static Value findForwarded(Operation *op) {
  if (isa<ConvertOp, ReshapeOp>(op))
    return op->getOperand(0);
  if (isa<SelectOp>(op))
    if (std::optional<APInt> choice = matchScalar(op->getOperand(0)))
      return op->getOperand(choice->isZero() ? 2 : 1);
  return {};
}

Value fold(OpBuilder &builder, Operation *op) {
  if (auto slice = dyn_cast<DynamicSliceOp>(op))
    return foldSlice(builder, slice);
  // Other attributes, such as a sharding, would be lost.
  if (op->getNumResults() != 1 || op->getNumOperands() == 0 ||
      !op->getDiscardableAttrDictionary().empty())
    return {};
  Type type = op->getResult(0).getType();
  if (Value same = findForwarded(op); same && same.getType() == type)
    return same;
  if (!loops::getScalarWidth(type)) {
    auto convert = dyn_cast<ConvertOp>(op);
    return convert ? foldConvertToFloat(builder, convert) : Value();
  }
  SmallVector<loops::Term, 0> operands;
  for (Value operand : op->getOperands()) {
    std::optional<APInt> constant = matchScalar(operand);
    operands.push_back(constant ? loops::Term(*constant) : loops::Term());
  }
  loops::Term result = evaluateScalarOp(op, operands);
  if (!result.getConstant())
    return {};
  return createScalar(builder, op->getLoc(), type, *result.getConstant());
}

} // namespace mlird::stablehlo
