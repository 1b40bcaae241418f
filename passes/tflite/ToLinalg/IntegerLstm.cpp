//===- IntegerLstm.cpp - An LSTM on 8-bit integers ------------------------===//
//
// The gates and the memory have 16 bits, and are computed in i32.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/tflite/ToLinalg/FixedPoint.h"
#include "passes/tflite/ToLinalg/Lstm.h"
#include "passes/tflite/ToLinalg/Rescaling.h"

#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

namespace {
class IntegerLstm {
public:
  IntegerLstm(Node &node, const Lstm &lstm, const Sequence &input);

  Tensors run();

private:
  Quantization getIntermediate(StringRef name);
  Tensor rescaleProduct(const Tensor &rows, const Tensor &weights,
                        const Tensor &bias, float scale);
  Tensor spreadPeephole(const Tensor &peephole);
  Tensor normalize(const Tensor &x, const Lstm::Gate &gate);
  Tensor getGate(Lstm::GateIndex index, Dim time, const Tensor &output,
                 const Tensor &memory);
  Tensor updateMemory(Dim time, ArrayRef<Tensor> states);
  Tensor getOutput(const Tensor &gate, const Tensor &memory);

  Emitter &b;
  Node &node;
  const Lstm &lstm;
  const Sequence &input;
  Quantization ofHidden, ofOutput;
  /// The memory has this many bits after the point.
  int memoryBits = 0;
  std::array<float, 4> gateScales = {0x1p-12, 0x1p-12, 0x1p-12, 0x1p-12};
  /// The input's share of each gate, for all steps.
  std::array<Tensor, 4> shares;
};
} // namespace

static Scalar saturate(Scalar x) { return clamp(x, INT16_MIN, INT16_MAX); }

/// A limit that is less than one step does not clip.
static Scalar clip(Scalar x, float limit, float scale, float greatest) {
  if (!(limit / scale >= 1))
    return x;
  auto steps = static_cast<int64_t>(std::min(limit / scale, greatest));
  return clamp(x, -steps, steps);
}

IntegerLstm::IntegerLstm(Node &node, const Lstm &lstm, const Sequence &input)
    : b(input.b), node(node), lstm(lstm), input(input),
      ofHidden(getIntermediate("effective_hidden_scale_intermediate")),
      ofOutput(Quantization::ofResult(b, lstm.output.getElementType())) {
  node.ignore("asymmetric_quantize_inputs");
  b.require(node.getString("fused_activation_function", "NONE") == "TANH",
            "the activation of an integer LSTM must be TANH");
  b.require(ofHidden.storage.isSignlessInteger(8),
            "the hidden state must be int8");
  getScale(b, lstm.output, 8);
  int exponent = 0;
  float fraction = std::frexp(getScale(b, lstm.memory, 16), &exponent);
  memoryBits = 1 - exponent;
  b.require(
      fraction == 0.5F && memoryBits >= 9 && memoryBits <= 15,
      "the scale of the cell state must be a power of 2 from 2^-15 to 2^-9");
  for (auto [gate, scale, name] :
       llvm::zip_equal(lstm.gates, gateScales,
                       std::array{"input", "forget", "cell", "output"})) {
    if (gate.norm)
      scale = getIntermediate(std::string("input_to_") + name + "_intermediate")
                  .getScale();
    b.require(!gate.weights || gate.recurrence.getRank() == 2,
              "an integer LSTM cannot have diagonal weights");
  }
}

Quantization IntegerLstm::getIntermediate(StringRef name) {
  auto type = node.get<TypeAttr>(name);
  return Quantization::ofResult(b, type ? getElementTypeOrSelf(type.getValue())
                                        : b.getNoneType());
}

/// `rows * weights^T + bias` in steps of `scale`. The bias may be omitted.
Tensor IntegerLstm::rescaleProduct(const Tensor &rows, const Tensor &weights,
                                   const Tensor &bias, float scale) {
  float factor = getScale(b, weights, 8) * getScale(b, rows, 8) / scale;
  Tensors operands = {multiplySteps(b, rows, weights)};
  if (bias)
    operands.push_back(getIntegers(b, bias));
  return elementwise(b, operands, [&](Elements e) {
    return rescaleWithin(bias ? e[0] + e[1] : e[0], INT32_MAX, factor);
  });
}

/// The kernel takes the rows of the memory to be as long as those of the
/// output, which with a projection they are not.
Tensor IntegerLstm::spreadPeephole(const Tensor &peephole) {
  Tensor weights = getIntegers(b, peephole);
  Dim cells = lstm.memory.dim(1), outputs = lstm.output.dim(1);
  if (cells.isSameAs(outputs))
    return weights;
  if (!b.require(
          (outputs > 0) & (outputs <= cells),
          "an integer LSTM with peepholes cannot have more outputs than cells"))
    return b.placeholder();
  return generate(b, lstm.memory.getShape(), weights, [&](ArrayRef<Dim> at) {
    Dim place = at[0] * cells + at[1];
    return select(place < input.batch * outputs,
                  extract(b, weights, place % outputs), 0);
  });
}

/// The mean and the normalized numbers have 10 more bits of fraction.
Tensor IntegerLstm::normalize(const Tensor &x, const Lstm::Gate &gate) {
  Type i64 = b.getI64Type();
  float scale = getScale(b, gate.norm, 16);
  auto leastVariance =
      static_cast<int64_t>(std::clamp(10000 * scale, 1.0F, 0x1p30F));
  Scalar count = convert(b, max(x.dim(1), 1), i64);
  Tensor wide = convert(b, x, i64);
  Axes cells = Axes::of(b, 2, Dim(1), /*keepDims=*/true);
  Tensor mean = elementwise(b, reduce(b, Reduction::Sum, wide, cells),
                            [&](Elements e) { return e[0] * 1024 / count; });
  Tensor variance = elementwise(
      b, {reduce(b, Reduction::SumSquare, wide, cells), mean}, [&](Elements e) {
        Scalar spread = (e[0] * ((1 << 20) / count) - e[1] * e[1]) / (1 << 20);
        return select(spread < 1, leastVariance, spread);
      });
  Tensor significand = elementwise(
      b, variance, [](Elements e) { return fixedInverseRoot(e[0]).first; });
  Tensor exponent = elementwise(
      b, variance, [](Elements e) { return fixedInverseRoot(e[0]).second; });
  return elementwise(
      b,
      {wide, mean, significand, exponent, getIntegers(b, gate.norm),
       getIntegers(b, gate.bias)},
      [&](Elements e) {
        Scalar unit = multiplyFixed(e[0] * 1024 - e[1], e[2], e[3]);
        Scalar sum = unit * convert(b, e[4], i64) + convert(b, e[5], i64);
        return convert(
            b, saturate(rescale(shiftRounding(sum, 10), scale * 0x1p12)),
            b.getI32Type());
      });
}

/// Ahead of its activation, with 12 bits of fraction.
Tensor IntegerLstm::getGate(Lstm::GateIndex index, Dim time,
                            const Tensor &output, const Tensor &memory) {
  const Lstm::Gate &gate = lstm.gates[index];
  Tensor own = rescaleProduct(output, gate.recurrence, {}, gateScales[index]);
  Tensor sum =
      elementwise(b, {input.at(shares[index], time), own},
                  [](Elements e) { return saturate(saturate(e[0]) + e[1]); });
  if (gate.peephole) {
    float factor = std::ldexp(getScale(b, gate.peephole, 16), -memoryBits) /
                   gateScales[index];
    sum = elementwise(
        b, {sum, spreadPeephole(gate.peephole), getIntegers(b, memory)},
        [&](Elements e) {
          return saturate(e[0] + rescaleWithin(e[1] * e[2], 1 << 30, factor));
        });
  }
  return gate.norm ? normalize(sum, gate) : sum;
}

Tensor IntegerLstm::updateMemory(Dim time, ArrayRef<Tensor> states) {
  Tensors operands = {getIntegers(b, states[1])};
  for (Lstm::GateIndex index : {Lstm::Forget, Lstm::Cell, Lstm::Input})
    if (lstm.gates[index].weights)
      operands.push_back(getGate(index, time, states[0], states[1]));
  Tensor memory = elementwise(b, operands, [&](Elements e) {
    Scalar retain = fixedSigmoid(e[1]);
    Scalar admit = lstm.isCoupled() ? INT16_MAX - retain : fixedSigmoid(e[3]);
    Scalar sum =
        saturate(shiftRounding(retain * e[0], 15) +
                 shiftRounding(admit * fixedTanh(e[2], 3), 30 - memoryBits));
    return convert(
        b, clip(sum, lstm.cellClip, std::ldexp(1.0F, -memoryBits), INT16_MAX),
        b.getI16Type());
  });
  return memory.reinterpret(lstm.memory.getElementType());
}

Tensor IntegerLstm::getOutput(const Tensor &gate, const Tensor &memory) {
  Tensor hidden =
      elementwise(b, {gate, getIntegers(b, memory)}, [&](Elements e) {
        Scalar product = fixedSigmoid(e[0]) * fixedTanh(e[1], 15 - memoryBits);
        return store(
            b, rescaleWithin(product, 1 << 30, 0x1p-30F / ofHidden.getScale()),
            ofHidden);
      });
  if (!lstm.projection)
    return hidden.reinterpret(ofOutput.type);
  Tensor steps =
      rescaleProduct(hidden.reinterpret(ofHidden.type), lstm.projection,
                     lstm.projectionBias, ofOutput.getScale());
  // The kernel clips the stored integers, whatever the zero point.
  Tensor output = elementwise(b, steps, [&](Elements e) {
    return clip(store(b, e[0], ofOutput), lstm.projectionClip,
                ofOutput.getScale(), INT8_MAX);
  });
  return output.reinterpret(ofOutput.type);
}

Tensors IntegerLstm::run() {
  for (auto [gate, share, scale] :
       llvm::zip_equal(lstm.gates, shares, gateScales))
    if (gate.weights)
      share = rescaleProduct(input.rows, gate.weights,
                             gate.norm ? Tensor() : gate.bias, scale);
  return input.run(
      {lstm.output, lstm.memory},
      [&](Dim time, ArrayRef<Tensor> states) -> Tensors {
        Tensor memory = updateMemory(time, states);
        return {
            getOutput(getGate(Lstm::Output, time, states[0], memory), memory),
            memory};
      });
}

Tensors runIntegerLstm(Node &node, const Lstm &lstm, const Sequence &input) {
  return IntegerLstm(node, lstm, input).run();
}

} // namespace mlird::tflite
