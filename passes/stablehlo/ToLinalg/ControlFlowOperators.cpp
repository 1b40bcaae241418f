//===- ControlFlowOperators.cpp - Loops, branches, calls and hints --------===//

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/stablehlo/Analysis/Coverage.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

/// The pass has just renewed the marks, so they are true.
static Tensors getInitialState(Emitter &b, Node &node) {
  Tensors state = node.inputs();
  if (auto overwritten =
          node.getOptional<DenseI64ArrayAttr>(overwrittenAttrName))
    for (int64_t index : overwritten.asArrayRef())
      state[index] = uninitialized(b, state[index].getShape(),
                                   state[index].getElementType());
  return state;
}

static Tensors lowerWhile(Emitter &b, Node &node) {
  return loop(
      b, getInitialState(b, node),
      [&](ArrayRef<Tensor> state) {
        return getOnlyElement(b, lowerBody(b, node, 0, state, 1).front());
      },
      [&](ArrayRef<Tensor> state) {
        return lowerBody(b, node, 1, state, state.size());
      });
}

static Tensors lowerArm(Emitter &b, Node &node, unsigned index) {
  return lowerBody(b, node, index, {}, node.getOp()->getNumResults());
}

static Tensors lowerIf(Emitter &b, Node &node) {
  return branch(
      b, getOnlyElement(b, node.input(0)), [&] { return lowerArm(b, node, 0); },
      [&] { return lowerArm(b, node, 1); });
}

/// Read as unsigned, the index takes one comparison at each step.
static Tensors lowerCase(Emitter &b, Node &node) {
  Tensor index =
      node.input(0).reinterpret(b.getIntegerType(32, /*isSigned=*/false));
  return chooseArm(b, getOnlyElement(b, index), node.getOp()->getNumRegions(),
                   [&](size_t arm) { return lowerArm(b, node, arm); });
}

static Tensors lowerComposite(Emitter &b, Node &node) {
  for (StringRef name : {"name", "composite_attributes", "version"})
    node.ignore(name);
  b.require(node.getOp()->getNumRegions() == 0, "regions are not supported");
  return node.call("decomposition", node.inputs(),
                   node.getOp()->getNumResults());
}

/// The message refers to the further inputs as {0}, {1} and so on.
static Tensors lowerShapeAssertion(Emitter &b, Node &node) {
  StringRef message = node.getString("error_message");
  SmallVector<Shown> numbers;
  for (const Tensor &x : node.inputs(1))
    numbers.emplace_back(getOnlyElement(b, x));
  requireShowing(b, getOnlyElement(b, node.input(0)), message, numbers);
  return {};
}

/// The lowered program runs on one device, which holds all of every tensor.
static Tensors dropSharding(Emitter &, Node &node) {
  node.ignore("sharding");
  return {node.input(0)};
}

/// For an op that only keeps its input alive, or says where that should be.
static Tensors dropHint(Emitter &, Node &node) {
  node.ignore("group_id");
  node.inputs();
  return {};
}

/// Any elements would do. These are JAX's on a CPU.
static Tensors lowerAllocateBuffer(Emitter &b, Node &node) {
  return {fill(b, getResultShape(b, node),
               b.scalar(0, getResultElementType(b, node)))};
}

void addControlFlowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"sdy.mesh", [](Emitter &, Node &) { return Tensors(); }},
      {"sdy.reshard", dropSharding},
      {"sdy.sharding_constraint", dropSharding},
      {"sdy.sharding_group", dropHint},
      {"stablehlo.case", lowerCase},
      {"stablehlo.composite", lowerComposite},
      {"stablehlo.custom_call(AllocateBuffer)", lowerAllocateBuffer},
      {"stablehlo.custom_call(LayoutConstraint)", dropSharding},
      {"stablehlo.custom_call(Sharding)", dropSharding},
      {"stablehlo.custom_call(annotate_device_placement)", dropSharding},
      {"stablehlo.custom_call(dce_sink)", dropHint},
      {"stablehlo.custom_call(shape_assertion)", lowerShapeAssertion},
      {"stablehlo.if", lowerIf},
      {"stablehlo.optimization_barrier",
       [](Emitter &, Node &node) { return node.inputs(); }},
      {"stablehlo.while", lowerWhile},
  });
}

} // namespace mlird::stablehlo
