//===- PoolingOperators.cpp - Windowed and global pools -------------------===//

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"
#include "passes/onnx/ToLinalg/Windows.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

Window getPoolWindow(Emitter &b, Node &node, const Tensor &x) {
  Shape sizes;
  if (node.get<Attribute>("kernel_shape"))
    llvm::append_range(sizes, *node.getInts("kernel_shape"));
  Window window(2);
  window.append(getPoolSlides(b, node, x, sizes));
  return window;
}

static Tensors lowerMaxPool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Window window = getPoolWindow(b, node, x);
  bool isColumnMajor = node.getBool("storage_order", false);
  Tensor peaks = maxPool(b, x, window);
  Operation *op = node.getOp();
  if (op->getNumResults() < 2 || op->getResult(1).use_empty())
    return {peaks};
  // The storage order is that of the spatial dimensions alone.
  Shape weights = getRowMajorWeights(x.getShape());
  if (isColumnMajor)
    for (int64_t axis = 2; axis < x.getRank(); ++axis)
      weights[axis] = product(ArrayRef(x.getShape()).slice(2, axis - 2));
  return {peaks, argMaxPool(b, x, window, weights)};
}

/// ONNX's reference counts the indices in the shape that the window implies,
/// and pads that to `output_shape`. The indices of a MaxPool count in that
/// pool's input, though, which is what `output_shape` then restores.
static Tensors lowerMaxUnpool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor indices = requireShape(b, node.input(1), x.getShape());
  node.get<Attribute>("kernel_shape");
  SmallVector<int64_t> kernel =
      getAmounts(b, node, "kernel_shape", getSpatialShape(b, x).size());
  Window window =
      getExplicitWindow(b, node, Shape(kernel.begin(), kernel.end()));
  if (b.hasFailed())
    return {b.placeholder()};
  Shape counted = x.getShape();
  for (auto [size, slide] : llvm::zip(llvm::drop_begin(counted, 2), window))
    size = (size - 1) * slide.stride + slide.getReach() - slide.before -
           slide.after;
  Shape shape = node.has(2) ? toShape(b, node.input(2)) : counted;
  Operation *source = node.getOp()->getOperand(1).getDefiningOp();
  if (source && source->getName().getStringRef() == "onnx.MaxPool")
    counted = shape;
  Scalar fits = shape.size() == x.getShape().size();
  for (auto [size, room] : llvm::zip(counted, shape))
    fits = fits & (size >= 0) & (size <= room);
  requireShowing(b, fits, "cannot unpool {0} to {1}", {x.getShape(), shape});
  requireCountable(b, shape);

  Scalar zero = b.scalar(0, x.getElementType());
  Tensor flat = fill(b, product(counted), zero);
  flat = scatter(b, flat, Selection::slices(b, flat, indices, 0), x,
                 Bounds::Check);
  Tensor y = reshape(b, flat, counted);
  if (b.hasFailed() || isSameShape(counted, shape))
    return {y};
  return {insertSlice(b, fill(b, shape, zero), y, Shape(shape.size(), 0))};
}

static Tensors lowerAveragePool(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {averagePool(b, x, getPoolWindow(b, node, x),
                      node.getBool("count_include_pad", false))};
}

/// The p-norm, where `sum` adds up the powers.
static Tensor norm(Emitter &b, Node &node,
                   function_ref<Tensor(const Tensor &)> sum) {
  Tensor x = node.input(0);
  int64_t p = node.getInt("p", 2);
  b.require(p > 0, "'p' must be positive");
  Type type = x.getElementType();
  Tensor powers = computeAs(b, widenType(type), x, [&](ArrayRef<Scalar> e) {
    return p == 2 ? e[0] * e[0] : power(abs(e[0]), static_cast<double>(p));
  });
  return computeAs(b, type, sum(powers), [&](ArrayRef<Scalar> e) {
    return p == 2 ? sqrt(e[0]) : power(e[0], 1 / static_cast<double>(p));
  });
}

static Tensors lowerLpPool(Emitter &b, Node &node) {
  return {norm(b, node, [&](const Tensor &powers) {
    return sumPool(b, powers, getPoolWindow(b, node, powers),
                   powers.getElementType());
  })};
}

static Tensor reduceSpatial(Emitter &b, Reduction kind, const Tensor &x) {
  return reduce(
      b, kind, x,
      Axes::of(b, x.getRank(), getAxesFrom(2, x.getRank()), /*keepDims=*/true));
}

static Lowering globalPool(Reduction kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {reduceSpatial(b, kind, node.input(0))};
  };
}

static Tensors lowerGlobalLpPool(Emitter &b, Node &node) {
  return {norm(b, node, [&](const Tensor &powers) {
    return reduceSpatial(b, Reduction::Sum, powers);
  })};
}

void addPoolingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.AveragePool", lowerAveragePool},
      {"onnx.GlobalAveragePool", globalPool(Reduction::Mean)},
      {"onnx.GlobalLpPool", lowerGlobalLpPool},
      {"onnx.GlobalMaxPool", globalPool(Reduction::Max)},
      {"onnx.LpPool", lowerLpPool},
      {"onnx.MaxPool", lowerMaxPool},
      {"onnx.MaxUnpool", lowerMaxUnpool},
  });
}

} // namespace mlird::onnx
