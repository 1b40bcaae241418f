//===- DequantizedOperators.cpp - Operators after DequantizeLinear --------===//
//
// A model in the QDQ format spells each quantized operator as a float one
// between DequantizeLinear and QuantizeLinear. These rows use the integers:
//
//   Conv(DQ(x), DQ(w))   =>   ConvInteger(x, w) * (x's scale * w's scale)
//   Reshape(DQ(x))       =>   DQ(Reshape(x))
//   Q(MaxPool(DQ(x)))    =>   MaxPool(x)
//   Q(DQ(x))             =>   x
//
// The floats are lowered too, and go away if nothing uses them.
//
//===----------------------------------------------------------------------===//

#include "passes/onnx/ToLinalg/DequantizedOperators.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Driver/Node.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Quantization.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {
namespace {

/// A tensor of f32, and the bytes that it was made from.
struct Dequantized {
  bool isPerTensor() const {
    return scale.getRank() == 0 && zero.getRank() == 0;
  }
  bool hasParameters(const Tensor &otherScale, const Tensor &otherZero) const {
    return scale.getValue() == otherScale.getValue() &&
           zero.getValue() == otherZero.getValue() &&
           zero.getElementType() == otherZero.getElementType();
  }

  Tensor real, stored;
  /// Of rank 0, or else vectors along `axis`.
  Tensor scale, zero;
  int64_t axis = 0;
  /// If so, the least integer may also stand for a window of only padding.
  bool isPooled = false;
};

/// Remembers what the nodes that were lowered have dequantized.
class DequantizedRows {
public:
  using Row = Tensors (DequantizedRows::*)(Emitter &, Node &, const Lowering &);

  /// Null for an operator that always sees floats.
  static Row findRow(StringRef name);

  Tensors lower(Emitter &b, Node &node, Row row, const Lowering &plain) {
    known.erase(node.getOp());
    return (this->*row)(b, node, plain);
  }

private:
  std::optional<Dequantized> find(Node &node, unsigned index,
                                  bool mayBePooled = false);
  Tensors giveFloats(Emitter &b, Node &node, Dequantized x);

  Tensors lowerDequantize(Emitter &b, Node &node, const Lowering &plain);
  Tensors lowerQuantize(Emitter &b, Node &node, const Lowering &plain);
  Tensors lowerMove(Emitter &b, Node &node, const Lowering &plain);
  Tensors lowerConcat(Emitter &b, Node &node, const Lowering &plain);
  Tensors lowerTranspose(Emitter &b, Node &node, const Lowering &plain);
  Tensors lowerMaxPool(Emitter &b, Node &node, const Lowering &plain);
  Tensors lowerProduct(Emitter &b, Node &node, const Lowering &plain);

  DenseMap<Operation *, Dequantized> known;
};

} // namespace

DequantizedRows::Row DequantizedRows::findRow(StringRef name) {
  if (!name.consume_front("onnx."))
    return nullptr;
  return StringSwitch<Row>(name)
      .Case("DequantizeLinear", &DequantizedRows::lowerDequantize)
      .Case("QuantizeLinear", &DequantizedRows::lowerQuantize)
      .Cases({"DepthToSpace", "Flatten", "Gather", "Identity", "Reshape",
              "Slice", "SpaceToDepth", "Squeeze", "Unsqueeze"},
             &DequantizedRows::lowerMove)
      .Case("Concat", &DequantizedRows::lowerConcat)
      .Case("Transpose", &DequantizedRows::lowerTranspose)
      .Case("MaxPool", &DequantizedRows::lowerMaxPool)
      .Cases({"Conv", "Gemm", "MatMul"}, &DequantizedRows::lowerProduct)
      .Default(nullptr);
}

/// A node is lowered before its users, so one with a row has a fresh entry.
std::optional<Dequantized> DequantizedRows::find(Node &node, unsigned index,
                                                 bool mayBePooled) {
  Operation *producer = node.has(index)
                            ? node.getOp()->getOperand(index).getDefiningOp()
                            : nullptr;
  if (!producer || !findRow(producer->getName().getStringRef()))
    return std::nullopt;
  auto entry = known.find(producer);
  // The values differ when a row runs again, on the integers.
  if (entry == known.end() ||
      entry->second.real.getValue() != node.input(index).getValue() ||
      (entry->second.isPooled && !mayBePooled))
    return std::nullopt;
  return entry->second;
}

/// Input `index`, with rank 0 if it has one element.
static Tensor getParameter(Emitter &b, Node &node, unsigned index) {
  Tensor parameter = node.input(index);
  return parameter.getStaticCount() == 1 ? reshape(b, parameter, {})
                                         : parameter;
}

static Tensor getZeroPoint(Emitter &b, Node &node, Type type) {
  return node.has(2) ? getParameter(b, node, 2)
                     : fromElements(b, {}, type, Scalar(0));
}

static Tensor align(Emitter &b, const Tensor &parameter, const Tensor &x,
                    int64_t axis) {
  return parameter.getRank() == 0 ? parameter
                                  : alignWithAxis(b, parameter, x, axis);
}

/// Runs the node's row with `inputs` in place of its first ones.
static Tensor lowerOn(Emitter &b, Node &node, Tensors inputs,
                      bool keepsOthers = true) {
  for (unsigned index = inputs.size();
       keepsOthers && index < node.getInputTypes().size(); ++index)
    inputs.push_back(node.optionalInput(index));
  Type unknown = getUnknownTensorType(b.getContext());
  return node.lowerWith(inputs, unknown, {}).front();
}

Tensors DequantizedRows::giveFloats(Emitter &b, Node &node, Dequantized x) {
  x.real = elementwise(
      b,
      {x.stored, align(b, x.scale, x.stored, x.axis),
       align(b, x.zero, x.stored, x.axis)},
      [&](ArrayRef<Scalar> e) { return dequantize(b, e[0], e[1], e[2]); });
  if (!b.hasFailed())
    known[node.getOp()] = x;
  return {x.real};
}

Tensors DequantizedRows::lowerDequantize(Emitter &b, Node &node,
                                         const Lowering &plain) {
  Tensors results = plain(b, node);
  Tensor stored = node.input(0);
  if (b.hasFailed() || !stored.getElementType().isInteger(8) ||
      !results[0].getElementType().isF32() || node.getInt("block_size", 0) != 0)
    return results;
  Dequantized x{results[0], stored, getParameter(b, node, 1),
                getZeroPoint(b, node, stored.getElementType())};
  if (!x.isPerTensor())
    x.axis = normalizeAxis(b, node.getInt("axis", 1), stored.getRank());
  if (x.scale.getElementType().isF32() &&
      x.zero.getElementType() == stored.getElementType())
    known[node.getOp()] = x;
  return results;
}

/// Whether `scale` keeps bytes in order, and a division by it gives them back.
static bool isOrdinary(const Tensor &scale) {
  APFloat value(0.0F);
  return matchPattern(scale.getValue(), m_ConstantFloat(&value)) &&
         value.convertToFloat() > 0x1p-100F &&
         value.convertToFloat() < 0x1p100F;
}

Tensors DequantizedRows::lowerQuantize(Emitter &b, Node &node,
                                       const Lowering &plain) {
  Tensors results = plain(b, node);
  std::optional<Dequantized> x = find(node, 0, /*mayBePooled=*/true);
  if (b.hasFailed() || !x || !x->isPerTensor() || !isOrdinary(x->scale) ||
      results[0].getElementType() != x->stored.getElementType() ||
      node.getInt("precision", 0) != 0 ||
      !x->hasParameters(getParameter(b, node, 1),
                        getZeroPoint(b, node, x->stored.getElementType())))
    return results;
  return {x->stored};
}

Tensors DequantizedRows::lowerMove(Emitter &b, Node &node,
                                   const Lowering &plain) {
  std::optional<Dequantized> x = find(node, 0);
  if (!x || !x->isPerTensor())
    return plain(b, node);
  x->stored = lowerOn(b, node, {x->stored});
  return giveFloats(b, node, *x);
}

Tensors DequantizedRows::lowerConcat(Emitter &b, Node &node,
                                     const Lowering &plain) {
  std::optional<Dequantized> x = find(node, 0);
  if (!x || !x->isPerTensor())
    return plain(b, node);
  Tensors parts;
  for (unsigned index : llvm::seq(node.getInputTypes().size())) {
    std::optional<Dequantized> part = find(node, index);
    if (!part || !part->hasParameters(x->scale, x->zero))
      return plain(b, node);
    parts.push_back(part->stored);
  }
  x->stored = lowerOn(b, node, parts);
  return giveFloats(b, node, *x);
}

Tensors DequantizedRows::lowerTranspose(Emitter &b, Node &node,
                                        const Lowering &plain) {
  std::optional<Dequantized> x = find(node, 0);
  if (!x)
    return plain(b, node);
  x->stored = lowerOn(b, node, {x->stored});
  std::optional<SmallVector<int64_t>> order = node.getInts("perm");
  int64_t rank = x->stored.getRank(), from = x->axis;
  x->axis = rank - 1 - from;
  if (order)
    x->axis = llvm::find_if(*order,
                            [&](int64_t axis) {
                              return axis == from || axis + rank == from;
                            }) -
              order->begin();
  return giveFloats(b, node, *x);
}

Tensors DequantizedRows::lowerMaxPool(Emitter &b, Node &node,
                                      const Lowering &plain) {
  Tensors results = plain(b, node);
  std::optional<Dequantized> x = find(node, 0);
  if (b.hasFailed() || results.size() != 1 || !x || !x->isPerTensor())
    return results;
  x->real = results[0];
  x->stored = lowerOn(b, node, {x->stored});
  x->isPooled = true;
  known[node.getOp()] = *x;
  return results;
}

/// Whether each sum has one scale, and fits an i32 whatever the bytes are.
static bool canSumIntegers(const Dequantized &x, const Dequantized &weights,
                           int64_t channelAxis, Dim terms) {
  constexpr int64_t maxTerms = INT32_MAX / (UINT8_MAX * UINT8_MAX);
  return x.isPerTensor() &&
         (weights.isPerTensor() || weights.axis == channelAxis) &&
         (terms <= maxTerms).is(true);
}

Tensors DequantizedRows::lowerProduct(Emitter &b, Node &node,
                                      const Lowering &plain) {
  std::optional<Dequantized> x = find(node, 0), weights = find(node, 1);
  if (!x || !weights || weights->stored.getRank() < 2)
    return plain(b, node);
  StringRef name = node.getOp()->getName().stripDialect();
  bool isConv = name == "Conv", isGemm = name == "Gemm";
  bool channelsFirst = isConv || (isGemm && node.getInt("transB", 0) != 0);
  ArrayRef<Dim> shape = weights->stored.getShape();
  Tensor bias = (isConv || isGemm) && node.has(2) ? node.input(2) : Tensor();
  if (!canSumIntegers(*x, *weights, channelsFirst ? 0 : std::ssize(shape) - 1,
                      channelsFirst ? product(shape.drop_front())
                                    : shape[shape.size() - 2]) ||
      (bias && !bias.getElementType().isF32()) ||
      (isGemm &&
       (node.getFloat("alpha", 1) != 1 || node.getFloat("beta", 1) != 1)))
    return plain(b, node);

  auto getSteps = [&](const Dequantized &y) {
    return center(b, y.stored, align(b, y.zero, y.stored, y.axis));
  };
  Tensor sums = lowerOn(b, node, {getSteps(*x), getSteps(*weights)},
                        /*keepsOthers=*/false);
  Tensor scale = elementwise(b, {x->scale, weights->scale},
                             [](ArrayRef<Scalar> e) { return e[0] * e[1]; });
  Tensors operands = {sums, align(b, scale, sums, isConv ? 1 : -1)};
  if (bias)
    operands.push_back(isConv ? alignWithAxis(b, bias, sums, 1) : bias);
  Tensor result =
      computeAs(b, b.getF32Type(), operands, [&](ArrayRef<Scalar> e) {
        return bias ? e[0] * e[1] + e[2] : e[0] * e[1];
      });
  return {requireShape(b, result, sums.getShape())};
}

void addDequantizedOperators(FrontEnd &frontEnd) {
  auto rows = std::make_shared<DequantizedRows>();
  frontEnd.wrapOperators(
      [&](StringRef name, const Lowering &plain) -> Lowering {
        DequantizedRows::Row row = DequantizedRows::findRow(name);
        if (!row)
          return plain;
        return [=](Emitter &b, Node &node) {
          return rows->lower(b, node, row, plain);
        };
      });
}

} // namespace mlird::onnx
