//===- Identities.cpp - Ops that change nothing ---------------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {

/// Whether `constant`, as operand `index` of `op`, gives the other operand.
static bool isNeutral(Operation *op, unsigned index,
                      DenseElementsAttr constant) {
  StringRef kind = getKind(op);
  if (kind == "mul" || kind == "logical_and" ||
      (index == 1 && (kind == "div" || kind == "pow")))
    return isAllOnes(constant);
  if (kind == "maximum" || kind == "minimum")
    return isAllInfinity(constant, /*negative=*/kind == "maximum");
  if (!(kind == "add" || kind == "logical_or" ||
        (kind == "sub" && index == 1)) ||
      !isAllZeros(constant))
    return false;
  // x + -0 and x - 0 are exact.
  return !isa<FloatType>(constant.getElementType()) ||
         constant.getSplatValue<APFloat>().isNegative() == (kind == "add") ||
         !mayTellZerosApart(op->getResult(0));
}

/// Whether broadcasting `operand` against `shape` surely leaves `shape`.
static bool fitsInto(DimsRef operand, DimsRef shape) {
  return operand.size() <= shape.size() &&
         llvm::equal(operand, shape.take_back(operand.size()),
                     [](int64_t a, int64_t b) {
                       return a == 1 || (a == b && !ShapedType::isDynamic(a));
                     });
}

/// Whether the kernel of `op`, whose other operand is neutral, still does
/// something to NaN or an infinity in `kept`.
static bool mayChangeSpecials(Operation *op, Value kept, Hazards &hazards) {
  StringRef kind = getKind(op);
  if (!isa<FloatType>(elementOf(kept)) || kind == "pow")
    return false;
  if (kind == "maximum" || kind == "minimum")
    return kept == op->getOperand(0) && hazards.mayBeNaN(kept);
  if (hasOption(op, activationOption, "RELU6"))
    return hazards.mayBeNaN(kept) ||
           (!hazards.areIgnored() && mayTellZerosApart(op->getResult(0)));
  return hazards.mayBeInfinite(kept) &&
         hazards.mayNoticeLostClamp(op->getResult(0));
}

/// x * 1, x + 0, max(x, -inf), min(x, +inf), select(true, x, y) -> x
static Value dropNeutralOperand(Operation *op, Editor &editor) {
  Value result = op->getResult(0);
  auto givesShape = [&](Value kept) {
    return kept.getType() == result.getType() &&
           llvm::all_of(op->getOperands(), [&](Value other) {
             return other == kept || fitsInto(shapeOf(other), shapeOf(kept));
           });
  };
  if (!elementOf(result).isIntOrFloat())
    return {};
  if (op->getNumOperands() == 3) {
    DenseElementsAttr condition = getFixedElements(op->getOperand(0));
    Value kept = op->getOperand(isAllOnes(condition) ? 1 : 2);
    return getUniformValue(condition) && givesShape(kept) ? kept : nullptr;
  }
  for (unsigned index : {0, 1}) {
    Value kept = op->getOperand(1 - index), other = op->getOperand(index);
    if (!givesShape(kept) || elementOf(other) != elementOf(kept) ||
        !isNeutral(op, index, getFixedElements(other)) ||
        mayChangeSpecials(op, kept, editor.hazards()))
      continue;
    if (hasNoActivation(op))
      return kept;
    for (StringRef kind : {"relu", "relu6", "relu_n1_to_1"})
      if (elementOf(kept).isF32() &&
          hasOption(op, activationOption, kind.upper()))
        return editor.create(kind, kept.getType(), kept);
  }
  return {};
}

/// Whether `op` gives its first operand, which has the type of its result.
static bool givesInput(Operation *op) {
  DimsRef shape = shapeOf(op->getResult(0));
  if (isOp(op, "cast", 1))
    return true;
  if (std::optional<Slice> slice = matchSlice(op))
    return llvm::all_of(slice->begin, [](int64_t b) { return b == 0; }) &&
           llvm::equal(slice->size, shape, [](int64_t size, int64_t whole) {
             return size == -1 || size == whole;
           });
  if (op->getNumOperands() < 2)
    return false;
  StringRef kind = getKind(op);
  if (kind == "pad" || kind == "padv2" || kind == "mirror_pad")
    return isAllZeros(getFixedElements(op->getOperand(1)));
  if ((kind == "mean" || kind == "reduce_prod") &&
      !elementOf(op->getResult(0)).isIntOrFloat())
    return false;
  if (kind == "tile")
    return isAllOnes(getFixedElements(op->getOperand(1)));
  return llvm::is_contained<StringRef>({"broadcast_to", "mean", "reduce_max",
                                        "reduce_min", "reduce_prod"},
                                       kind) &&
         countElements(shape);
}

Value dropIdentity(Operation *op, Editor &editor) {
  if (isBroadcasting(op))
    return dropNeutralOperand(op, editor);
  Value input = op->getOperand(0);
  Type type = op->getResult(0).getType();
  if (input.getType() != type)
    return {};
  Operation *producer = input.getDefiningOp();
  for (StringRef involution : {"neg", "logical_not"})
    if (isOp(op, involution, 1) && isOp(producer, involution, 1) &&
        producer->getOperand(0).getType() == type &&
        elementOf(input).isIntOrFloat())
      return producer->getOperand(0);
  return givesInput(op) ? input : nullptr;
}

} // namespace mlird::tflite
