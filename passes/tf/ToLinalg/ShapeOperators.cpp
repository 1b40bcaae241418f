//===- ShapeOperators.cpp - Constants, shapes and data movement -----------===//

#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Tensors lowerConst(Emitter &b, Node &node) {
  return {constant(b, node.get<ElementsAttr>("value"))};
}

static Tensors lowerIdentity(Emitter &, Node &node) { return node.inputs(); }

void addShapeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Const", lowerConst},
      {"tf.Identity", lowerIdentity},
  });
}

} // namespace mlird::tf
