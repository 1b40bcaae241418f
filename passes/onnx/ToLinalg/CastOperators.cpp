//===- CastOperators.cpp - Casts and linear quantization ------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/Conversions.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/Quantization.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors castTo(Emitter &b, Node &node, Type type) {
  // It is about f8E8M0FNU, which is refused as a target.
  node.ignore("round_mode");
  Overflow overflow = getOverflow(node);
  Tensor x = node.input(0);
  if (x.getElementType() == normalizeType(type))
    return {x};
  return {elementwise(b, x, [&](ArrayRef<Scalar> e) {
    return castNumber(b, e[0], type, overflow);
  })};
}

static Tensors lowerCast(Emitter &b, Node &node) {
  auto to = node.get<TypeAttr>("to");
  return to ? castTo(b, node, to.getValue()) : Tensors();
}

static Tensors lowerCastLike(Emitter &b, Node &node) {
  return castTo(b, node, node.input(1).getElementType());
}

static Tensors lowerBitCast(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type type = getDataType(b, node, "to", b.getNoneType());
  // A bool counts as a byte.
  bool fromBool = x.getElementType().isInteger(1) && type.isInteger(8);
  if (fromBool)
    return {convert(b, x, type)};
  return {elementwise(
      b, x, [&](ArrayRef<Scalar> e) { return bitcast(b, e[0], type); })};
}

/// Makes a scale or a zero point broadcast against `x`. It is for the whole
/// tensor, for each position along an axis, or for each block along it.
static Tensor spread(Emitter &b, Node &node, const Tensor &x,
                     const Tensor &parameter) {
  int64_t axis = node.getInt("axis", 1), block = node.getInt("block_size", 0);
  b.require(block >= 0, "block_size must not be negative");
  if (parameter.getStaticCount() == 1 && parameter.getRank() <= 1)
    return reshape(b, parameter, {});
  axis = normalizeAxis(b, axis, x.getRank());
  if (b.hasFailed())
    return b.placeholder();
  if (block == 0) {
    Shape shape(x.getRank() - axis, 1);
    shape[0] = x.dim(axis);
    return reshape(b, requireShape(b, parameter, shape[0]), shape);
  }
  Shape shape = x.getShape();
  shape[axis] = ceilDiv(shape[axis], block);
  Tensor blocks = requireShape(b, parameter, shape);
  return generate(b, x.getShape(), blocks, [&](ArrayRef<Dim> position) {
    Shape source(position);
    source[axis] = source[axis] / block;
    return extract(b, blocks, source);
  });
}

/// Applies `body` to each element with its scale and its zero point, an f32.
static Tensors mapQuantized(Emitter &b, Node &node,
                            function_ref<Scalar(Scalar, Scalar, Scalar)> body) {
  Tensor x = node.input(0);
  Tensors operands = {x, spread(b, node, x, node.input(1))};
  if (node.has(2))
    operands.push_back(spread(b, node, x, node.input(2)));
  return {elementwise(b, operands, [&](ArrayRef<Scalar> e) {
    return body(e[0], e[1],
                castNumber(b, node.has(2) ? e[2] : 0, b.getF32Type()));
  })};
}

/// A scale that is an integer or a tiny float computes in f32.
static Type getArithmeticType(Emitter &b, const Tensor &scale) {
  Type type = scale.getElementType();
  return type.isF16() || type.isBF16() ? type : b.getF32Type();
}

static Tensors lowerQuantizeLinear(Emitter &b, Node &node) {
  Type byte = b.getIntegerType(8, /*isSigned=*/false);
  Type type = getDataType(b, node, "output_dtype",
                          node.has(2) ? node.input(2).getElementType() : byte);
  b.require(!node.has(2) || type == node.input(2).getElementType(),
            "output_dtype differs from the type of the zero point");
  Type precision =
      getDataType(b, node, "precision", getArithmeticType(b, node.input(1)));
  Overflow overflow = getOverflow(node);
  return mapQuantized(b, node, [&](Scalar x, Scalar scale, Scalar zero) {
    Scalar quotient = widen(castNumber(b, x, precision)) /
                      widen(castNumber(b, scale, precision));
    quotient = widen(convert(b, quotient, precision));
    zero = convert(b, zero, widenType(precision));
    return isInteger(type) ? roundToStored(b, quotient, zero, type)
                           : castNumber(b, quotient + zero, type, overflow);
  });
}

static Tensors lowerDequantizeLinear(Emitter &b, Node &node) {
  Type type =
      getDataType(b, node, "output_dtype", getArithmeticType(b, node.input(1)));
  return mapQuantized(b, node, [&](Scalar x, Scalar scale, Scalar zero) {
    return convert(b, dequantize(b, x, scale, zero), type);
  });
}

static Tensors lowerDynamicQuantizeLinear(Emitter &b, Node &node) {
  auto [stored, scale, zero] = quantizeDynamically(b, node.input(0));
  return {stored, scale, zero};
}

void addCastOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.DequantizeLinear", lowerDequantizeLinear},
      {"com.microsoft.QuantizeLinear", lowerQuantizeLinear},
      {"onnx.BitCast", lowerBitCast},
      {"onnx.Cast", lowerCast},
      {"onnx.CastLike", lowerCastLike},
      {"onnx.DequantizeLinear", lowerDequantizeLinear},
      {"onnx.DynamicQuantizeLinear", lowerDynamicQuantizeLinear},
      {"onnx.QuantizeLinear", lowerQuantizeLinear},
  });
}

} // namespace mlird::onnx
