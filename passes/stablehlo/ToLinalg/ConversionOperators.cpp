//===- ConversionOperators.cpp - Changes of element type and precision ----===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Tensors lowerConvert(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type type = getResultElementType(b, node);
  // The imaginary part is dropped on the way to bool as well.
  if (auto complex = dyn_cast<ComplexType>(x.getElementType());
      complex && kindOf(type) == NumberKind::Bool)
    x = convert(b, x, complex.getElementType());
  return {convert(b, x, type)};
}

/// Splits each element along a new last dimension, low bits first.
static Tensor splitBits(Emitter &b, const Tensor &x, Type type,
                        unsigned pieces) {
  Shape shape = x.getShape();
  shape.push_back(pieces);
  return generate(b, shape, x, [&](ArrayRef<Dim> position) {
    Scalar bits = toBits(extract(b, x, position.drop_back()));
    Dim offset = position.back() * getBitWidth(type);
    return fromBits(shiftRight(bits, convert(b, offset, bits.getType())), type);
  });
}

/// The inverse.
static Tensor joinBits(Emitter &b, const Tensor &x, Type type,
                       unsigned pieces) {
  requireShowing(b, x.dim(-1) == pieces,
                 "the last dimension must have size {0} (got {1})",
                 {pieces, x.dim(-1)});
  if (b.hasFailed())
    return b.placeholder();
  Type wide = b.getIntegerType(getBitWidth(type), /*isSigned=*/false);
  Shape shape(ArrayRef(x.getShape()).drop_back());
  return generate(b, shape, x, [&](ArrayRef<Dim> outer) {
    Shape position(outer);
    Dim &last = position.emplace_back();
    Scalar bits = 0;
    for (unsigned piece = 0; piece < pieces; ++piece) {
      last = piece;
      bits = bits | shiftLeft(convert(b, toBits(extract(b, x, position)), wide),
                              piece * getBitWidth(x.getElementType()));
    }
    return fromBits(bits, type);
  });
}

static bool hasBits(Type type) {
  constexpr unsigned widest = 128;
  return kindOf(type) != NumberKind::None && !type.isIndex() &&
         getBitWidth(type) <= widest;
}

static Tensors lowerBitcastConvert(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Type from = x.getElementType(), to = getResultElementType(b, node);
  if (from == to)
    return {x};
  if (!b.require(hasBits(from) && hasBits(to), "cannot read {0} as {1}", from,
                 to))
    return {};
  unsigned fromWidth = getBitWidth(from), toWidth = getBitWidth(to);
  if (fromWidth == toWidth && lowerType(from) == lowerType(to))
    return {x.reinterpret(to)};
  if (fromWidth == toWidth)
    return {elementwise(
        b, x, [&](ArrayRef<Scalar> e) { return fromBits(toBits(e[0]), to); })};
  if (fromWidth % toWidth == 0)
    return {splitBits(b, x, to, fromWidth / toWidth)};
  if (toWidth % fromWidth == 0)
    return {joinBits(b, x, to, toWidth / fromWidth)};
  return {b.fail("cannot read {0} as {1}", from, to)};
}

static bool requireIeeeFormat(Emitter &b, Type type) {
  return b.require(
      isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type),
      "elements of {0} are not supported", type);
}

static Tensors lowerReducePrecision(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t exponent = node.getInt("exponent_bits");
  int64_t mantissa = node.getInt("mantissa_bits");
  b.require(exponent >= 1 && mantissa >= 0, "e{0}m{1} is not a format",
            exponent, mantissa);
  requireIeeeFormat(b, x.getElementType());
  return {elementwise(b, x, [&](ArrayRef<Scalar> e) {
    return reducePrecision(e[0], exponent, mantissa);
  })};
}

static Tensors lowerNextAfter(Emitter &b, Node &node) {
  Tensors inputs = getBinaryInputs(b, node);
  Type type = inputs[0].getElementType();
  requireIeeeFormat(b, type);
  b.require(inputs[1].getElementType() == type, "expected {0}, but got {1}",
            type, inputs[1].getElementType());
  return {elementwise(
      b, inputs, [](ArrayRef<Scalar> e) { return nextAfter(e[0], e[1]); })};
}

void addConversionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"chlo.broadcast_next_after", lowerNextAfter},
      {"chlo.next_after", lowerNextAfter},
      {"stablehlo.bitcast_convert", lowerBitcastConvert},
      {"stablehlo.convert", lowerConvert},
      {"stablehlo.reduce_precision", lowerReducePrecision},
  });
}

} // namespace mlird::stablehlo
