//===- SignalOperators.cpp - The Fourier transform, and its results -------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Fourier.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

/// In f64, as in TFLite's kernel.
static Tensors lowerRealFourier2D(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape lengths = toDims(b, node.input(1));
  b.require(x.getRank() >= 2 && x.getElementType().isF32() &&
                lengths.size() == 2,
            "expected matrices of f32, and two lengths");
  Tensor spectrum =
      fourier(b, convert(b, x, b.getF64Type()), lengths, {.isOnesided = true});
  return {convert(b, spectrum, ComplexType::get(b.getF32Type()))};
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
