//===- SignalOperators.cpp - DFT, STFT and MelWeightMatrix ----------------===//

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Fourier.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Conversions.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Dim getSize(Emitter &b, Node &node, unsigned index) {
  return convert(b, toScalar(b, node.input(index)), b.getIndexType());
}

static Tensors lowerDFT(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Fourier kind{node.getBool("inverse", false), node.getBool("onesided", false)};
  int64_t rank = x.getRank();
  Dim axis = getOpset(node.getOp()) < 20 ? Dim(node.getInt("axis", 1))
             : node.has(2)               ? getSize(b, node, 2)
                                         : Dim(-2);
  Dim position = select(axis < 0, axis + rank, axis);
  if (!b.require(rank >= 2, "expected rank 2 or more, but got rank {0}",
                 rank) ||
      !requireShowing(b, (position >= 0) & (position < rank - 1),
                      "cannot transform axis {0} of rank {1}", {axis, rank}))
    return {b.placeholder()};

  Shape lengths;
  for (int64_t index : llvm::seq(rank - 1)) {
    Dim length = node.has(1)                         ? getSize(b, node, 1)
                 : kind.isInverse && kind.isOnesided ? 2 * (x.dim(index) - 1)
                                                     : x.dim(index);
    // Only the axis that a call chooses needs a valid length.
    if (!position.getConstant() && (length <= 0).is(true)) {
      b.require(position != index, "the length must be positive");
      length = 1;
    }
    lengths.push_back(length);
  }
  return chooseArm(b, position, rank - 1, [&](size_t index) -> Tensors {
    return {fourierOfParts(b, x, static_cast<int64_t>(index), lengths[index],
                           kind)};
  });
}

static Tensors lowerSTFT(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  // PyTorch leaves out the last dimension of a real signal.
  if (x.getRank() == 2)
    x = unsqueeze(b, x, Dim(2));
  b.require(x.getRank() == 3, "expected rank 3, but got rank {0}", x.getRank());
  Dim step = getSize(b, node, 1);
  Dim length = node.has(3)   ? getSize(b, node, 3)
               : node.has(2) ? node.input(2).dim(0)
                             : x.dim(1);
  Tensors captures = {x};
  if (node.has(2)) {
    Dim size = node.input(2).dim(0);
    captures.push_back(requireShape(b, node.input(2), length));
    length = size.getConstant() ? size : length;
  }
  if (!requireShowing(
          b, (step > 0) & (length > 0) & (length <= x.dim(1)),
          "cannot cut {0} samples into frames of {1} with the step {2}",
          {x.dim(1), length, step}))
    return {b.placeholder()};
  Shape shape = {x.dim(0), (x.dim(1) - length) / max(step, 1) + 1, length,
                 x.dim(2)};
  Tensor frames = generate(b, shape, captures, [&](ArrayRef<Dim> at) {
    Scalar sample = extract(b, x, {at[0], at[1] * step + at[2], at[3]});
    return node.has(2) ? sample * extract(b, captures[1], at[2]) : sample;
  });
  return {fourierOfParts(b, frames, 2, length,
                         {.isOnesided = node.getBool("onesided", true)})};
}

/// Triangles whose corners are evenly spaced in log(1 + hertz / 700), and
/// rounded down to whole frequencies of the spectrum.
static Tensors lowerMelWeightMatrix(Emitter &b, Node &node) {
  Type f64 = b.getF64Type();
  Type type = getDataType(b, node, "output_datatype", b.getF32Type());
  auto toReal = [&](Scalar x) { return convert(b, x, f64); };
  Dim bands = getSize(b, node, 0), length = getSize(b, node, 1),
      rate = getSize(b, node, 2);
  requireShowing(b, (bands >= 0) & (length >= 0) & (rate > 0),
                 "cannot make {0} bands for the length {1} at the rate {2}",
                 {bands, length, rate});
  Shape shape = {length / 2 + 1, bands};
  requireCountable(b, shape);
  auto getPitch = [&](unsigned index) {
    return log(1 + toReal(toScalar(b, node.input(index))) / 700);
  };
  Scalar low = getPitch(3), step = (getPitch(4) - low) / toReal(bands + 2);
  Tensor corners = generate(b, bands + 2, {}, [&](ArrayRef<Dim> at) {
    Scalar hertz = 700 * (exp(low + toReal(at[0]) * step) - 1);
    return floor(toReal(length + 1) * hertz / toReal(rate));
  });
  return {generate(b, shape, corners, [&](ArrayRef<Dim> at) {
    Scalar here = toReal(at[0]), peak = extract(b, corners, at[1] + 1);
    Scalar foot = extract(b, corners, select(here < peak, at[1], at[1] + 2));
    Scalar slope =
        select(foot == peak, 0, max((here - foot) / (peak - foot), 0));
    return convert(b, select(here == peak, 1, slope), type);
  })};
}

void addSignalOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.DFT", lowerDFT},
      {"onnx.MelWeightMatrix", lowerMelWeightMatrix},
      {"onnx.STFT", lowerSTFT},
  });
}

} // namespace mlird::onnx
