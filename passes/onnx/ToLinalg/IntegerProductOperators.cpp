//===- IntegerProductOperators.cpp - Quantized products -------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/Quantization.h"
#include "passes/onnx/ToLinalg/Windows.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// A scale or a zero point that has one element for the whole tensor.
static Tensor getSingle(Emitter &b, Node &node, unsigned index) {
  return node.has(index) ? reshape(b, node.input(index), {}) : Tensor();
}

/// One that may be a vector, which is given `trailing` dimensions of size 1.
static Tensor getPerAxis(Emitter &b, Node &node, unsigned index,
                         int64_t trailing) {
  if (!node.has(index) || node.input(index).getStaticCount() == 1)
    return getSingle(b, node, index);
  Tensor parameter = node.input(index);
  Shape shape = parameter.getShape();
  if (shape.size() == 1)
    shape.append(std::max<int64_t>(trailing, 0), 1);
  return reshape(b, parameter, shape);
}

/// Where an operator has its operands and their zero points.
struct ProductInputs {
  unsigned x, xZeroPoint, y, yZeroPoint;
};
static constexpr ProductInputs integerInputs{0, 2, 1, 3};
static constexpr ProductInputs quantizedInputs{0, 2, 3, 5};

static Tensor multiply(Emitter &b, Node &node, ProductInputs at) {
  Tensor x = center(b, node.input(at.x), getPerAxis(b, node, at.xZeroPoint, 1));
  Tensor y = center(b, node.input(at.y), getPerAxis(b, node, at.yZeroPoint, 0));
  return matmul(b, x, y, b.getI32Type());
}

static Tensor convolveIntegers(Emitter &b, Node &node, ProductInputs at) {
  Tensor x = center(b, node.input(at.x), getSingle(b, node, at.xZeroPoint));
  Tensor filter = center(b, node.input(at.y),
                         getPerAxis(b, node, at.yZeroPoint, x.getRank() - 1));
  return convolveNode(b, node, x, filter, b.getI32Type());
}

/// Brings `sums` to the scale and the zero point of inputs 6 and 7.
static Tensor requantize(Emitter &b, Node &node, const Tensor &sums,
                         const Tensor &xScale, const Tensor &yScale) {
  Tensor scale = reshape(b, node.input(6), {});
  Tensor zeroPoint = reshape(b, node.input(7), {});
  Type type = zeroPoint.getElementType(), f64 = b.getF64Type();
  b.require(isInteger(type), "expected integers, but got {0}", type);
  Tensor factor =
      computeAs(b, b.getF32Type(), {xScale, yScale, scale},
                [](ArrayRef<Scalar> e) { return e[0] * e[1] / e[2]; });
  Tensor result =
      elementwise(b, {sums, factor, zeroPoint}, [&](ArrayRef<Scalar> e) {
        Scalar scaled = convert(b, e[0], f64) * convert(b, e[1], f64);
        return roundToStored(b, scaled, convert(b, e[2], f64), type);
      });
  return requireShape(b, result, sums.getShape());
}

static Tensors lowerMatMulInteger(Emitter &b, Node &node) {
  return {multiply(b, node, integerInputs)};
}

static Tensors lowerConvInteger(Emitter &b, Node &node) {
  return {convolveIntegers(b, node, integerInputs)};
}

static Tensors lowerQLinearMatMul(Emitter &b, Node &node) {
  Tensor xScale = getPerAxis(b, node, 1, 1), yScale = getPerAxis(b, node, 4, 0);
  if (!b.require(xScale && yScale, "a scale is missing"))
    return {};
  b.require((node.input(0).getRank() > 1 && node.input(3).getRank() > 1) ||
                xScale.getRank() + yScale.getRank() == 0,
            "a product with a vector takes one scale for each operand");
  return {
      requantize(b, node, multiply(b, node, quantizedInputs), xScale, yScale)};
}

static Tensors lowerQLinearConv(Emitter &b, Node &node) {
  Tensor sums = convolveIntegers(b, node, quantizedInputs);
  if (node.has(8))
    sums = elementwise(b, {sums, alignWithAxis(b, node.input(8), sums, 1)},
                       [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
  Tensor xScale = getSingle(b, node, 1);
  Tensor filterScale = getPerAxis(b, node, 4, sums.getRank() - 2);
  if (!b.require(xScale && filterScale, "a scale is missing"))
    return {};
  return {requantize(b, node, sums, xScale, filterScale)};
}

void addIntegerProductOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.ConvInteger", lowerConvInteger},
      {"onnx.MatMulInteger", lowerMatMulInteger},
      {"onnx.QLinearConv", lowerQLinearConv},
      {"onnx.QLinearMatMul", lowerQLinearMatMul},
  });
}

} // namespace mlird::onnx
