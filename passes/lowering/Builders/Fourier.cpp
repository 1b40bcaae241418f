//===- Fourier.cpp - Discrete Fourier transforms --------------------------===//

#include "passes/lowering/Builders/Fourier.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

/// The matrix of a discrete Fourier transform of `length` samples, cut to the
/// first `frequencies` rows and the first `samples` columns.
static Tensor getFourierMatrix(Emitter &b, Dim length, Dim frequencies,
                               Dim samples) {
  auto toReal = [&](Dim index) { return convert(b, index, b.getF64Type()); };
  return generate(b, {frequencies, samples}, {}, [&](ArrayRef<Dim> position) {
    Scalar turns = toReal(position[0] * position[1] % length) / toReal(length);
    Scalar angle = turns * (-2 * llvm::numbers::pi);
    return makeComplex(cos(angle), sin(angle));
  });
}

/// Two matrix products, in f64 as in TFLite's kernel. The input is cropped to
/// the lengths; the zeros that would pad it add nothing.
Tensor realFourier2D(Emitter &b, Tensor x, ArrayRef<Dim> lengths) {
  if (!b.require(x.getRank() >= 2 && x.getElementType().isF32() &&
                     lengths.size() == 2,
                 "expected matrices of f32, and two lengths"))
    return b.placeholder();
  Dim height = lengths[0], width = lengths[1];
  requireShowing(b, (height > 0) & (width > 0),
                 "the lengths must be positive (got {0})", {lengths});
  requireCountable(b, lengths);
  x = sliceAxis(b, x, x.getRank() - 2, 0, min(x.dim(-2), height));
  x = sliceAxis(b, x, x.getRank() - 1, 0, min(x.dim(-1), width));
  Type wide = ComplexType::get(b.getF64Type());
  Tensor across = getFourierMatrix(b, width, width / 2 + 1, x.dim(-1));
  Tensor rows = matmul(b, convert(b, x, wide), across, wide,
                       /*transposeX=*/false, /*transposeY=*/true);
  Tensor down = getFourierMatrix(b, height, height, x.dim(-2));
  return convert(b, matmul(b, down, rows, wide),
                 ComplexType::get(b.getF32Type()));
}

} // namespace mlird::lowering
