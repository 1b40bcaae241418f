//===- QLinearOperators.cpp - onnxruntime's operators on bytes ------------===//
//
// A QLinear operator is the float one between a dequantization and a
// quantization. Fusion leaves no floats in memory for the elementwise ones.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/Quantization.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Elements = ArrayRef<Scalar>;

/// Input `index`, which its scale and its zero point follow.
static Quantized getOperand(Emitter &b, Node &node, unsigned index) {
  return getQuantized(b, node, node.input(index), index + 1, index + 2);
}

static Tensor getReals(Emitter &b, Node &node, unsigned index) {
  Quantized x = getOperand(b, node, index);
  return dequantize(
      b, {x.stored, reshape(b, x.scale, {}), reshape(b, x.zero, {})});
}

static Scalar getScale(Emitter &b, Node &node, unsigned index) {
  return convert(b, toScalar(b, node.input(index)), b.getF32Type());
}

/// Rounds `getSteps` of the elements of `operands`, and adds the zero point in
/// input `zero`. Without one, the type is that of input `like`.
static Tensor store(Emitter &b, Node &node, ArrayRef<Tensor> operands,
                    unsigned zero, unsigned like,
                    function_ref<Scalar(Elements)> getSteps) {
  Type type = node.input(node.has(zero) ? zero : like).getElementType();
  if (!b.require(isInteger(type), "expected integers, but got {0}", type))
    return b.placeholder();
  Scalar offset = convert(b, node.has(zero) ? toScalar(b, node.input(zero)) : 0,
                          b.getF32Type());
  return elementwise(b, operands, [&](Elements e) {
    return roundToStored(b, getSteps(e), offset, type);
  });
}

/// Quantizes with the scale in input `scale`, and the zero point after it.
static Tensor quantize(Emitter &b, Node &node, const Tensor &reals,
                       unsigned scale, unsigned like = 0) {
  Scalar step = getScale(b, node, scale);
  return store(b, node, reals, scale + 1, like,
               [&](Elements e) { return e[0] / step; });
}

/// An operator of `count` operands, each of which takes three inputs.
static Tensors mapReals(Emitter &b, Node &node, unsigned count,
                        function_ref<Scalar(Elements)> function) {
  Tensors operands;
  for (unsigned index : llvm::seq(count))
    operands.push_back(getReals(b, node, 3 * index));
  return {quantize(b, node, elementwise(b, operands, function), 3 * count)};
}

static Tensors lowerAdd(Emitter &b, Node &node) {
  return mapReals(b, node, 2, [](Elements e) { return e[0] + e[1]; });
}

static Tensors lowerMul(Emitter &b, Node &node) {
  return mapReals(b, node, 2, [](Elements e) { return e[0] * e[1]; });
}

static Tensors lowerLeakyRelu(Emitter &b, Node &node) {
  double alpha = node.getFloat("alpha", 0.01F);
  return mapReals(b, node, 1,
                  [&](Elements e) { return leakyRelu(e[0], alpha); });
}

static Tensors lowerSigmoid(Emitter &b, Node &node) {
  return mapReals(b, node, 1, [](Elements e) { return sigmoid(e[0]); });
}

static Tensors lowerWhere(Emitter &b, Node &node) {
  Tensor chosen = elementwise(
      b, {node.input(0), getReals(b, node, 1), getReals(b, node, 4)},
      [](Elements e) { return select(e[0], e[1], e[2]); });
  return {quantize(b, node, chosen, 7, 1)};
}

static Tensors lowerConcat(Emitter &b, Node &node) {
  Tensors parts;
  for (unsigned index = 2; parts.empty() || index < node.getInputTypes().size();
       index += 3)
    parts.push_back(quantize(b, node, getReals(b, node, index), 0, index));
  return {concatenate(b, parts, node.getInt("axis"))};
}

/// onnxruntime multiplies by the whole part of the scale's reciprocal.
static Tensors lowerSoftmax(Emitter &b, Node &node) {
  Tensor shares =
      applySoftmax(b, node, getReals(b, node, 0), node.getInt("opset"));
  Scalar steps = floor(1 / getScale(b, node, 3));
  return {
      store(b, node, shares, 4, 0, [&](Elements e) { return e[0] * steps; })};
}

/// Unlike in AveragePool, what `ceil_mode` adds counts as padding.
static Tensor averageWindows(Emitter &b, Node &node, const Tensor &x) {
  Window window = getPoolWindow(b, node, x);
  for (Slide &slide : window)
    slide.after = slide.after + std::exchange(slide.overhang, 0);
  return averagePool(b, x, window, node.getBool("count_include_pad", false));
}

static Tensors lowerAveragePool(Emitter &b, Node &node) {
  Tensor x = getReals(b, node, 0);
  if (!b.require(x.getRank() >= 3, "expected a rank of at least 3"))
    return {};
  auto order = llvm::to_vector(llvm::seq<int64_t>(x.getRank())), back = order;
  if (!node.getBool("channels_last", false))
    return {quantize(b, node, averageWindows(b, node, x), 3)};
  std::rotate(order.begin() + 1, order.end() - 1, order.end());
  std::rotate(back.begin() + 1, back.begin() + 2, back.end());
  Tensor means = averageWindows(b, node, transpose(b, x, order));
  return {quantize(b, node, transpose(b, means, back), 3)};
}

static Tensors lowerGlobalAveragePool(Emitter &b, Node &node) {
  Tensor x = getReals(b, node, 0);
  Shape axes = node.getBool("channels_last", false)
                   ? getAxesFrom(1, x.getRank() - 1)
                   : getAxesFrom(2, x.getRank());
  Tensor means = reduce(b, Reduction::Mean, x,
                        Axes::of(b, x.getRank(), axes, /*keepDims=*/true));
  return {quantize(b, node, means, 3)};
}

/// The result is in floats if it has no scale.
static Tensors lowerQGemm(Emitter &b, Node &node) {
  Quantized x = getOperand(b, node, 0), y = getOperand(b, node, 3);
  b.require(x.stored.getRank() == 2 && y.stored.getRank() == 2,
            "expected two matrices");
  bool transposesY = node.getBool("transB", false);
  if (y.zero.getRank() > 0)
    y.zero = alignWithAxis(b, y.zero, y.stored, transposesY ? 0 : 1);
  Tensor sums = matmul(b, center(b, x.stored, reshape(b, x.zero, {})),
                       center(b, y.stored, y.zero), b.getI32Type(),
                       node.getBool("transA", false), transposesY);
  Shape shape = sums.getShape();
  if (node.has(6))
    sums = elementwise(b, {sums, node.input(6)},
                       [](Elements e) { return e[0] + e[1]; });
  double alpha = node.getFloat("alpha", 1);
  Type f32 = b.getF32Type();
  Tensor factor =
      computeAs(b, f32, {reshape(b, x.scale, {}), y.scale}, [&](Elements e) {
        Scalar scale = e[0] * alpha * e[1];
        return node.has(7) ? scale / getScale(b, node, 7) : scale;
      });
  auto scale = [&](Elements e) { return convert(b, e[0], f32) * e[1]; };
  Tensor result = node.has(7) ? store(b, node, {sums, factor}, 8, 0, scale)
                              : elementwise(b, {sums, factor}, scale);
  return {requireShape(b, result, shape)};
}

static Tensors lowerDynamicQuantizeMatMul(Emitter &b, Node &node) {
  Quantized x = quantizeDynamically(b, node.input(0));
  Quantized y = getOperand(b, node, 1);
  return {multiplyQuantized(b, x, y, node.optionalInput(4))};
}

static Tensors lowerMatMulIntegerToFloat(Emitter &b, Node &node) {
  Quantized x = getQuantized(b, node, node.input(0), 2, 4);
  Quantized y = getQuantized(b, node, node.input(1), 3, 5);
  x.zero = reshape(b, x.zero, {});
  return {multiplyQuantized(b, x, y, node.optionalInput(6))};
}

void addQLinearOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.DynamicQuantizeMatMul", lowerDynamicQuantizeMatMul},
      {"com.microsoft.MatMulIntegerToFloat", lowerMatMulIntegerToFloat},
      {"com.microsoft.QGemm", lowerQGemm},
      {"com.microsoft.QLinearAdd", lowerAdd},
      {"com.microsoft.QLinearAveragePool", lowerAveragePool},
      {"com.microsoft.QLinearConcat", lowerConcat},
      {"com.microsoft.QLinearGlobalAveragePool", lowerGlobalAveragePool},
      {"com.microsoft.QLinearLeakyRelu", lowerLeakyRelu},
      {"com.microsoft.QLinearMul", lowerMul},
      {"com.microsoft.QLinearSigmoid", lowerSigmoid},
      {"com.microsoft.QLinearSoftmax", lowerSoftmax},
      {"com.microsoft.QLinearWhere", lowerWhere},
  });
}

} // namespace mlird::onnx
