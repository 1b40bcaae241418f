//===- ShapeOperators.cpp - Constants, and ops that move elements ---------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Tensors lowerConstant(Emitter &b, Node &node) {
  Tensor x = constant(b, node.get<ElementsAttr>("value"));
  // As a scalar, a complex constant lets the region that uses it fold.
  if (x.getRank() == 0 && kindOf(x.getElementType()) == NumberKind::Complex)
    return {fill(b, {}, getOnlyElement(b, x))};
  return {x};
}

/// The shape that input `index` lists, with the sizes that the result declares.
static Shape getOutputShape(Emitter &b, Node &node, unsigned index) {
  Tensor list = node.input(index);
  b.require(list.getRank() == 1, "a shape must have rank 1");
  Shape shape = toShape(b, list);
  if (RankedTensorType type = node.getDeclaredType()) {
    for (auto [size, declared] : llvm::zip(shape, type.getShape())) {
      if (ShapedType::isDynamic(declared))
        continue;
      requireShowing(
          b, size == declared,
          llvm::formatv("the shape {{0} is not that of {0}", type).str(),
          {shape});
      size = declared;
    }
  }
  return shape;
}

static int64_t getDimension(Emitter &b, Node &node, StringRef name,
                            int64_t rank) {
  int64_t dimension = node.getInt(name);
  checkDimensions(b, dimension, rank, name);
  return dimension;
}

static Tensors iota(Emitter &b, Node &node, ArrayRef<Dim> shape) {
  int64_t dimension = getDimension(b, node, "iota_dimension", shape.size());
  Type type = getResultElementType(b, node);
  return {generate(b, shape, {}, [&](ArrayRef<Dim> position) {
    return convert(b, position[dimension], type);
  })};
}

/// Puts the input's dimensions where the result has them, with ones between,
/// and broadcasts that.
static Tensors broadcastInDim(Emitter &b, Node &node, ArrayRef<Dim> shape) {
  Tensor x = node.input(0);
  SmallVector<int64_t> targets =
      getIntegerList(b, node, "broadcast_dimensions");
  b.require(std::ssize(targets) == x.getRank(),
            "'broadcast_dimensions' must have {0} entries", x.getRank());
  if (!checkDimensions(b, targets, shape.size(), "broadcast_dimensions"))
    return {};
  if (targets.empty())
    return {fill(b, shape, getOnlyElement(b, x))};

  auto order = llvm::to_vector(llvm::seq(x.getRank()));
  llvm::sort(order,
             [&](int64_t i, int64_t j) { return targets[i] < targets[j]; });
  int64_t first = targets[order.front()];
  Shape aligned(shape.size() - first, 1);
  for (auto [target, size] : llvm::zip_equal(targets, x.getShape()))
    aligned[target - first] = size;
  return {broadcastTo(b, reshape(b, transpose(b, x, order), aligned), shape)};
}

static Tensors lowerDynamicBroadcastInDim(Emitter &b, Node &node) {
  node.ignore("known_expanding_dimensions");
  node.ignore("known_nonexpanding_dimensions");
  return broadcastInDim(b, node, getOutputShape(b, node, 1));
}

static Tensors lowerBroadcast(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape shape;
  llvm::append_range(shape, getIntegerList(b, node, "broadcast_sizes"));
  shape.append(x.getShape());
  return {broadcastTo(b, x, shape)};
}

static Tensors lowerConcatenate(Emitter &b, Node &node) {
  int64_t rank = node.input(0).getRank();
  return {
      concatenate(b, node.inputs(), getDimension(b, node, "dimension", rank))};
}

static Tensors lowerGetDimensionSize(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Dim size = x.dim(getDimension(b, node, "dimension", x.getRank()));
  return {fill(b, {}, convert(b, size, b.getI32Type()))};
}

static Tensors lowerReverse(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<int64_t> dimensions = getIntegerList(b, node, "dimensions");
  if (!checkDimensions(b, dimensions, x.getRank(), "dimensions"))
    return {};
  Shape axes(dimensions.begin(), dimensions.end());
  return {reverse(b, x, Axes::distinct(b, x.getRank(), axes))};
}

static Tensors lowerTranspose(Emitter &b, Node &node) {
  return {transpose(b, node.input(0), getIntegerList(b, node, "permutation"))};
}

void addShapeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"chlo.constant", lowerConstant},
      {"stablehlo.broadcast", lowerBroadcast},
      {"stablehlo.broadcast_in_dim",
       [](Emitter &b, Node &node) {
         return broadcastInDim(b, node, getResultShape(b, node));
       }},
      {"stablehlo.concatenate", lowerConcatenate},
      {"stablehlo.constant", lowerConstant},
      {"stablehlo.dynamic_broadcast_in_dim", lowerDynamicBroadcastInDim},
      {"stablehlo.dynamic_iota",
       [](Emitter &b, Node &node) {
         return iota(b, node, getOutputShape(b, node, 0));
       }},
      {"stablehlo.dynamic_reshape",
       [](Emitter &b, Node &node) -> Tensors {
         return {reshape(b, node.input(0), getOutputShape(b, node, 1))};
       }},
      {"stablehlo.get_dimension_size", lowerGetDimensionSize},
      {"stablehlo.iota",
       [](Emitter &b, Node &node) {
         return iota(b, node, getResultShape(b, node));
       }},
      {"stablehlo.reshape",
       [](Emitter &b, Node &node) -> Tensors {
         return {reshape(b, node.input(0), getResultShape(b, node))};
       }},
      {"stablehlo.reverse", lowerReverse},
      {"stablehlo.transpose", lowerTranspose},
  });
}

} // namespace mlird::stablehlo
