//===- RandomOperators.cpp - Random ops of TensorFlow and TFLite ----------===//

#include "passes/lowering/TFCommon/RandomOperators.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Random.h"
#include "passes/lowering/TFCommon/Operands.h"

using namespace mlir;

namespace mlird::lowering::tfcommon {

Philox advanceGenerator(Emitter &b, Node &node, Dim blocks) {
  int64_t seed = node.getInt("seed", 0), seed2 = node.getInt("seed2", 0);
  if (seed == 0 && seed2 == 0)
    return drawGenerator(b);
  return advanceOwnGenerator(b, seed, seed2, blocks);
}

Lowering sampling(const Source &source, decltype(sampleUniform) *sample) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Shape shape = toShape(b, node.input(0));
    Philox start = source(b, node, product(shape) * reservedBlocks);
    return {sample(b, start, shape, getResultElementType(b, node))};
  };
}

Lowering multinomial(const Source &source) {
  return [=](Emitter &b, Node &node) -> Tensors {
    auto getShares = [&](ArrayRef<Dim> shape) {
      // A share takes two words, and a row is rounded up to four shares.
      Dim words = ceilDiv(shape[1], 4) * 8 * shape[0];
      return sampleUniform(b, source(b, node, words * reservedBlocks), shape,
                           b.getF64Type());
    };
    Dim count = getDimInput(b, node, 1);
    Tensor classes = chooseCategories(b, node.input(0), count, getShares);
    return {convert(b, classes, getResultElementType(b, node))};
  };
}

} // namespace mlird::lowering::tfcommon
