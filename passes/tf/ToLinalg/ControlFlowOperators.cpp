//===- ControlFlowOperators.cpp - Calls, branches and loops ---------------===//

#include "passes/lowering/Builders/Bundle.h"
#include "passes/lowering/Builders/Carrier.h"
#include "passes/lowering/Builders/Cases.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// A scalar holds if it is not zero, and any other tensor if it has elements.
static Scalar toBool(Emitter &b, const Tensor &x) {
  if (x.getRank() == 0)
    return convert(b, toScalar(b, x), b.getI1Type());
  return b.scalar(product(x.getShape()) != 0, b.getI1Type());
}

static Tensors lowerToBool(Emitter &b, Node &node) {
  return {fill(b, {}, toBool(b, node.input(0)))};
}

static Tensors lowerCall(Emitter &, Node &node) {
  for (StringRef name :
       {"arg_attrs", "config", "config_proto", "executor_type", "res_attrs"})
    node.ignore(name);
  return node.call("f", node.inputs(), node.getOp()->getNumResults());
}

static Tensors lowerIf(Emitter &b, Node &node) {
  Tensors arguments = node.inputs(1);
  node.ignore("is_stateless");
  return conditional(b, toBool(b, node.input(0)),
                     tfcommon::getCallingArm(node, "then_branch", arguments),
                     tfcommon::getCallingArm(node, "else_branch", arguments));
}

static Tensors lowerArmRegion(Node &node, size_t index) {
  Operation *op = node.getOp();
  return node.lowerRegion(op->getRegion(index), {}, op->getNumResults());
}

static Tensors lowerIfRegion(Emitter &b, Node &node) {
  node.ignore("is_stateless");
  return conditional(
      b, toBool(b, node.input(0)), [&] { return lowerArmRegion(node, 0); },
      [&] { return lowerArmRegion(node, 1); });
}

static Tensors chooseByIndex(Emitter &b, Node &node, size_t count,
                             function_ref<Tensors(size_t)> arm) {
  node.ignore("is_stateless");
  return chooseArm(b, getDimInput(b, node, 0), count, arm, conditional);
}

static Tensors lowerCase(Emitter &b, Node &node) {
  auto callees = node.get<ArrayAttr>("branches");
  Tensors arguments = node.inputs(1);
  return chooseByIndex(b, node, callees.size(), [&](size_t index) {
    return node.call(cast<FlatSymbolRefAttr>(callees[index]), arguments,
                     node.getOp()->getNumResults());
  });
}

static Tensors lowerCaseRegion(Emitter &b, Node &node) {
  return chooseByIndex(
      b, node, node.getOp()->getNumRegions(),
      [&](size_t index) { return lowerArmRegion(node, index); });
}

static Tensors repeat(Emitter &b, Node &node,
                      function_ref<Tensor(ArrayRef<Tensor>)> condition,
                      function_ref<Tensors(ArrayRef<Tensor>)> body) {
  for (StringRef name :
       {"is_stateless", "parallel_iterations", "shape_invariant"})
    node.ignore(name);
  Tensors initial = node.inputs();
  return (llvm::any_of(initial, isBundle) ? loopWithBundles : loop)(
      b, initial,
      [&](ArrayRef<Tensor> state) { return toBool(b, condition(state)); },
      body);
}

static Tensors lowerWhile(Emitter &b, Node &node) {
  return repeat(
      b, node,
      [&](ArrayRef<Tensor> state) {
        return node.call("cond", state, 1).front();
      },
      [&](ArrayRef<Tensor> state) {
        return node.call("body", state, state.size());
      });
}

static Tensors lowerWhileRegion(Emitter &b, Node &node) {
  auto op = cast<WhileRegionOp>(node.getOp());
  Region &condition = op.getCondRegion();
  OperandRange yielded = condition.front().back().getOperands();
  b.require(yielded.size() == 1 ||
                llvm::equal(yielded.drop_front(), condition.getArguments()),
            "a condition that changes the loop's values is not supported");
  return repeat(
      b, node,
      [&](ArrayRef<Tensor> state) {
        return node.lowerRegion(condition, state, yielded.size()).front();
      },
      [&](ArrayRef<Tensor> state) {
        return node.lowerRegion(op.getBodyRegion(), state, state.size());
      });
}

void addControlFlowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Case", lowerCase},
      {"tf.CaseRegion", lowerCaseRegion},
      {"tf.If", lowerIf},
      {"tf.IfRegion", lowerIfRegion},
      {"tf.LegacyCall", lowerCall},
      {"tf.PartitionedCall", lowerCall},
      {"tf.StatefulPartitionedCall", lowerCall},
      {"tf.ToBool", lowerToBool},
      {"tf.While", lowerWhile},
      {"tf.WhileRegion", lowerWhileRegion},
  });
}

} // namespace mlird::tf
