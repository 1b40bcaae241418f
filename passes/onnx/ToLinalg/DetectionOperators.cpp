//===- DetectionOperators.cpp - NonMaxSuppression -------------------------===//

#include "passes/lowering/Builders/Suppression.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerNonMaxSuppression(Emitter &b, Node &node) {
  auto optional = [&](unsigned index) {
    return node.has(index) ? node.input(index) : Tensor();
  };
  Tensor scores = node.input(1);
  return {suppressNonMaxima(
      b, node.input(0), scores,
      {.quota = optional(2),
       .overlapLimit = optional(3),
       .scoreLimit = optional(4),
       .isCentered = node.getBool("center_point_box", false)})};
}

void addDetectionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"onnx.NonMaxSuppression", lowerNonMaxSuppression}});
}

} // namespace mlird::onnx
