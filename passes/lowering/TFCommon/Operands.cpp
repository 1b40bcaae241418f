//===- Operands.cpp - Operands that TensorFlow and TFLite share -----------===//

#include "passes/lowering/TFCommon/Operands.h"

#include "passes/lowering/Core/Checks.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::lowering::tfcommon {

Type getResultElementType(Emitter &b, Node &node, unsigned index) {
  if (b.require(index < node.getResultTypes().size(), "result {0} is missing",
                index)) {
    Type type = getElementTypeOrSelf(node.getResultTypes()[index]);
    if (b.require(kindOf(type) != NumberKind::None,
                  "elements of {0} are not supported", type))
      return normalizeType(type);
  }
  return b.getF32Type();
}

int64_t getConstantInput(Emitter &b, Node &node, unsigned index,
                         StringRef name) {
  SmallVector<int64_t> values = toConstants(b, node.input(index), name);
  return b.require(values.size() == 1, "{0} must be one integer", name)
             ? values.front()
             : 0;
}

Dim getDimInput(Emitter &b, Node &node, unsigned index) {
  Shape values = toDims(b, node.input(index));
  return b.require(values.size() == 1, "input {0} must be one integer", index)
             ? values.front()
             : Dim(0);
}

SmallVector<Margin> getMargins(Emitter &b, const Tensor &matrix) {
  b.require(matrix.getRank() == 2 && matrix.dim(1).is(2),
            "expected two amounts in each row, but got the shape {0}",
            describe(matrix.getShape()));
  Shape amounts = toDims(b, matrix);
  SmallVector<Margin> margins;
  for (size_t i = 0; i + 1 < amounts.size(); i += 2) {
    requireShowing(b, (amounts[i] >= 0) & (amounts[i + 1] >= 0),
                   "an amount is negative (got {0} and {1})",
                   {amounts[i], amounts[i + 1]});
    margins.push_back({amounts[i], amounts[i + 1]});
  }
  return margins;
}

Subscript getSubscript(Emitter &b, Node &node) {
  return {.begins = toDims(b, node.input(1)),
          .ends = toDims(b, node.input(2)),
          .strides = toDims(b, node.input(3)),
          .beginMask = node.getInt("begin_mask", 0),
          .endMask = node.getInt("end_mask", 0),
          .ellipsisMask = node.getInt("ellipsis_mask", 0),
          .newAxisMask = node.getInt("new_axis_mask", 0),
          .shrinkMask = node.getInt("shrink_axis_mask", 0)};
}

Alignment getAlignment(Emitter &b, Node &node) {
  bool corners = node.getBool("align_corners", false);
  bool centers = node.getBool("half_pixel_centers", false);
  b.require(!corners || !centers,
            "'align_corners' and 'half_pixel_centers' exclude each other");
  if (corners)
    return Alignment::Corners;
  return centers ? Alignment::PixelCenters : Alignment::Origins;
}

Kernel getKernel(Kernel::Kind kind, Alignment alignment) {
  if (kind == Kernel::Kind::Cubic && alignment == Alignment::PixelCenters)
    return {.kind = kind, .cubicSlope = -0.5, .excludesOutside = true};
  return {kind};
}

Shape withSize(Emitter &b, const Tensor &images, const Tensor &size) {
  Shape extents = toShape(b, size);
  if (!b.require(extents.size() == 2, "expected a height and a width"))
    return {};
  return {images.dim(0), extents[0], extents[1], images.dim(-1)};
}

std::function<Tensors()> getCallingArm(Node &node, StringRef name,
                                       ArrayRef<Tensor> arguments) {
  return [&node, arguments, callee = node.get<FlatSymbolRefAttr>(name)] {
    return node.call(callee, arguments, node.getResultTypes().size());
  };
}

} // namespace mlird::lowering::tfcommon
