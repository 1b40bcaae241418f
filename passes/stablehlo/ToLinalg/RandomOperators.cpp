//===- RandomOperators.cpp - rng and rng_bit_generator --------------------===//

#include "passes/lowering/Builders/Distributions.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Random.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

/// The bounds are weighed, since their difference may overflow.
static Scalar placeBetween(Emitter &b, Scalar low, Scalar high, Scalar share) {
  Scalar from = widen(low), to = widen(high);
  Scalar part = (1 - share) * from;
  Scalar value = convert(b, max(part + share * to, from), low.getType());
  // What rounds up to the excluded end starts over.
  return select(widen(value) >= to, low, value);
}

static Tensors lowerRng(Emitter &b, Node &node) {
  auto distribution = node.get<RngDistributionAttr>("rng_distribution");
  Scalar first = getOnlyElement(b, node.input(0));
  Type type = first.getType();
  Scalar second = getOnlyElement(b, node.input(1));
  Shape shape = toShape(b, node.input(2));
  second = b.scalar(second, type);
  Philox start = drawGenerator(b);
  if (b.hasFailed())
    return {};
  if (distribution.getValue() == RngDistribution::NORMAL)
    return {elementwise(b, sampleNormal(b, start, shape, widenType(type)),
                        [&](ArrayRef<Scalar> e) {
                          Scalar deviation = e[0] * widen(second);
                          return convert(b, widen(first) + deviation, type);
                        })};
  if (isInteger(type))
    return {sampleIntegers(b, start, shape, first, second)};
  return {elementwise(b, sampleUniform(b, start, shape, widenType(type)),
                      [&](ArrayRef<Scalar> e) {
                        return placeBetween(b, first, second, e[0]);
                      })};
}

/// The state is a key and a counter. Philox's counter has 128 bits, and if the
/// state has only two elements, XLA takes the key for the high half.
static Tensors generateBits(Emitter &b, Node &node, ArrayRef<Dim> shape) {
  auto algorithm = node.get<RngAlgorithmAttr>("rng_algorithm");
  Tensor given = node.input(0);
  Type ui64 = b.getIntegerType(64, /*isSigned=*/false);
  b.require(given.getElementType() == ui64, "the state must hold {0}, not {1}",
            ui64, given.getElementType());
  if (!b.require(node.getResultTypes().size() == 2, "expected 2 results"))
    return {};
  Type type = normalizeType(getElementTypeOrSelf(node.getResultTypes()[1]));
  // On a CPU, XLA's default is Philox.
  bool isPhilox = algorithm.getValue() != RngAlgorithm::THREE_FRY;
  Dim size = isPhilox && given.dim(0).is(3) ? 3 : 2;
  Scalars state = toScalars(b, requireShape(b, given, size));
  if (b.hasFailed())
    return {};

  Philox start = {state[0], state[1], state[size.is(3) ? 2 : 0]};
  RandomBits bits =
      isPhilox ? generatePhiloxBits(b, start, shape, type)
               : generateThreefryBits(b, state[0], state[1], shape, type);
  Philox end = start.skip(b, bits.blocks);
  state[1] = end.low;
  if (size.is(3))
    state[2] = end.high;
  return {fromElements(b, size, ui64, state), bits.elements};
}

static Tensors lowerRngBitGenerator(Emitter &b, Node &node) {
  RankedTensorType type = node.getDeclaredType(1);
  if (!b.require(type && type.hasStaticShape(),
                 "the output must have a static shape"))
    return {};
  return generateBits(b, node,
                      Shape(type.getShape().begin(), type.getShape().end()));
}

static Tensors lowerDynamicRngBitGenerator(Emitter &b, Node &node) {
  return generateBits(b, node, toShape(b, node.input(1)));
}

void addRandomOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.custom_call(stablehlo.dynamic_rng_bit_generator)",
       lowerDynamicRngBitGenerator},
      {"stablehlo.rng", lowerRng, Purity::Impure},
      {"stablehlo.rng_bit_generator", lowerRngBitGenerator},
  });
}

} // namespace mlird::stablehlo
