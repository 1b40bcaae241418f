//===- ReductionOperators.cpp - Reduce*, ArgMax and ArgMin ----------------===//

#include "passes/lowering/Builders/Reduction.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// Axes that arrive at run time may repeat, or be any number, so they leave the
/// rank open. The declared rank settles it, and the program checks that.
static void adoptDeclaredRank(Axes &axes, Node &node) {
  RankedTensorType declared = node.getDeclaredType();
  int64_t rank = axes.isReduced.size();
  if (declared && !axes.isStatic() &&
      declared.getRank() >= axes.keptRank.value_or(0) &&
      declared.getRank() < rank + !axes.keptRank)
    axes.keptRank = declared.getRank();
}

static Axes getAxes(Emitter &b, Node &node, int64_t rank, int64_t inputSince) {
  bool keepDims = node.getBool("keepdims", true);
  bool emptyIsNoop = getOpset(node.getOp()) >= inputSince &&
                     node.getBool("noop_with_empty_axes", false);
  Tensor list = getIntegerList(b, node, "axes", 1, inputSince);
  Axes axes = list ? Axes::of(b, rank, list, keepDims)
                   : Axes::of(b, rank, Shape(), keepDims);
  Scalar isEmpty = list ? product(list.getShape()) == 0 : true;
  if (!emptyIsNoop)
    for (Scalar &reduced : axes.isReduced)
      reduced = reduced | isEmpty;
  adoptDeclaredRank(axes, node);
  return axes;
}

static Lowering reduction(Reduction kind, int64_t axesInputSince = 18) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    return {reduce(b, kind, x, getAxes(b, node, x.getRank(), axesInputSince))};
  };
}

static Lowering argReduction(Extreme extreme) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tie tie = node.getBool("select_last_index", false) ? Tie::Last : Tie::First;
    return {argExtreme(b, extreme, tie, node.input(0), node.getInt("axis", 0),
                       node.getBool("keepdims", true), b.getI64Type())};
  };
}

void addReductionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.ArgMax", argReduction(Extreme::Max)},
      {"onnx.ArgMin", argReduction(Extreme::Min)},
      {"onnx.ReduceL1", reduction(Reduction::L1)},
      {"onnx.ReduceL2", reduction(Reduction::L2)},
      {"onnx.ReduceLogSum", reduction(Reduction::LogSum)},
      {"onnx.ReduceLogSumExp", reduction(Reduction::LogSumExp)},
      {"onnx.ReduceMax", reduction(Reduction::Max)},
      {"onnx.ReduceMean", reduction(Reduction::Mean)},
      {"onnx.ReduceMin", reduction(Reduction::Min)},
      {"onnx.ReduceProd", reduction(Reduction::Prod)},
      {"onnx.ReduceSum", reduction(Reduction::Sum, /*axesInputSince=*/13)},
      {"onnx.ReduceSumSquare", reduction(Reduction::SumSquare)},
  });
}

} // namespace mlird::onnx
