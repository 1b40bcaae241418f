//===- GeneratorOperators.cpp - Tensors made from a formula ---------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Conversions.h"
#include "passes/onnx/ToLinalg/Operators.h"

#include <numbers>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerEyeLike(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t diagonal = node.getInt("k", 0);
  Type type = getDataType(b, node, "dtype", x.getElementType());
  b.require(x.getRank() == 2, "expected rank 2, but got rank {0}", x.getRank());
  return {generate(b, x.getShape(), {}, [&](ArrayRef<Dim> position) {
    return convert(b, position[1] - position[0] == diagonal, type);
  })};
}

/// a0 - a1 cos(t) + a2 cos(2t), over one turn of t.
static Lowering cosineWindow(double a0, double a1, double a2) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Type type = getDataType(b, node, "output_datatype", b.getF32Type());
    Dim size = convert(b, toScalar(b, node.input(0)), b.getIndexType());
    requireShowing(b, size >= 0, "the size must not be negative (got {0})",
                   {size});
    Scalar period = convert(b, node.getBool("periodic", true) ? size : size - 1,
                            b.getF64Type());
    return {generate(b, size, {}, [&](ArrayRef<Dim> position) {
      Scalar t = 2 * std::numbers::pi *
                 convert(b, position[0], b.getF64Type()) / period;
      return convert(b, a0 - a1 * cos(t) + a2 * cos(2 * t), type);
    })};
  };
}

void addGeneratorOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.BlackmanWindow", cosineWindow(0.42, 0.5, 0.08)},
      {"onnx.EyeLike", lowerEyeLike},
      {"onnx.HammingWindow", cosineWindow(25.0 / 46, 21.0 / 46, 0)},
      {"onnx.HannWindow", cosineWindow(0.5, 0.5, 0)},
  });
}

} // namespace mlird::onnx
