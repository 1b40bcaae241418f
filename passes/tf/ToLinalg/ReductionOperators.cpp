//===- ReductionOperators.cpp - Sum and its kin, ArgMax and ArgMin --------===//

#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// With any number of axes, only the declared type can tell the rank. Or it may
/// not matter: the gradient of a broadcast reshapes its sum at once.
static void settleRank(Axes &axes, Node &node) {
  auto isReshaped = [](OpOperand &use) {
    return isNamed(use.getOwner(), "tf.Reshape") && use.getOperandNumber() == 0;
  };
  if (RankedTensorType declared = node.getDeclaredType())
    axes.keptRank = declared.getRank();
  else if (llvm::all_of(node.getOp()->getUses(), isReshaped))
    axes.keepDims = true;
}

static Lowering reduction(Reduction kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    Axes axes = Axes::of(b, x.getRank(), node.input(1),
                         node.getBool("keep_dims", false));
    if (!axes.keptRank)
      settleRank(axes, node);
    return {reduce(b, kind, x, axes)};
  };
}

void addReductionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.All", reduction(Reduction::Min)},
      {"tf.Any", reduction(Reduction::Max)},
      {"tf.ArgMax", tfcommon::argReduction(Extreme::Max)},
      {"tf.ArgMin", tfcommon::argReduction(Extreme::Min)},
      {"tf.EuclideanNorm", reduction(Reduction::L2)},
      {"tf.Max", reduction(Reduction::Max)},
      {"tf.Mean", reduction(Reduction::Mean)},
      {"tf.Min", reduction(Reduction::Min)},
      {"tf.Prod", reduction(Reduction::Prod)},
      {"tf.Sum", reduction(Reduction::Sum)},
  });
}

} // namespace mlird::tf
