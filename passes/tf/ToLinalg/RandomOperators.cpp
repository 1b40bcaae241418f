//===- RandomOperators.cpp - Stateless and stateful random ops ------------===//
//
// Each distribution has three ops, which differ in where their generator comes
// from: a state, a seed, or a key and a counter.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/TFCommon/RandomOperators.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

/// TensorFlow's numbers for algorithms. On a CPU it selects Philox.
constexpr int philoxAlgorithm = 1, automaticAlgorithm = 3;

static Type getKeyType(Emitter &b) {
  return b.getIntegerType(64, /*isSigned=*/false);
}

/// Hashes a seed of two integers, so that no part of it need be well chosen.
static Philox scramble(Emitter &b, const Tensor &seed) {
  constexpr int64_t scramblingKey = 0x02461e293ec8f720;
  b.require(isInteger(seed.getElementType()),
            "the seed must hold integers, not {0}", seed.getElementType());
  Tensor pair = requireShape(b, seed, Dim(2));
  Type type = getKeyType(b);
  Philox hash = {b.scalar(scramblingKey, type),
                 convert(b, extract(b, pair, Dim(0)), type),
                 convert(b, extract(b, pair, Dim(1)), type)};
  Scalars words = hash.getBlock(b);
  return {joinWords(b, words[0], words[1]), b.scalar(0, type),
          joinWords(b, words[2], words[3])};
}

static Source seedAt(unsigned index) {
  return [=](Emitter &b, Node &node, Dim) {
    return scramble(b, node.input(index));
  };
}

/// Inputs 1 to 3 are the key, the counter and the algorithm.
static Philox getKeyAndCounter(Emitter &b, Node &node, Dim) {
  Dim algorithm = getDimInput(b, node, 3);
  Scalar isPhilox = algorithm == philoxAlgorithm;
  requireShowing(b, isPhilox | (algorithm == automaticAlgorithm),
                 "the algorithm {0} is not supported; use alg='philox'",
                 {algorithm});
  Tensor counter = node.input(2);
  b.require(counter.getRank() == 1, "the counter must have rank 1");
  requireShowing(b, counter.dim(0) >= 2,
                 "the counter must have 2 elements, but has {0}",
                 {counter.dim(0)});
  Type type = getKeyType(b);
  return {b.scalar(toScalar(b, node.input(1)), type),
          b.scalar(extract(b, counter, Dim(0)), type),
          b.scalar(extract(b, counter, Dim(1)), type)};
}

static Tensors lowerGetAlg(Emitter &b, Node &) {
  return {fill(b, {}, b.scalar(philoxAlgorithm, b.getI32Type()))};
}

static Tensors lowerGetKeyCounter(Emitter &b, Node &node) {
  Philox start = scramble(b, node.input(0));
  return {fromElements(b, Dim(1), getKeyType(b), start.key),
          fromElements(b, Dim(2), getKeyType(b), {start.low, start.high})};
}

static Tensors lowerGetKeyCounterAlg(Emitter &b, Node &node) {
  Tensors results = lowerGetKeyCounter(b, node);
  results.append(lowerGetAlg(b, node));
  return results;
}

static Tensor sampleBits(Emitter &b, const Philox &start, ArrayRef<Dim> shape,
                         Type type) {
  b.require(isInteger(type), "expected integers, but got {0}", type);
  return generatePhiloxBits(b, start, shape, type).elements;
}

/// The bounds are the inputs from `first` on.
static Lowering integers(const Source &source, unsigned first) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Shape shape = toShape(b, node.input(0));
    Philox start = source(b, node, product(shape) * reservedBlocks);
    Scalar low = toScalar(b, node.input(first));
    Scalar high = toScalar(b, node.input(first + 1));
    return {sampleIntegers(b, start, shape, low, high)};
  };
}

static Lowering shuffling(const Source &source) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    // Each swap takes a word, and a tensor with no elements is left alone.
    Dim swaps = x.getRank() == 0 ? 0 : x.dim(0) - 1;
    swaps = select(product(x.getShape()) == 0, 0, swaps);
    return {shuffle(b, source(b, node, ceilDiv(swaps, 4)), x)};
  };
}

// clang-format off
void addRandomOperators(FrontEnd &frontEnd) {
  Source state = advanceGenerator, seed = seedAt(1), key = getKeyAndCounter;
  frontEnd.addOperators({
      {"tf.Multinomial",          multinomial(state), Purity::Impure},
      {"tf.RandomShuffle",        shuffling(state), Purity::Impure},
      {"tf.RandomStandardNormal", sampling(state, sampleNormal), Purity::Impure},
      {"tf.RandomUniform",        sampling(state, sampleUniform), Purity::Impure},
      {"tf.RandomUniformInt",     integers(state, 1), Purity::Impure},
      {"tf.TruncatedNormal",      sampling(state, sampleTruncatedNormal), Purity::Impure},

      {"tf.StatelessMultinomial",            multinomial(seedAt(2))},
      {"tf.StatelessRandomGetAlg",           lowerGetAlg},
      {"tf.StatelessRandomGetKeyCounter",    lowerGetKeyCounter},
      {"tf.StatelessRandomGetKeyCounterAlg", lowerGetKeyCounterAlg},
      {"tf.StatelessRandomNormal",           sampling(seed, sampleNormal)},
      {"tf.StatelessRandomNormalV2",         sampling(key, sampleNormal)},
      {"tf.StatelessRandomUniform",          sampling(seed, sampleUniform)},
      {"tf.StatelessRandomUniformFullInt",   sampling(seed, sampleBits)},
      {"tf.StatelessRandomUniformFullIntV2", sampling(key, sampleBits)},
      {"tf.StatelessRandomUniformInt",       integers(seed, 2)},
      {"tf.StatelessRandomUniformIntV2",     integers(key, 4)},
      {"tf.StatelessRandomUniformV2",        sampling(key, sampleUniform)},
      {"tf.StatelessShuffle",                shuffling(key)},
      {"tf.StatelessTruncatedNormal",        sampling(seed, sampleTruncatedNormal)},
      {"tf.StatelessTruncatedNormalV2",      sampling(key, sampleTruncatedNormal)},
  });
}
// clang-format on

} // namespace mlird::tf
