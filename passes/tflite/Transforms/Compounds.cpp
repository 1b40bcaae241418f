//===- Compounds.cpp - Functions written as several ops -------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

#include <numbers>

using namespace mlir;

namespace mlird::tflite {

/// The one number in a constant that has a single element.
static std::optional<double> getNumber(Value value) {
  return countElements(shapeOf(value)) == 1
             ? getUniformValue(getFixedElements(value))
             : std::nullopt;
}

namespace {
/// A product of f32 values and a number, through multiplications, negations and
/// divisions by a number.
struct Product {
  explicit Product(Value value) { add(value, /*depth=*/4); }

  void add(Value value, int depth) {
    Operation *op = depth > 0 ? value.getDefiningOp() : nullptr;
    std::optional<double> divisor = isFloatArithmetic(op, "div")
                                        ? getNumber(op->getOperand(1))
                                        : std::nullopt;
    if (std::optional<double> own = getNumber(value)) {
      number *= *own;
    } else if (isOp(op, "neg", 1)) {
      number = -number;
      add(op->getOperand(0), depth - 1);
    } else if (divisor) {
      number /= *divisor;
      add(op->getOperand(0), depth - 1);
    } else if (isFloatArithmetic(op, "mul") && !isOpaque(op)) {
      add(op->getOperand(0), depth - 1);
      add(op->getOperand(1), depth - 1);
    } else {
      factors.push_back(value);
    }
  }

  /// A product that is used again is a factor in its own right.
  bool isOpaque(Operation *op) {
    return !std::exchange(isFirst, false) && !op->hasOneUse();
  }

  /// Allows for the rounding of the constants to f32.
  bool hasNumber(double expected) const {
    return std::abs(number / expected - 1) < 1e-6;
  }

  SmallVector<Value> factors;
  double number = 1;
  bool isFirst = true;
};
} // namespace

/// The x of x + number, whatever the activation of `op`.
static Value matchOffset(Operation *op, double number) {
  if (isOp(op, "add", 2))
    for (unsigned index : {0, 1})
      if (getNumber(op->getOperand(index)) == number)
        return op->getOperand(1 - index);
  return {};
}

/// Whether `gate` is relu6(x + 3), as one op or two.
static bool isHardGate(Operation *gate, Value x) {
  if (isOp(gate, "relu6", 1)) {
    Operation *sum = gate->getOperand(0).getDefiningOp();
    return matchOffset(sum, 3) == x && hasNoActivation(sum);
  }
  return matchOffset(gate, 3) == x &&
         hasOption(gate, activationOption, "RELU6");
}

/// Whether `gate` is 1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)).
static bool isTanhGate(Operation *gate, Value x) {
  Value curve = matchOffset(gate, 1);
  if (!curve || !hasNoActivation(gate) ||
      !isOp(curve.getDefiningOp(), "tanh", 1))
    return false;
  Product scaled(curve.getDefiningOp()->getOperand(0));
  if (scaled.factors.size() != 1 || !scaled.hasNumber(0.7978845608028654))
    return false;
  Operation *sum = scaled.factors[0].getDefiningOp();
  if (!isFloatArithmetic(sum, "add") ||
      !llvm::is_contained(sum->getOperands(), x))
    return false;
  Product cubic(sum->getOperand(sum->getOperand(0) == x ? 1 : 0));
  Operation *power =
      cubic.factors.size() == 1 ? cubic.factors[0].getDefiningOp() : nullptr;
  return cubic.hasNumber(0.044715) &&
         (cubic.factors == SmallVector<Value>(3, x) ||
          (isFloatArithmetic(power, "pow") && power->getOperand(0) == x &&
           getNumber(power->getOperand(1)) == 3.0));
}

/// Whether `gate` is 1 + erf(x / sqrt(2)) or erfc(-x / sqrt(2)).
static bool isErfGate(Operation *gate, Value x) {
  Value curve = matchOffset(gate, 1);
  Operation *erf =
      curve && hasNoActivation(gate) ? curve.getDefiningOp() : gate;
  if (!isNamed(erf, curve ? "tf.Erf" : "tf.Erfc") || erf->getNumOperands() != 1)
    return false;
  Product scaled(erf->getOperand(0));
  return scaled.factors == SmallVector<Value>{x} &&
         scaled.hasNumber((curve ? 1 : -1) / std::numbers::sqrt2);
}

/// x * relu6(x + 3) / 6 -> hard_swish(x), and likewise both forms of gelu
static Value recognizeGated(Operation *op, Editor &editor) {
  Type type = op->getResult(0).getType();
  Product product(op->getResult(0));
  if (product.factors.size() != 2)
    return {};
  for (unsigned index : {0, 1}) {
    Value x = product.factors[index];
    Operation *gate = product.factors[1 - index].getDefiningOp();
    if (x.getType() != type)
      continue;
    auto staysInRange = [&] {
      return !editor.hazards().mayBeHuge(x) &&
             !editor.hazards().mayClampBetween(x, op->getResult(0));
    };
    if (product.hasNumber(1.0 / 6) && isHardGate(gate, x) && staysInRange())
      return editor.create("hard_swish", type, x);
    bool approximate = isTanhGate(gate, x);
    if (product.hasNumber(0.5) && (approximate || isErfGate(gate, x)) &&
        staysInRange())
      return editor.create(
          "gelu", type, x,
          {{"approximate", editor.attributes().getBoolAttr(approximate)}});
  }
  return {};
}

/// maximum(x, x * alpha) -> leaky_relu(x), for alpha between 0 and 1
static Value recognizeLeakyRelu(Operation *op, Editor &editor) {
  for (unsigned index : {0, 1}) {
    Value x = op->getOperand(index);
    Product other(op->getOperand(1 - index));
    if (other.factors == SmallVector<Value>{x} && other.number > 0 &&
        other.number < 1 && x.getType() == op->getResult(0).getType() &&
        !editor.hazards().mayClampBetween(x, op->getResult(0)))
      return editor.create("leaky_relu", x.getType(), x,
                           {{"alpha", editor.attributes().getF32FloatAttr(
                                          float(other.number))}});
  }
  return {};
}

/// The x of x * x, square(x) or pow(x, 2).
static Value matchSquare(Operation *op) {
  bool squares =
      isOp(op, "square", 1) ||
      (isFloatArithmetic(op, "mul") &&
       op->getOperand(0) == op->getOperand(1)) ||
      (isFloatArithmetic(op, "pow") && getNumber(op->getOperand(1)) == 2.0);
  return squares && op->getOperand(0).getType() == op->getResult(0).getType()
             ? op->getOperand(0)
             : nullptr;
}

/// The x of a reduction of x's last dimension that keeps it.
static Value matchRowReduction(Operation *op, StringRef kind) {
  if (!isOp(op, kind, 2) || !getFlag(op, "keep_dims"))
    return {};
  std::optional<double> axis = getNumber(op->getOperand(1));
  double last = double(shapeOf(op->getOperand(0)).size()) - 1;
  return last >= 0 && (axis == -1.0 || axis == last) ? op->getOperand(0)
                                                     : nullptr;
}

/// exp(y) / sum(exp(y)) -> softmax(x), where y is x - max(x). Without the
/// subtraction the two differ when exp overflows.
static Value recognizeSoftmax(Operation *op, Editor &editor) {
  Value powers = op->getOperand(0);
  if (matchRowReduction(op->getOperand(1).getDefiningOp(), "sum") != powers ||
      !isOp(powers.getDefiningOp(), "exp", 1))
    return {};
  Operation *shift = powers.getDefiningOp()->getOperand(0).getDefiningOp();
  if (!isFloatArithmetic(shift, "sub"))
    return {};
  Value x = shift->getOperand(0);
  if (matchRowReduction(shift->getOperand(1).getDefiningOp(), "reduce_max") !=
          x ||
      x.getType() != op->getResult(0).getType())
    return {};
  return editor.create("softmax", x.getType(), x,
                       {{"beta", editor.attributes().getF32FloatAttr(1)}});
}

/// x * rsqrt(maximum(sum(x^2), 1e-12)) -> l2_normalization(x)
/// The kernel has this floor built in, so no other will do. It does not put the
/// floor in place of a NaN, as the maximum does.
static Value recognizeNormalization(Operation *op, Editor &editor) {
  for (unsigned index : {0, 1}) {
    Value x = op->getOperand(index);
    Operation *root = op->getOperand(1 - index).getDefiningOp();
    Operation *floor =
        isOp(root, "rsqrt", 1) ? root->getOperand(0).getDefiningOp() : nullptr;
    if (!isFloatArithmetic(floor, "maximum") ||
        getNumber(floor->getOperand(1)) != double(1e-12F))
      continue;
    Value squares =
        matchRowReduction(floor->getOperand(0).getDefiningOp(), "sum");
    if (squares && matchSquare(squares.getDefiningOp()) == x &&
        x.getType() == op->getResult(0).getType() &&
        shapeOf(x).size() <= maxBroadcastRank &&
        !editor.hazards().mayBeNaN(x) &&
        !editor.hazards().mayClampBetween(x, op->getResult(0)))
      return editor.create(
          "l2_normalization", x.getType(), x,
          {{activationOption, editor.attributes().getStringAttr("NONE")}});
  }
  return {};
}

/// relu(x) + c * relu(-x) -> prelu(x, -c), where c leaves out the batch
static Value recognizePrelu(Operation *op, Editor &editor) {
  auto matchUnary = [](Value value, StringRef kind) {
    Operation *producer = value ? value.getDefiningOp() : nullptr;
    return isOp(producer, kind, 1) ? producer->getOperand(0) : Value();
  };
  for (unsigned index : {0, 1}) {
    Value x = matchUnary(op->getOperand(index), "relu");
    Operation *product = getSoleProducer(op->getOperand(1 - index));
    if (!x || !isFloatArithmetic(product, "mul") ||
        x.getType() != op->getResult(0).getType() ||
        shapeOf(x).size() > maxBroadcastRank)
      continue;
    for (unsigned side : {0, 1}) {
      Value slope = product->getOperand(1 - side);
      DenseElementsAttr slopes = getFixedElements(slope);
      if (matchUnary(matchUnary(product->getOperand(side), "relu"), "neg") !=
              x ||
          !slopes || shapeOf(slope).size() >= shapeOf(x).size() ||
          !keepsFileSmall(slope.getType(), slope) ||
          !llvm::all_of(slopes.getValues<float>(),
                        [](float c) { return std::isfinite(c); }) ||
          editor.hazards().mayClampBetween(x, op->getResult(0)))
        continue;
      // The negation and the reshape fold.
      Value alpha = editor.reshape(
          editor.create("neg", slope.getType(), slope),
          getExpandedShape(shapeOf(slope), shapeOf(x).size() - 1));
      return editor.create("prelu", x.getType(), {x, alpha});
    }
  }
  return {};
}

/// sum(x) / count -> mean(x)
static Value recognizeMean(Operation *op, Editor &editor) {
  Product product(op->getResult(0));
  Operation *sum = product.factors.size() == 1
                       ? getSoleProducer(product.factors[0])
                       : nullptr;
  Type type = op->getResult(0).getType();
  if (!isOp(sum, "sum", 2) || sum->getResult(0).getType() != type)
    return {};
  int64_t before = countElements(shapeOf(sum->getOperand(0))).value_or(0);
  int64_t after = countElements(shapeOf(sum->getResult(0))).value_or(0);
  if (!before || !after || !product.hasNumber(double(after) / double(before)) ||
      editor.hazards().mayBeHuge(sum->getOperand(0)) ||
      editor.hazards().mayClampBetween(sum->getResult(0), op->getResult(0)))
    return {};
  return editor.create("mean", type, sum->getOperands(),
                       {{"keep_dims", editor.attributes().getBoolAttr(
                                          getFlag(sum, "keep_dims"))}});
}

/// XNNPACK's rsqrt gives NaN for 0, which the epsilon is there to keep away.
static bool addsEpsilon(Operation *op) {
  return isFloatArithmetic(op, "add") &&
         llvm::any_of(op->getOperands(), [](Value operand) {
           DenseElementsAttr elements = getFixedElements(operand);
           return isAllNonNegative(elements) && !isAllZeros(elements);
         });
}

Value recognizeCompound(Operation *op, Editor &editor) {
  Type type = op->getResult(0).getType();
  if (!elementOf(op->getResult(0)).isF32())
    return {};
  // (x - y)^2 -> squared_difference(x, y)
  if (Value base = matchSquare(op);
      base && isFloatArithmetic(base.getDefiningOp(), "sub") &&
      shapeOf(base).size() <= maxBroadcastRank &&
      !(editor.hazards().mayClamp(op) &&
        editor.hazards().mayNoticeLostClamp(op->getResult(0))))
    return editor.create("squared_difference", type,
                         base.getDefiningOp()->getOperands());
  if (isFloatArithmetic(op, "maximum"))
    return recognizeLeakyRelu(op, editor);
  if (isFloatArithmetic(op, "add"))
    return recognizePrelu(op, editor);
  if (isFloatArithmetic(op, "div")) {
    // 1 / sqrt(x + epsilon) -> rsqrt(x + epsilon)
    Operation *root = op->getOperand(1).getDefiningOp();
    if (getNumber(op->getOperand(0)) == 1.0 && isOp(root, "sqrt", 1) &&
        root->getOperand(0).getType() == type &&
        addsEpsilon(root->getOperand(0).getDefiningOp()) &&
        !editor.hazards().mayBeZero(root->getOperand(0)))
      return editor.create("rsqrt", type, root->getOperand(0));
    if (Value softmax = recognizeSoftmax(op, editor))
      return softmax;
  } else if (!isFloatArithmetic(op, "mul")) {
    return {};
  } else if (Value normalized = recognizeNormalization(op, editor)) {
    return normalized;
  }
  Value gated = recognizeGated(op, editor);
  return gated ? gated : recognizeMean(op, editor);
}

} // namespace mlird::tflite
