//===- Match.cpp - Checked views of tfl ops -------------------------------===//

#include "passes/tflite/Transforms/Match.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tflite {

StringRef getKind(Operation *op) {
  if (!op || op->getNumResults() != 1 || op->getNumRegions() ||
      !isa<RankedTensorType>(op->getResult(0).getType()) ||
      !llvm::all_of(op->getOperandTypes(),
                    llvm::IsaPred<RankedTensorType, NoneType>) ||
      (op->getNumOperands() && isAbsent(op->getOperand(0))))
    return {};
  StringRef name = op->getName().getStringRef();
  return name.consume_front("tfl.") ? name : StringRef();
}

bool isOp(Operation *op, StringRef kind, unsigned operands) {
  return op && op->getNumOperands() == operands && getKind(op) == kind;
}

DimsRef shapeOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type ? type.getShape() : DimsRef();
}

Type elementOf(Value value) { return getElementTypeOrSelf(value); }

RankedTensorType withShape(Value value, DimsRef shape) {
  return RankedTensorType::get(shape, elementOf(value));
}

bool isAbsent(Value value) { return isa<NoneType>(value.getType()); }

Operation *getSoleProducer(Value value) {
  return value.hasOneUse() &&
                 value.user_begin()->getBlock() == value.getParentBlock()
             ? value.getDefiningOp()
             : nullptr;
}

DenseElementsAttr getFixedElements(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || op->hasAttr("tfl.is_variable"))
    return {};
  DenseElementsAttr elements = getElements(value);
  return elements && elements.getType().getShape() == shapeOf(value) ? elements
                                                                     : nullptr;
}

bool getFlag(Operation *op, StringRef name) {
  auto flag = getOption<BoolAttr>(op, name);
  return flag && flag.getValue();
}

bool hasOption(Operation *op, StringRef name, StringRef value) {
  auto option = getOption<StringAttr>(op, name);
  return option && option.getValue() == value;
}

bool hasNoActivation(Operation *op) {
  return !getOption(op, activationOption) ||
         hasOption(op, activationOption, "NONE");
}

bool isFloatArithmetic(Operation *op, StringRef kind) {
  return isOp(op, kind, 2) && hasNoActivation(op) && keepsElements(op) &&
         elementOf(op->getOperand(0)).isF32() &&
         elementOf(op->getOperand(1)).isF32();
}

bool isBroadcasting(Operation *op) {
  static constexpr StringLiteral kinds[] = {
      // clang-format off
      "add", "div", "equal", "floor_div", "floor_mod", "greater",
      "greater_equal", "less", "less_equal", "logical_and", "logical_or",
      "maximum", "minimum", "mul", "not_equal", "pow", "squared_difference",
      "sub",
      // clang-format on
  };
  StringRef kind = getKind(op);
  return (llvm::is_contained(kinds, kind) ? op->getNumOperands() == 2
                                          : isOp(op, "select_v2", 3)) &&
         llvm::none_of(op->getOperands(), isAbsent);
}

bool isElementwise(Operation *op) {
  static constexpr StringLiteral kinds[] = {
      // clang-format off
      "abs", "cast", "ceil", "cos", "elu", "exp", "floor", "gelu", "hard_swish",
      "leaky_relu", "log", "logical_not", "logistic", "neg", "relu", "relu6",
      "relu_0_to_1", "relu_n1_to_1", "round", "rsqrt", "sign", "sin", "sqrt",
      "square", "tanh",
      // clang-format on
  };
  return llvm::is_contained(kinds, getKind(op)) ? op->getNumOperands() == 1
                                                : isBroadcasting(op);
}

bool keepsElements(Operation *op) {
  Type element = elementOf(op->getResult(0));
  return element == elementOf(op->getOperand(0)) &&
         (!isa<quant::QuantizedType>(element) ||
          isa<quant::UniformQuantizedType>(element));
}

bool isReshape(Operation *op) {
  bool hasShape = isOp(op, "reshape", 2);
  if (!(hasShape || isOp(op, "expand_dims", 2) || isOp(op, "squeeze", 1)) ||
      !keepsElements(op))
    return false;
  DimsRef to = shapeOf(op->getResult(0));
  std::optional<int64_t> before = countElements(shapeOf(op->getOperand(0)));
  std::optional<int64_t> after = countElements(to);
  if (before && after && before != after)
    return false;
  std::optional<Dims> asked =
      hasShape ? getIntegers(getFixedElements(op->getOperand(1)))
               : std::nullopt;
  return !asked || llvm::equal(*asked, to, [](int64_t a, int64_t b) {
    return a == b || a == -1 || ShapedType::isDynamic(b);
  });
}

std::optional<Dims> matchTranspose(Operation *op) {
  if (!isOp(op, "transpose", 2) || !keepsElements(op))
    return std::nullopt;
  DimsRef shape = shapeOf(op->getOperand(0));
  std::optional<Dims> permutation =
      getPermutation(getFixedElements(op->getOperand(1)), shape.size());
  if (!permutation || getTransposedShape(shape, *permutation) !=
                          Dims(shapeOf(op->getResult(0))))
    return std::nullopt;
  return permutation;
}

bool canReshapeTo(DimsRef shape) {
  constexpr size_t maxReshapeRank = 8;
  return shape.size() <= maxReshapeRank && isSettledByCount(shape) &&
         llvm::all_of(shape, [](int64_t size) { return size <= INT32_MAX; });
}

} // namespace mlird::tflite
