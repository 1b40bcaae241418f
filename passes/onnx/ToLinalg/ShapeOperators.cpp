//===- ShapeOperators.cpp - Constants, shapes and data movement -----------===//

#include "passes/lowering/Builders/Axes.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Range.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerConstant(Emitter &b, Node &node) {
  return {constant(b, node.get<ElementsAttr>("value"))};
}

static Tensors lowerNoValue(Emitter &, Node &node) {
  node.ignore("value");
  return {};
}

static Tensors lowerIdentity(Emitter &, Node &node) { return {node.input(0)}; }

static Tensors lowerConstantOfShape(Emitter &b, Node &node) {
  auto value = node.getOptional<ElementsAttr>("value");
  return {fill(b, toShape(b, node.input(0)),
               value ? toScalar(b, constant(b, value))
                     : b.scalar(0, b.getF32Type()))};
}

static Tensors lowerShape(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t rank = x.getRank();
  auto getBound = [&](StringRef name, int64_t otherwise) {
    int64_t axis = node.getInt(name, otherwise);
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  int64_t start = getBound("start", 0);
  int64_t end = std::max(start, getBound("end", rank));
  return {fromDims(b, ArrayRef(x.getShape()).slice(start, end - start),
                   b.getI64Type())};
}

static Tensors lowerSize(Emitter &b, Node &node) {
  Dim count = product(node.input(0).getShape());
  return {fill(b, {}, convert(b, count, b.getI64Type()))};
}

static Tensors lowerRange(Emitter &b, Node &node) {
  constexpr int64_t onnxFloat = 1, onnxDouble = 11;
  Tensor start = node.input(0);
  Type type = start.getElementType(), arithmetic = widenType(type);
  if (node.getInt("stash_type", onnxFloat) == onnxDouble && arithmetic != type)
    arithmetic = b.getF64Type();
  // onnxruntime divides in f64, so from 0 to 0.3 by 0.1 includes 0.3 in f32.
  return {range(b, toScalar(b, start), toScalar(b, node.input(1)),
                toScalar(b, node.input(2)), {arithmetic, b.getF64Type()})};
}

static Tensors lowerReshape(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape shape = toDims(b, node.input(1));
  if (!node.getBool("allowzero", false)) {
    for (auto [axis, size] : llvm::enumerate(shape)) {
      if (axis < x.getShape().size())
        size = select(size == 0, x.dim(axis), size);
      else
        b.require(size != 0, "there is no dimension {0} to copy", axis);
    }
  }
  return {reshape(b, x, resolveWildcard(b, x, shape))};
}

static Tensors lowerUnsqueeze(Emitter &b, Node &node) {
  Tensor axes = getIntegerList(b, node, "axes", 1, /*inputSince=*/13);
  if (!axes)
    return {b.fail("'axes' is missing")};
  return {unsqueeze(b, node.input(0), toDims(b, axes))};
}

static Tensors lowerSqueeze(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor axes = getIntegerList(b, node, "axes", 1, /*inputSince=*/13);
  if (axes && axes.getStaticCount() != 0)
    return {squeeze(b, x, toDims(b, axes))};
  // Runtimes disagree on whether an empty list means no axes or all.
  b.require(!axes, "an empty list of axes is not supported");
  return {squeezeAll(b, x)};
}

static Tensors lowerTranspose(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  auto reversed = llvm::to_vector(llvm::reverse(llvm::seq(x.getRank())));
  return {transpose(b, x, node.getInts("perm").value_or(reversed))};
}

static Tensors lowerConcat(Emitter &b, Node &node) {
  return {concatenate(b, node.inputs(), node.getInt("axis"))};
}

static Tensors lowerExpand(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {broadcastTo(
      b, x, broadcastShapes(b, x.getShape(), toShape(b, node.input(1))))};
}

static Span clampSpan(Dim start, Dim end, Dim step, Dim size) {
  Dim back = select(step < 0, 1, 0);
  auto resolve = [&](Dim index, Dim low) {
    if (index.is(INT64_MAX))
      return size - back;
    index = max(index + select(index < 0, size, 0), low);
    return select(size - back < index, size - back, index);
  };
  start = resolve(start, 0);
  Dim count = ceilDiv(resolve(end, -back) - start, step);
  return {start, select(count < 0, 0, count), step};
}

static Tensors lowerSlice(Emitter &b, Node &node) {
  auto getList = [&](StringRef name, unsigned index) -> std::optional<Shape> {
    if (Tensor list = getIntegerList(b, node, name, index, /*inputSince=*/10))
      return toDims(b, list);
    return std::nullopt;
  };
  Tensor x = node.input(0);
  std::optional<Shape> starts = getList("starts", 1), ends = getList("ends", 2);
  if (!starts || !ends)
    return {b.fail("'starts' or 'ends' is missing")};
  Shape axes = getList("axes", 3).value_or(
      llvm::to_vector_of<Dim, 4>(llvm::seq(starts->size())));
  Shape steps = getList("steps", 4).value_or(Shape(starts->size(), 1));
  if (!llvm::all_equal(
          {starts->size(), ends->size(), axes.size(), steps.size()}))
    return {b.fail("'starts', 'ends', 'axes' and 'steps' differ in length")};
  Axes::distinct(b, x.getRank(), axes);

  SmallVector<Span> spans = wholeSpans(x);
  for (auto [axis, start, end, step] : llvm::zip(axes, *starts, *ends, steps)) {
    b.require(step != 0, "a step must not be 0");
    for (auto [dimension, span] : llvm::enumerate(spans)) {
      Scalar isNamed = namesDimension(axis, dimension, x.getRank());
      if (isNamed.is(false))
        continue;
      Span named = clampSpan(start, end, step, x.dim(dimension));
      span = {select(isNamed, named.offset, span.offset),
              select(isNamed, named.size, span.size),
              select(isNamed, named.stride, span.stride)};
    }
  }
  return {slice(b, x, spans)};
}

void addShapeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Concat", lowerConcat},
      {"onnx.Constant", lowerConstant},
      {"onnx.ConstantOfShape", lowerConstantOfShape},
      {"onnx.Expand", lowerExpand},
      {"onnx.Identity", lowerIdentity},
      {"onnx.NoValue", lowerNoValue},
      {"onnx.Range", lowerRange},
      {"onnx.Reshape", lowerReshape},
      {"onnx.Shape", lowerShape},
      {"onnx.Size", lowerSize},
      {"onnx.Slice", lowerSlice},
      {"onnx.Squeeze", lowerSqueeze},
      {"onnx.Transpose", lowerTranspose},
      {"onnx.Unsqueeze", lowerUnsqueeze},
  });
}

} // namespace mlird::onnx
