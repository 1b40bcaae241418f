//===- Borders.cpp - Fills only the borders of a padded tensor ------------===//

#include "passes/codegen/Layouts/Borders.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace mlird::codegen::layouts {

/// Up to this many elements, one fill is as fast as several, and less code.
constexpr int64_t fewElements = 8192;
/// The ends of shorter rows take longer to fill than the rows do with vectors.
constexpr int64_t longRow = 128;

static bool isWorthIt(tensor::InsertSliceOp pad) {
  RankedTensorType type = pad.getType();
  if (type.getRank() == 0 ||
      !llvm::all_of(pad.getMixedStrides(), isOneInteger) ||
      (type.hasStaticShape() && type.getNumElements() <= fewElements))
    return false;
  int64_t row = pad.getStaticSizes().back();
  return row == type.getShape().back() || ShapedType::isDynamic(row) ||
         row >= longRow;
}

/// Static where both operands are.
template <typename Op>
static OpFoldResult compute(ImplicitLocOpBuilder &b, OpFoldResult x,
                            OpFoldResult y) {
  return getAsOpFoldResult(
      b.createOrFold<Op>(getValueOrCreateConstantIndexOp(b, b.getLoc(), x),
                         getValueOrCreateConstantIndexOp(b, b.getLoc(), y)));
}

Value fillBorders(ImplicitLocOpBuilder &b, tensor::EmptyOp empty, Value element,
                  tensor::InsertSliceOp pad) {
  if (!isWorthIt(pad))
    return linalg::FillOp::create(b, element, Value(empty)).getResult(0);
  Value whole = empty;
  // The box that is still to be done shrinks by one dimension at a time.
  SmallVector<OpFoldResult> sizes = empty.getMixedSizes();
  SmallVector<OpFoldResult> offsets(sizes.size(), b.getIndexAttr(0));
  SmallVector<OpFoldResult> strides(sizes.size(), b.getIndexAttr(1));
  auto fill = [&] {
    if (llvm::any_of(sizes, isZeroInteger))
      return;
    Value border =
        tensor::ExtractSliceOp::create(b, whole, offsets, sizes, strides);
    border = linalg::FillOp::create(b, element, border).getResult(0);
    whole = tensor::InsertSliceOp::create(b, border, whole, offsets, sizes,
                                          strides);
  };
  for (auto [offset, size, start, length] : llvm::zip_equal(
           offsets, sizes, pad.getMixedOffsets(), pad.getMixedSizes())) {
    OpFoldResult total = size;
    if (isZeroInteger(start) && isEqualConstantIntOrValue(length, total))
      continue;
    // A slice of no elements may start anywhere.
    OpFoldResult low = compute<arith::MinUIOp>(b, start, total);
    OpFoldResult high = compute<arith::MinUIOp>(
        b, compute<arith::AddIOp>(b, low, length), total);
    size = low;
    fill();
    offset = high;
    size = compute<arith::SubIOp>(b, total, high);
    fill();
    offset = low;
    size = compute<arith::SubIOp>(b, high, low);
  }
  return whole;
}

} // namespace mlird::codegen::layouts
