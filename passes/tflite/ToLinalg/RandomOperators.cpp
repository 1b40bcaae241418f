//===- RandomOperators.cpp - Operators that draw random numbers -----------===//

#include "passes/lowering/TFCommon/RandomOperators.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

/// Except in multinomial, TFLite moves on by just the blocks that it uses.
static Philox advanceByUse(Emitter &b, Node &node, Dim reserved) {
  constexpr int64_t floatsInBlock = 4;
  return advanceGenerator(b, node,
                          ceilDiv(reserved, reservedBlocks * floatsInBlock));
}

static Lowering floats(decltype(sampleUniform) *sample) {
  return [=](Emitter &b, Node &node) {
    Type type = getResultElementType(b, node);
    b.require(type.isF32(), "elements of {0} are not supported", type);
    return sampling(advanceByUse, sample)(b, node);
  };
}

void addRandomOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.multinomial", multinomial(advanceGenerator), Purity::Impure},
      {"tfl.random_standard_normal", floats(sampleNormal), Purity::Impure},
      {"tfl.random_uniform", floats(sampleUniform), Purity::Impure},
  });
}

} // namespace mlird::tflite
