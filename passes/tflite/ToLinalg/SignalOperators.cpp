//===- SignalOperators.cpp - The Fourier transform, and its results -------===//

#include "passes/lowering/Builders/Fourier.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

static Tensors lowerRealFourier2D(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {realFourier2D(b, x, toDims(b, node.input(1)))};
}

void addSignalOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.complex_abs", unary(abs)},
      {"tfl.imag", unary(imaginaryPart)},
      {"tfl.real", unary(realPart)},
      {"tfl.rfft2d", lowerRealFourier2D},
  });
}

} // namespace mlird::tflite
