//===- ResizeOperators.cpp - Resizing images ------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

using Kind = Kernel::Kind;

static Alignment getAlignment(Emitter &b, Node &node) {
  bool corners = node.getBool("align_corners", false);
  bool centers = node.getBool("half_pixel_centers", false);
  b.require(!corners || !centers,
            "'align_corners' and 'half_pixel_centers' exclude each other");
  if (corners)
    return Alignment::Corners;
  return centers ? Alignment::PixelCenters : Alignment::Origins;
}

static Kernel getKernel(Kind kind, Alignment alignment) {
  if (kind == Kind::Cubic && alignment == Alignment::PixelCenters)
    return {.kind = kind, .cubicSlope = -0.5, .excludesOutside = true};
  return {kind};
}

/// The shape of `images` with the height and width in `size`.
static Shape withSize(Emitter &b, const Tensor &images, const Tensor &size) {
  Shape extents = toShape(b, size);
  if (!b.require(extents.size() == 2, "expected a height and a width"))
    return {};
  return {images.dim(0), extents[0], extents[1], images.dim(-1)};
}

static Lowering resizing(Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    if (kind != Kind::Nearest)
      x = convert(b, x, b.getF32Type());
    Alignment alignment = getAlignment(b, node);
    Shape shape = withSize(b, x, node.input(1));
    return {resize(b, x, getKernel(kind, alignment),
                   imageResampling(b, kind, alignment, x.getShape(), shape))};
  };
}

/// Input 1 is the source, or for the nearest neighbor its height and width.
static Lowering resizingGradient(Kind kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor gradient = node.input(0);
    Shape shape = kind == Kind::Nearest ? withSize(b, gradient, node.input(1))
                                        : node.input(1).getShape();
    Alignment alignment = getAlignment(b, node);
    Tensor result = resizeGradient(
        b, gradient, shape, getKernel(kind, alignment),
        imageResampling(b, kind, alignment, shape, gradient.getShape()));
    return {convert(b, result, getResultElementType(b, node))};
  };
}

void addResizeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.ResizeBicubic", resizing(Kind::Cubic)},
      {"tf.ResizeBicubicGrad", resizingGradient(Kind::Cubic)},
      {"tf.ResizeBilinear", resizing(Kind::Linear)},
      {"tf.ResizeBilinearGrad", resizingGradient(Kind::Linear)},
      {"tf.ResizeNearestNeighbor", resizing(Kind::Nearest)},
      {"tf.ResizeNearestNeighborGrad", resizingGradient(Kind::Nearest)},
  });
}

} // namespace mlird::tf
