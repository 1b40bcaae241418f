//===- Windows.cpp - The attributes of Conv and the pools -----------------===//

#include "passes/onnx/ToLinalg/Windows.h"

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/onnx/IR/OnnxDialect.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Integers = SmallVector<int64_t>;

Shape getSpatialShape(Emitter &b, const Tensor &x) {
  if (!b.require(x.getRank() >= 3, "expected rank 3 or more, but got rank {0}",
                 x.getRank()))
    return {};
  return Shape(llvm::drop_begin(x.getShape(), 2));
}

Integers getAmounts(Emitter &b, Node &node, StringRef name, size_t count) {
  Integers amounts = node.getInts(name).value_or(Integers(count));
  b.require(amounts.size() == count &&
                llvm::all_of(amounts, [](int64_t x) { return x >= 0; }),
            "'{0}' must be {1} integers, none of them negative", name, count);
  amounts.resize(count);
  return amounts;
}

AutoPad getAutoPad(Emitter &b, Node &node) {
  StringRef name = node.getString("auto_pad", "NOTSET");
  auto mode = llvm::StringSwitch<std::optional<AutoPad>>(name)
                  .Cases({"NOTSET", ""}, AutoPad::NotSet)
                  .Case("VALID", AutoPad::Valid)
                  .Case("SAME_UPPER", AutoPad::SameUpper)
                  .Case("SAME_LOWER", AutoPad::SameLower)
                  .Default(std::nullopt);
  b.require(mode.has_value(), "the auto_pad '{0}' is not supported", name);
  return mode.value_or(AutoPad::NotSet);
}

Window getExplicitWindow(Emitter &b, Node &node, ArrayRef<Dim> sizes) {
  Window window =
      makeWindow(b, sizes, node.getInts("strides").value_or(Integers()),
                 node.getInts("dilations").value_or(Integers()));
  Integers pads = getAmounts(b, node, "pads", 2 * sizes.size());
  b.require(getAutoPad(b, node) == AutoPad::NotSet ||
                llvm::all_of(pads, [](int64_t pad) { return pad == 0; }),
            "'pads' and 'auto_pad' exclude each other");
  for (auto [axis, slide] : llvm::enumerate(window)) {
    slide.before = pads[axis];
    slide.after = pads[sizes.size() + axis];
  }
  return window;
}

/// The explicit window, with `auto_pad` applied.
static Window getPaddedWindow(Emitter &b, Node &node, const Tensor &x,
                              ArrayRef<Dim> sizes) {
  Shape extents = getSpatialShape(b, x);
  b.require(extents.size() == sizes.size(),
            "the kernel {0} does not suit the input {1}", describe(sizes),
            describe(x.getShape()));
  Window window = getExplicitWindow(b, node, sizes);
  AutoPad mode = getAutoPad(b, node);
  if (mode == AutoPad::SameUpper || mode == AutoPad::SameLower)
    for (auto [slide, extent] : llvm::zip(window, extents))
      slide.padToSame(extent, /*oddFirst=*/mode == AutoPad::SameLower);
  return window;
}

/// ONNX counts a pool's windows with a division that rounds toward zero. So
/// there is still one if the input is too short by less than a stride. Gives by
/// how much that one hangs over.
static Dim getShortfall(const Slide &slide, Dim extent) {
  if (slide.stride == 1 || slide.size.is(1))
    return 0;
  Dim missing = slide.getReach() - slide.getPaddedExtent(extent);
  return select((extent > 0) & (missing > 0) & (missing < slide.stride),
                missing, 0);
}

Window getPoolSlides(Emitter &b, Node &node, const Tensor &x,
                     ArrayRef<Dim> sizes) {
  Shape extents = getSpatialShape(b, x);
  Window window = getPaddedWindow(b, node, x, sizes);
  requireWindowNearlyFits(b, extents, window);
  bool roundsUp = node.getBool("ceil_mode", false) &&
                  getAutoPad(b, node) == AutoPad::NotSet;
  // Before this opset, onnxruntime takes the shortfall for padding.
  constexpr int64_t firstWithOverhang = 19;
  for (auto [slide, extent] : llvm::zip(window, extents)) {
    if (roundsUp)
      slide.roundUp(extent);
    else if (getOpset(node.getOp()) < firstWithOverhang)
      slide.after = slide.after + getShortfall(slide, extent);
    else
      slide.overhang = getShortfall(slide, extent);
  }
  return window;
}

Shape getKernelShape(Emitter &b, Node &node, const Tensor &filter) {
  Shape sizes = getSpatialShape(b, filter);
  if (std::optional<Integers> declared = node.getInts("kernel_shape")) {
    Scalar equal = declared->size() == sizes.size();
    for (auto [size, expected] : llvm::zip(sizes, *declared))
      equal = equal & (size == expected);
    requireShowing(b, equal, "'kernel_shape' differs from the filter {0}",
                   {filter.getShape()});
  }
  return sizes;
}

Convolution getConvolution(Node &node, const Window &window) {
  Layout layout = Layout::channelsFirst(std::ssize(window) + 2);
  return {layout, layout, layout, window, node.getInt("group", 1)};
}

Tensor convolveNode(Emitter &b, Node &node, const Tensor &x,
                    const Tensor &filter, Type resultType) {
  Window window = getPaddedWindow(b, node, x, getKernelShape(b, node, filter));
  requireWindowFits(b, getSpatialShape(b, x), window);
  return convolve(b, getConvolution(node, window), x, filter, resultType);
}

} // namespace mlird::onnx
