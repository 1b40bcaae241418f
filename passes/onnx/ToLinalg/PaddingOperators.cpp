//===- PaddingOperators.cpp - Padding, tiling and masking -----------------===//

#include "passes/lowering/Builders/Rearrange.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Shape getAllAxes(const Tensor &x) {
  return llvm::to_vector_of<Dim, 4>(llvm::seq(x.getRank()));
}

static SmallVector<Margin> getMargins(Emitter &b, Node &node, const Tensor &x) {
  Tensor list = getIntegerList(b, node, "pads", 1, /*inputSince=*/11);
  if (!b.require(static_cast<bool>(list), "'pads' is missing"))
    return {};
  Shape pads = toDims(b, list);
  Shape axes = node.has(3) ? toDims(b, node.input(3)) : getAllAxes(x);
  Axes::distinct(b, x.getRank(), axes);
  if (!b.require(pads.size() == 2 * axes.size(),
                 "expected {0} pads, but got {1}", 2 * axes.size(),
                 pads.size()))
    return {};
  SmallVector<Margin> margins(x.getRank());
  for (auto [dimension, margin] : llvm::enumerate(margins)) {
    for (auto [entry, axis] : llvm::enumerate(axes)) {
      Scalar isNamed = namesDimension(axis, dimension, x.getRank());
      margin.low = select(isNamed, pads[entry], margin.low);
      margin.high = select(isNamed, pads[axes.size() + entry], margin.high);
    }
  }
  return margins;
}

static Tensors lowerPad(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  SmallVector<Margin> margins = getMargins(b, node, x);
  Scalar value = 0;
  if (getOpset(node.getOp()) < 11)
    value = convert(b, node.getFloat("value", 0), x.getElementType());
  else if (node.has(2))
    value = toScalar(b, node.input(2));

  StringRef mode = node.getString("mode", "constant");
  if (mode == "constant")
    return {pad(b, x, margins, value)};
  auto border = llvm::StringSwitch<std::optional<Border>>(mode)
                    .Case("edge", Border::Edge)
                    .Case("reflect", Border::Reflect)
                    .Case("wrap", Border::Wrap)
                    .Default(std::nullopt);
  if (!border)
    return {b.fail("the mode '{0}' is not supported", mode)};
  return {pad(b, x, margins, *border)};
}

static Tensors lowerCenterCropPad(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape sizes = toShape(b, node.input(1));
  SmallVector<int64_t> axes = getDistinctAxes(b, node, x.getRank());
  if (!b.require(sizes.size() == axes.size(), "expected {0} sizes, but got {1}",
                 axes.size(), sizes.size()))
    return {};
  Shape shape = x.getShape();
  SmallVector<Margin> margins(x.getRank());
  for (auto [axis, size] : llvm::zip_equal(axes, sizes)) {
    Dim growth = size - std::exchange(shape[axis], size), low = growth / 2;
    margins[axis] = {low, growth - low};
  }
  return {assumeShape(b, pad(b, x, margins, 0), shape)};
}

static Tensors lowerTile(Emitter &b, Node &node) {
  return {tile(b, node.input(0), toDims(b, node.input(1)))};
}

static Tensors lowerTrilu(Emitter &b, Node &node) {
  Dim diagonal = node.has(1)
                     ? convert(b, toScalar(b, node.input(1)), b.getIndexType())
                     : 0;
  if (node.getBool("upper", true))
    return {keepBand(b, node.input(0), diagonal, INT64_MAX)};
  return {keepBand(b, node.input(0), INT64_MIN, diagonal)};
}

static Tensors lowerReverseSequence(Emitter &b, Node &node) {
  return {reverseSequences(b, node.input(0), node.input(1),
                           node.getInt("batch_axis", 1),
                           node.getInt("time_axis", 0))};
}

SmallVector<int64_t> getDistinctAxes(Emitter &b, Node &node, int64_t rank) {
  SmallVector<int64_t> axes =
      node.getInts("axes").value_or(llvm::to_vector(llvm::seq(rank)));
  Axes::distinct(b, rank, Shape(axes.begin(), axes.end()));
  for (int64_t &axis : axes)
    axis = normalizeAxis(b, axis, rank);
  return axes;
}

void addPaddingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.CenterCropPad", lowerCenterCropPad},
      {"onnx.Pad", lowerPad},
      {"onnx.ReverseSequence", lowerReverseSequence},
      {"onnx.Tile", lowerTile},
      {"onnx.Trilu", lowerTrilu},
  });
}

} // namespace mlird::onnx
