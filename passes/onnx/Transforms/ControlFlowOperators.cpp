//===- ControlFlowOperators.cpp - If and Loop -----------------------------===//

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/Transforms/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerIf(Emitter &b, Node &node) {
  auto op = cast<IfOp>(node.getOp());
  return branch(
      b, toScalar(b, node.input(0)),
      [&] {
        return node.lowerRegion(op.getThenBranch(), {}, op.getNumResults());
      },
      [&] {
        return node.lowerRegion(op.getElseBranch(), {}, op.getNumResults());
      });
}

/// A stack of no tensors of `type`.
static Tensor emptyStack(Emitter &b, RankedTensorType type) {
  Shape shape = {0};
  for (int64_t size : type.getShape())
    shape.push_back(ShapedType::isDynamic(size) ? 0 : size);
  return uninitialized(b, shape, type.getElementType());
}

static Tensor push(Emitter &b, const Tensor &stack, const Tensor &top) {
  // An empty stack learns its dynamic sizes from its first tensor.
  Shape shape = {stack.dim(0)};
  shape.append(top.getShape());
  return concatenate(b, {reshape(b, stack, shape), unsqueeze(b, top, Dim(0))},
                     0);
}

/// The loop's state is the trip's number, the condition, the carried values
/// and a stack for each scan output. The body takes all but the stacks.
static Tensors lowerLoop(Emitter &b, Node &node) {
  auto op = cast<LoopOp>(node.getOp());
  Scalar limit = node.has(0) ? toScalar(b, node.input(0)) : INT64_MAX;
  bool ignoresCondition = node.has(0) && !node.has(1);
  Tensors state = {fill(b, {}, b.scalar(0, b.getI64Type())),
                   node.has(1) ? node.input(1)
                               : fill(b, {}, b.scalar(true, b.getI1Type()))};
  state.append(node.inputs(2));
  size_t inputCount = state.size();
  auto lowerTrip = [&](ArrayRef<Tensor> current) {
    Tensors next = node.lowerRegion(
        op.getBody(), current.take_front(inputCount), 1 + op.getNumResults());
    next[0] = reshape(b, next[0], current[1].getShape());
    next.insert(next.begin(), fill(b, {}, toScalar(b, current[0]) + 1));
    return next;
  };
  if (2 + op.getNumResults() > inputCount)
    for (RankedTensorType type : llvm::drop_begin(
             probe(b, [&] { return lowerTrip(state); }), inputCount))
      state.push_back(emptyStack(b, type));
  if (b.hasFailed())
    return {};

  Tensors last = loop(
      b, state,
      [&](ArrayRef<Tensor> current) {
        return (toScalar(b, current[0]) < limit) &
               (ignoresCondition ? true : toScalar(b, current[1]));
      },
      [&](ArrayRef<Tensor> current) {
        Tensors next = lowerTrip(current);
        for (size_t i = inputCount; i < next.size(); ++i)
          next[i] = push(b, current[i], next[i]);
        return next;
      });
  return Tensors(llvm::drop_begin(last, 2));
}

void addControlFlowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"onnx.If", lowerIf}, {"onnx.Loop", lowerLoop}});
}

} // namespace mlird::onnx
