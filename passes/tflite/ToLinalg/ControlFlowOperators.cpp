//===- ControlFlowOperators.cpp - Branches and loops ----------------------===//

#include "passes/lowering/Builders/Cases.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

static Scalar toCondition(Emitter &b, const Tensor &x) {
  return b.scalar(toScalar(b, x), b.getI1Type());
}

static Tensors lowerIf(Emitter &b, Node &node) {
  Operation *op = node.getOp();
  auto arm = [&](unsigned index) {
    return [&, index] {
      Region &region = op->getRegion(index);
      return region.empty() ? Tensors()
                            : node.lowerRegion(region, {}, op->getNumResults());
    };
  };
  return conditional(b, toCondition(b, node.input(0)), arm(0), arm(1));
}

/// The IF of a flatbuffer calls subgraphs, and is imported as TensorFlow's op.
static Tensors lowerCallingIf(Emitter &b, Node &node) {
  node.ignore("is_stateless");
  Tensors arguments = node.inputs(1);
  return conditional(b, toCondition(b, node.input(0)),
                     tfcommon::getCallingArm(node, "then_branch", arguments),
                     tfcommon::getCallingArm(node, "else_branch", arguments));
}

static Tensors lowerWhile(Emitter &b, Node &node) {
  node.ignore("is_stateless");
  Operation *op = node.getOp();
  return loop(
      b, node.inputs(),
      [&](ArrayRef<Tensor> state) {
        return toCondition(
            b, node.lowerRegion(op->getRegion(0), state, 1).front());
      },
      [&](ArrayRef<Tensor> state) {
        return node.lowerRegion(op->getRegion(1), state, state.size());
      });
}

void addControlFlowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.if", lowerIf},
      {"tf.If", lowerCallingIf},
      {"tfl.while", lowerWhile},
  });
}

} // namespace mlird::tflite
