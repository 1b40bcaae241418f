//===- ValueOperators.cpp - Operators that compute elements ---------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Range.h"
#include "passes/lowering/Builders/Segments.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/lowering/TFCommon/Operators.h"

using namespace mlir;

namespace mlird::lowering::tfcommon {

Tensors lowerFill(Emitter &b, Node &node) {
  return {fill(b, toShape(b, node.input(0)), toScalar(b, node.input(1)))};
}

Lowering fillLike(int value) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    return {fill(b, x.getShape(), b.scalar(value, x.getElementType()))};
  };
}

Lowering sequence(bool accumulates) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Type type = node.input(0).getElementType();
    Scalar start = toScalar(b, node.input(0));
    Scalar limit = toScalar(b, node.input(1));
    Scalar delta = toScalar(b, node.input(2));
    b.require(select(delta > 0, start <= limit, start >= limit) | (delta == 0),
              "delta leads away from the limit");
    return {range(b, start, limit, delta, {type, type, accumulates})};
  };
}

Tensors lowerShapes(Emitter &b, Node &node) {
  Type type = getResultElementType(b, node);
  return llvm::map_to_vector<1>(node.inputs(), [&](const Tensor &x) {
    return fromDims(b, x.getShape(), type);
  });
}

Tensors lowerRank(Emitter &b, Node &node) {
  return {fill(b, {}, b.scalar(node.input(0).getRank(), b.getI32Type()))};
}

Tensors lowerBroadcastArgs(Emitter &b, Node &node) {
  Shape shape =
      broadcastShapes(b, toShape(b, node.input(0)), toShape(b, node.input(1)));
  return {fromDims(b, shape, getResultElementType(b, node))};
}

Tensors lowerBitcast(Emitter &b, Node &node) {
  Type type = getResultElementType(b, node);
  return {elementwise(b, node.input(0), [&](ArrayRef<Scalar> x) {
    return bitcast(b, x[0], type);
  })};
}

static Tensors selectElements(Emitter &b, ArrayRef<Tensor> inputs) {
  return {elementwise(
      b, inputs, [](ArrayRef<Scalar> x) { return select(x[0], x[1], x[2]); })};
}

Tensors lowerSelectV2(Emitter &b, Node &node) {
  return selectElements(b, {node.input(0), node.input(1), node.input(2)});
}

Tensors lowerSelect(Emitter &b, Node &node) {
  Tensor condition = node.input(0), x = node.input(1);
  Shape shape = x.getShape();
  if (condition.getRank() <= 1 && condition.getRank() < x.getRank())
    shape.truncate(condition.getRank());
  condition = requireShape(b, condition, shape);
  shape.resize(x.getRank(), 1);
  return selectElements(b, {reshape(b, condition, shape), x,
                            requireShape(b, node.input(2), x.getShape())});
}

Tensors lowerPow(Emitter &b, Node &node) {
  return mapWidened(b, {node.input(0), node.input(1)}, [&](ArrayRef<Scalar> x) {
    if (isInteger(x[1].getType()))
      b.require(x[1] >= 0, "an integer has a negative exponent");
    return power(x[0], x[1]);
  });
}

Lowering shift(Scalar (*function)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) {
    return mapWidened(
        b, {node.input(0), node.input(1)}, [&](ArrayRef<Scalar> x) {
          Type type = x[0].getType();
          unsigned width = isInteger(type) ? type.getIntOrFloatBitWidth() : 1;
          return function(x[0], clamp(x[1], 0, width - 1));
        });
  };
}

Tensors lowerAddN(Emitter &b, Node &node) {
  Tensors terms = {node.input(0)};
  for (const Tensor &term : node.inputs(1))
    terms.push_back(requireShape(b, term, terms.front().getShape()));
  return mapWidened(b, terms, [](ArrayRef<Scalar> x) {
    return std::accumulate(x.begin() + 1, x.end(), x[0]);
  });
}

Lowering unsortedSegments(Reduction kind, Scalar (*combine)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor data = node.input(0), ids = node.input(1);
    Dim count = getDimInput(b, node, 2);
    return {reduceSegments(b, kind, data, ids, count, combine)};
  };
}

Tensors lowerOneHot(Emitter &b, Node &node) {
  return {oneHot(b, node.input(0), getDimInput(b, node, 1),
                 node.getInt("axis", -1), toScalar(b, node.input(2)),
                 toScalar(b, node.input(3)))};
}

Tensors lowerTopK(Emitter &b, Node &node) {
  node.ignore("sorted");
  Tensors top =
      topK(b, Extreme::Max, node.input(0), getDimInput(b, node, 1), -1);
  return {top[0], convert(b, top[1], getResultElementType(b, node, 1))};
}

Tensors lowerWhere(Emitter &b, Node &node) {
  return {findNonZero(b, node.input(0))};
}

Tensors lowerUnique(Emitter &b, Node &node) {
  UniqueValues unique = findUnique(b, node.input(0), /*isSorted=*/false);
  Type type = getResultElementType(b, node, 1);
  return {unique.values, convert(b, unique.inverse, type),
          convert(b, unique.counts, type)};
}

Lowering cumulative(Reduction kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Accumulation how{kind, node.getBool("exclusive", false),
                     node.getBool("reverse", false)};
    return {cumulate(b, node.input(0), getDimInput(b, node, 1), how)};
  };
}

Tensors lowerLogSoftmax(Emitter &b, Node &node) {
  return {logSoftmax(b, node.input(0), Dim(-1))};
}

Lowering argReduction(Extreme extreme) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {argExtreme(b, extreme, Tie::First, node.input(0),
                       getDimInput(b, node, 1), /*keepDims=*/false,
                       getResultElementType(b, node), NaNRule::Skipped)};
  };
}

Tensor gatherSlices(Emitter &b, Node &node, const Tensor &x,
                    const Tensor &indices, int64_t axis) {
  int64_t batchRank = node.getInt("batch_dims", 0);
  if (batchRank < 0)
    batchRank += indices.getRank();
  return gather(b, x, Selection::slices(b, x, indices, axis, batchRank),
                Bounds::Check);
}

Tensor getScatterTarget(Emitter &b, Node &node, const Tensor &updates) {
  return fill(b, toShape(b, node.input(2)),
              b.scalar(0, updates.getElementType()));
}

Tensor resizeImages(Emitter &b, Node &node, const Tensor &images,
                    Kernel::Kind kind) {
  Alignment alignment = getAlignment(b, node);
  Shape shape = withSize(b, images, node.input(1));
  return resize(b, images, getKernel(kind, alignment),
                imageResampling(b, kind, alignment, images.getShape(), shape));
}

} // namespace mlird::lowering::tfcommon
