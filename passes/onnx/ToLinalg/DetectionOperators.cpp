//===- DetectionOperators.cpp - NonMaxSuppression and RoiAlign ------------===//

#include "passes/lowering/Builders/Sampling.h"
#include "passes/lowering/Builders/Suppression.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerNonMaxSuppression(Emitter &b, Node &node) {
  Tensor scores = node.input(1);
  return {suppressNonMaxima(
      b, node.input(0), scores,
      {.quota = node.optionalInput(2),
       .overlapLimit = node.optionalInput(3),
       .scoreLimit = node.optionalInput(4),
       .isCentered = node.getBool("center_point_box", false)})};
}

static Tensors lowerRoiAlign(Emitter &b, Node &node) {
  StringRef mode = node.getString("mode", "avg");
  b.require(mode == "avg" || mode == "max", "the mode '{0}' is not supported",
            mode);
  StringRef coordinates = node.getString(
      "coordinate_transformation_mode",
      getOpset(node.getOp()) < 16 ? "output_half_pixel" : "half_pixel");
  b.require(coordinates == "half_pixel" || coordinates == "output_half_pixel",
            "the coordinate_transformation_mode '{0}' is not supported",
            coordinates);
  return {alignRegions(
      b, node.input(0), node.input(1), node.input(2),
      {.height = node.getInt("output_height", 1),
       .width = node.getInt("output_width", 1),
       .samples = std::max<int64_t>(node.getInt("sampling_ratio", 0), 0),
       .scale = node.getFloat("spatial_scale", 1),
       .isHalfPixel = coordinates == "half_pixel",
       .takesMaximum = mode == "max"})};
}

void addDetectionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.NonMaxSuppression", lowerNonMaxSuppression},
      {"onnx.RoiAlign", lowerRoiAlign},
  });
}

} // namespace mlird::onnx
