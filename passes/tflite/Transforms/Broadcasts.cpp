//===- Broadcasts.cpp - Broadcasts that an op does itself -----------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {

/// The value that `op` does no more than broadcast.
static Value getBroadcastSource(Operation *op) {
  if (isOp(op, "fill", 2)) {
    Value scalar = op->getOperand(1);
    return scalar.getType() == withShape(op->getResult(0), {}) ? scalar
                                                               : nullptr;
  }
  if (isOp(op, "broadcast_to", 2) && keepsElements(op))
    return op->getOperand(0);
  if (!isReshape(op) && !(isOp(op, "tile", 2) && keepsElements(op)))
    return {};
  DimsRef from = shapeOf(op->getOperand(0)), to = shapeOf(op->getResult(0));
  bool broadcasts = isReshape(op)
                        ? isSettledByCount(to) && trimLeadingUnitDims(from) ==
                                                      trimLeadingUnitDims(to)
                        : broadcastTo({from, to}, to);
  return broadcasts ? op->getOperand(0) : nullptr;
}

/// Whether `op` gives the same shape with a `source` in place of `operand`.
static bool keepsShape(Operation *op, OpOperand &operand, DimsRef source) {
  DimsRef result = shapeOf(op->getResult(0)), wide = shapeOf(operand.get());
  Operation *producer = operand.get().getDefiningOp();
  if (source.size() > result.size())
    return false;
  SmallVector<DimsRef> shapes = {source};
  for (OpOperand &other : op->getOpOperands()) {
    if (&other == &operand)
      continue;
    DimsRef shape = shapeOf(other.get());
    shapes.push_back(shape);
    if (isReshape(producer) ? shape.size() == result.size()
                            : isTrailingShape(wide, shape))
      return true;
    // Dynamic sizes are equal when one was read from the other.
    if (!isOp(producer, "fill", 2) && !isOp(producer, "broadcast_to", 2))
      continue;
    Operation *sizes =
        producer->getOperand(isOp(producer, "fill", 2) ? 0 : 1).getDefiningOp();
    if (isOp(sizes, "shape", 1) && sizes->getOperand(0) == other.get())
      return true;
  }
  return !ShapedType::isDynamicShape(wide) &&
         !ShapedType::isDynamicShape(source) && broadcastTo(shapes, result);
}

/// A single exponent that is broadcast selects a kernel that clamps infinities.
static bool mayPickOtherPow(Operation *op, OpOperand &operand, Value source) {
  if (getKind(op) != "pow")
    return false;
  Value exponent = operand.getOperandNumber() == 1 ? source : op->getOperand(1);
  return countElements(shapeOf(exponent)).value_or(1) == 1;
}

/// add(broadcast_to(x : 3x1, [2, 3, 4]), y : 2x3x4) -> add(x, y)
/// The same goes for fill, for a tile of unit dimensions, for a reshape that
/// adds or drops leading ones, and for a constant that repeats one number.
Value dropBroadcast(Operation *op, Editor &editor) {
  if (!isBroadcasting(op))
    return {};
  bool hasWiderKernel =
      elementOf(op->getResult(0)).isF32() &&
      llvm::is_contained<StringRef>({"add", "sub", "mul"}, getKind(op));
  if (shapeOf(op->getResult(0)).size() > maxBroadcastRank + hasWiderKernel)
    return {};
  for (OpOperand &operand : op->getOpOperands()) {
    Type element = elementOf(operand.get());
    if (!element.isF32() && !element.isInteger(32) && !element.isInteger(64) &&
        !element.isInteger(1))
      return {};
    Value source = getBroadcastSource(operand.get().getDefiningOp());
    DenseElementsAttr elements = getFixedElements(operand.get());
    bool repeats = elements && elements.isSplat() && elements.size() > 1 &&
                   getKind(op) != "pow";
    if (!(source || repeats) ||
        (mayPickOtherPow(op, operand, source) &&
         !editor.hazards().areIgnored()) ||
        !keepsShape(op, operand, source ? shapeOf(source) : DimsRef()))
      continue;
    SmallVector<Value> operands(op->getOperands());
    operands[operand.getOperandNumber()] =
        source ? source
               : editor.constant(
                     elements.resizeSplat(withShape(operand.get(), {})));
    return editor.copy(op, operands);
  }
  return {};
}

} // namespace mlird::tflite
