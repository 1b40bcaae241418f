//===- ShapeOperators.cpp - Constants, and ops that compute shapes --------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tf {

static Tensors lowerConst(Emitter &b, Node &node) {
  return {constant(b, node.get<ElementsAttr>("value"))};
}

static Tensors lowerEmpty(Emitter &b, Node &node) {
  node.ignore("init");
  return {fill(b, toShape(b, node.input(0)),
               b.scalar(0, getResultElementType(b, node)))};
}

static Tensors lowerSize(Emitter &b, Node &node) {
  Dim count = product(node.input(0).getShape());
  return {fill(b, {}, convert(b, count, getResultElementType(b, node)))};
}

/// Lists the positions of the conditions that hold.
static Tensor listPositions(Emitter &b, ArrayRef<Scalar> conditions,
                            Type type) {
  Shape before = {0};
  for (const Scalar &holds : conditions)
    before.push_back(before.back() + select(holds, 1, 0));
  return generate(b, before.back(), {}, [&](ArrayRef<Dim> position) {
    // The last axis with so many before it is the one that holds.
    Dim found = 0;
    for (size_t axis = 0; axis < conditions.size(); ++axis)
      found = select(before[axis] == position[0], axis, found);
    return convert(b, found, type);
  });
}

/// For each of two shapes, the axes to sum over to undo its broadcast: those
/// of size 1, or none if the shapes are equal.
static Tensors lowerBroadcastGradientArgs(Emitter &b, Node &node) {
  Shape x = toShape(b, node.input(0)), y = toShape(b, node.input(1));
  size_t rank = broadcastShapes(b, x, y).size();
  Scalar differ = x.size() != y.size();
  for (auto [p, q] : llvm::zip(x, y))
    differ = differ | (p != q);
  Tensors results;
  for (Shape shape : {x, y}) {
    shape.insert(shape.begin(), rank - shape.size(), 1);
    Scalars isSummed;
    for (const Dim &size : shape)
      isSummed.push_back(differ & (size == 1));
    results.push_back(
        listPositions(b, isSummed, getResultElementType(b, node)));
  }
  return results;
}

/// Where each of several shapes starts in their concatenation.
static Tensors lowerConcatOffset(Emitter &b, Node &node) {
  int64_t given = getConstantInput(b, node, 0, "concat_dim");
  Tensors offsets;
  Dim start = 0;
  for (const Tensor &list : node.inputs(1)) {
    Shape shape = toShape(b, list), offset(shape.size(), 0);
    int64_t axis = normalizeAxis(b, given, shape.size());
    if (b.hasFailed())
      return {};
    offset[axis] = std::exchange(start, start + shape[axis]);
    offsets.push_back(fromDims(b, offset, list.getElementType()));
  }
  return offsets;
}

/// The last of several elements is exactly the stop.
static Tensors lowerLinSpace(Emitter &b, Node &node) {
  Scalar start = toScalar(b, node.input(0)), stop = toScalar(b, node.input(1));
  Dim count = getDimInput(b, node, 2);
  b.require(count > 0, "the number of elements must be positive");
  Type type = node.input(0).getElementType();
  b.require(kindOf(type) == NumberKind::Float, "expected floats");
  Scalar step = (stop - start) / convert(b, count - 1, type);
  return {generate(b, count, {}, [&](ArrayRef<Dim> at) {
    Scalar inner = start + step * convert(b, at[0], type);
    return select(at[0] == 0, start, select(at[0] == count - 1, stop, inner));
  })};
}

void addShapeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BroadcastArgs", lowerBroadcastArgs},
      {"tf.BroadcastGradientArgs", lowerBroadcastGradientArgs},
      {"tf.ConcatOffset", lowerConcatOffset},
      {"tf.Const", lowerConst},
      {"tf.Empty", lowerEmpty},
      {"tf.Fill", lowerFill},
      {"tf.LinSpace", lowerLinSpace},
      {"tf.OnesLike", fillLike(1)},
      {"tf.Range", sequence(/*accumulates=*/false)},
      {"tf.Rank", lowerRank},
      {"tf.Shape", lowerShapes},
      {"tf.ShapeN", lowerShapes},
      {"tf.Size", lowerSize},
  });
}

} // namespace mlird::tf
