//===- Ellipses.cpp - Ellipses that the runtime would misread -------------===//

#include "passes/tflite/Format/Ellipses.h"

#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/Ops.h"

using namespace mlir;

namespace mlird::tflite::file {

static uint32_t getMask(Operation *op, StringRef name) {
  auto mask = getOption<IntegerAttr>(op, name);
  return mask ? uint32_t(mask.getValue().zextOrTrunc(32).getZExtValue()) : 0;
}

void dropEmptyEllipsis(Operation *op) {
  if (!isNamed(op, "tfl.strided_slice") || op->getNumOperands() != 4)
    return;
  auto input = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  uint32_t ellipsis = getMask(op, "ellipsis_mask");
  if (!input || input.getRank() == 0 || !llvm::has_single_bit(ellipsis))
    return;
  int position = llvm::countr_zero(ellipsis);
  int64_t count =
      input.getRank() + llvm::popcount(getMask(op, "new_axis_mask") | ellipsis);
  if (position >= count ||
      !llvm::all_of(op->getOperands().drop_front(), [&](Value bounds) {
        DenseElementsAttr elements = getElements(bounds);
        return elements && elements.size() == count &&
               elements.getElementType().isSignlessInteger(32);
      }))
    return;

  OpBuilder builder(op);
  for (OpOperand &bounds : op->getOpOperands().drop_front()) {
    SmallVector<int32_t> kept(getElements(bounds.get()).getValues<int32_t>());
    kept.erase(kept.begin() + position);
    bounds.set(
        createConstant(builder, op->getLoc(), builder.getI32TensorAttr(kept)));
  }
  uint32_t before = ellipsis - 1;
  for (StringRef name : {"begin_mask", "ellipsis_mask", "end_mask",
                         "new_axis_mask", "shrink_axis_mask"}) {
    uint32_t mask = getMask(op, name);
    setOption(op, name,
              builder.getI32IntegerAttr(
                  int32_t((mask & before) | (mask >> 1 & ~before))));
  }
}

} // namespace mlird::tflite::file
