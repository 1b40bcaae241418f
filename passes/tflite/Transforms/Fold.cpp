//===- Fold.cpp - Constant folding ----------------------------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mlird::tflite {

static DenseElementsAttr foldShape(Operation *op, ShapedType type) {
  DimsRef shape = shapeOf(op->getOperand(0));
  if (ShapedType::isDynamicShape(shape) ||
      type.getShape() != DimsRef(int64_t(shape.size())))
    return {};
  if (type.getElementType().isInteger(64))
    return DenseElementsAttr::get(type, shape);
  if (!type.getElementType().isInteger(32) || !canReshapeTo(shape))
    return {};
  return DenseElementsAttr::get(type,
                                ArrayRef(llvm::to_vector_of<int32_t>(shape)));
}

/// Folds a pack or a concatenation along the first axis.
static DenseElementsAttr foldJoin(Operation *op, ShapedType type,
                                  Editor &editor) {
  auto axis = getOption<IntegerAttr>(op, "axis");
  if (!axis || !axis.getValue().isZero() || !hasNoActivation(op) ||
      !keepsFileSmall(type, ValueRange()))
    return {};
  SmallVector<Attribute> values;
  for (Value operand : op->getOperands()) {
    DenseElementsAttr part = editor.read(operand);
    if (!part || elementOf(operand) != type.getElementType() ||
        part.size() > type.getNumElements())
      return {};
    llvm::append_range(values, part.getValues<Attribute>());
  }
  return int64_t(values.size()) == type.getNumElements()
             ? DenseElementsAttr::get(type, values)
             : nullptr;
}

template <typename T>
static DenseElementsAttr combine(DenseElementsAttr a, DenseElementsAttr b,
                                 StringRef kind) {
  int64_t count = a.isSplat() && b.isSplat() ? 1 : a.size();
  SmallVector<T> results;
  auto x = a.value_begin<T>(), y = b.value_begin<T>();
  for (int64_t i = 0; i < count; ++i, ++x, ++y) {
    if (kind == "add")
      results.push_back(*x + *y);
    else if (kind == "sub")
      results.push_back(*x - *y);
    else if (kind == "mul")
      results.push_back(*x * *y);
    else if constexpr (std::is_floating_point_v<T>)
      results.push_back(*x / *y);
    else
      return {};
  }
  return DenseElementsAttr::get(a.getType(), ArrayRef(results));
}

/// The kernels take a subnormal number for zero, and those of arithmetic clamp
/// an infinity. Delegates need do neither, so such an op is left to run.
static bool foldsAsKernel(ArrayRef<DenseElementsAttr> operands,
                          DenseElementsAttr result, Editor &editor) {
  auto holds = [](DenseElementsAttr elements, int kind) {
    auto first = elements.value_begin<float>();
    return std::any_of(first,
                       first + (elements.isSplat() ? 1 : elements.size()),
                       [&](float x) { return std::fpclassify(x) == kind; });
  };
  return editor.hazards().areIgnored() ||
         !(holds(result, FP_INFINITE) || holds(result, FP_SUBNORMAL) ||
           llvm::any_of(operands, [&](DenseElementsAttr operand) {
             return holds(operand, FP_SUBNORMAL);
           }));
}

static DenseElementsAttr foldArithmetic(Operation *op, ShapedType type,
                                        Editor &editor) {
  Type element = type.getElementType();
  if (!isBroadcasting(op) || !hasNoActivation(op) || !keepsElements(op) ||
      elementOf(op->getOperand(1)) != element)
    return {};
  DenseElementsAttr a =
      broadcastElements(editor.read(op->getOperand(0)), type.getShape());
  DenseElementsAttr b =
      broadcastElements(editor.read(op->getOperand(1)), type.getShape());
  if (!a || !b)
    return {};
  if (element.isF32()) {
    DenseElementsAttr result = combine<float>(a, b, getKind(op));
    return foldsAsKernel({a, b}, result, editor) ? result : nullptr;
  }
  return element.isInteger(32) || element.isInteger(64)
             ? combine<APInt>(a, b, getKind(op))
             : nullptr;
}

static DenseElementsAttr foldUnary(Operation *op, ShapedType type,
                                   Editor &editor) {
  using Function = float (*)(float);
  Function function =
      llvm::StringSwitch<Function>(getKind(op))
          .Case("abs", [](float x) { return std::abs(x); })
          .Case("neg", [](float x) { return -x; })
          .Case("rsqrt", [](float x) { return 1 / std::sqrt(x); })
          .Case("sqrt", [](float x) { return std::sqrt(x); })
          .Case("square", [](float x) { return x * x; })
          .Default(nullptr);
  if (!function || op->getNumOperands() != 1 ||
      op->getOperand(0).getType() != type || !type.getElementType().isF32())
    return {};
  DenseElementsAttr input = editor.read(op->getOperand(0));
  if (!input)
    return {};
  DenseElementsAttr result = cast<DenseFPElementsAttr>(input).mapValues(
      type.getElementType(), [&](const APFloat &x) {
        return APFloat(function(x.convertToFloat())).bitcastToAPInt();
      });
  // The bits of a number pass through neg and abs as they are.
  return getKind(op) == "neg" || getKind(op) == "abs" ||
                 foldsAsKernel(input, result, editor)
             ? result
             : nullptr;
}

static DenseElementsAttr fold(Operation *op, ShapedType type, Editor &editor) {
  Value input = op->getOperand(0);
  DimsRef shape = type.getShape();
  if (isReshape(op)) {
    DenseElementsAttr elements = editor.read(input);
    return elements ? elements.reshape(elements.getType().clone(shape))
                    : nullptr;
  }
  if (std::optional<Dims> permutation = matchTranspose(op))
    return transposeElements(editor.read(input), shapeOf(input), *permutation);
  if (std::optional<Slice> slice = matchSlice(op)) {
    Dims strides = computeStrides(shapeOf(input));
    return getStridedElements(editor.read(input), shape,
                              linearize(slice->begin, strides), strides);
  }
  if (isOp(op, "broadcast_to", 2) && keepsElements(op))
    return broadcastElements(editor.read(input), shape);
  if (isOp(op, "fill", 2) &&
      elementOf(op->getOperand(1)) == type.getElementType())
    return broadcastElements(editor.read(op->getOperand(1)), shape);
  StringRef kind = getKind(op);
  if (kind == "pack" || kind == "concatenation")
    return type.getElementType().isIntOrFloat() ? foldJoin(op, type, editor)
                                                : nullptr;
  if (llvm::is_contained<StringRef>({"add", "sub", "mul", "div"}, kind))
    return foldArithmetic(op, type, editor);
  return foldUnary(op, type, editor);
}

/// A dequantize is never folded, so that f16 and int8 weights stay small.
Value foldConstant(Operation *op, Editor &editor) {
  auto type = cast<ShapedType>(op->getResult(0).getType());
  if (countElements(type.getShape()).value_or(0) == 0)
    return {};
  DenseElementsAttr elements;
  if (isOp(op, "shape", 1))
    elements = foldShape(op, type);
  else if (llvm::all_of(
               op->getOperands(),
               [](Value v) { return isConstant(v.getDefiningOp()); }) &&
           keepsFileSmall(type, op->getOperands()))
    elements = fold(op, type, editor);
  return elements ? editor.constant(elements, type) : nullptr;
}

} // namespace mlird::tflite
