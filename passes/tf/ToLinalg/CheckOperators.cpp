//===- CheckOperators.cpp - Ops that stop the program ---------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/IR/Types.h"
#include "passes/tf/ToLinalg/Operators.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// Unlike `require`, this takes a condition that is known to be false: a model
/// asserts so in the branch that it takes on bad input.
static void assertAtRunTime(Emitter &b, Scalar condition,
                            const Twine &message) {
  Value holds = b.materialize(condition, b.getI1Type());
  if (holds && !condition.is(true))
    cf::AssertOp::create(b, holds, message.str());
}

/// `prepareModule` has made the data into a message.
static Tensors lowerAssert(Emitter &b, Node &node) {
  node.ignore("summarize");
  assertAtRunTime(b, toScalar(b, node.input(0)),
                  "tf.Assert: " + node.getString("message"));
  return {};
}

static Tensors lowerCheckNumerics(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor finite =
      elementwise(b, x, [](ArrayRef<Scalar> e) { return isFinite(e[0]); });
  Axes all{Scalars(x.getRank(), true), /*keepDims=*/false};
  assertAtRunTime(b, toScalar(b, reduce(b, Reduction::Min, finite, all)),
                  "tf.CheckNumerics: " + node.getString("message"));
  return {x};
}

static Tensors lowerEnsureShape(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  auto expected = node.get<ShapeAttr>("shape");
  if (!expected || !expected.getRanked())
    return {x};
  ArrayRef<int64_t> extents = expected.getExtents();
  Shape shape = x.getShape();
  b.require(shape.size() == extents.size(),
            "expected rank {0}, but got rank {1}", extents.size(),
            shape.size());
  for (auto [size, extent] : llvm::zip(shape, extents))
    if (extent >= 0)
      size = extent;
  return {requireShape(b, x, shape)};
}

void addCheckOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Assert", lowerAssert, Purity::Impure},
      {"tf.CheckNumerics", lowerCheckNumerics, Purity::Impure},
      {"tf.EnsureShape", lowerEnsureShape, Purity::Impure},
  });
}

} // namespace mlird::tf
