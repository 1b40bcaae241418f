//===- QuantizationOperators.cpp - Quantization-aware training ------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

namespace {

/// Where an op has its range: in attributes, two scalars or two lists.
enum class Range : uint8_t { Args, Vars, PerChannel };

/// A range, moved so that zero is one of its steps.
struct Grid {
  Scalar low, high, step, stepsPerUnit;
  /// A range from 0 to 0, as before any training.
  Scalar isEmpty;
};

/// The least and the greatest integer of the quantized type.
struct Levels {
  Levels(Emitter &b, Node &node) {
    int64_t bits = node.getInt("num_bits", 8);
    b.require(bits >= 2 && bits <= 16, "'num_bits' must be from 2 to 16");
    first = node.getBool("narrow_range", false) ? 1 : 0;
    last = (int64_t{1} << std::clamp<int64_t>(bits, 2, 16)) - 1;
  }

  Grid fit(Scalar low, Scalar high) const {
    Scalar step = (high - low) / (last - first);
    Scalar place = clamp(first - low / step, first, last), below = floor(place);
    Scalar zero = select(place - below < 0.5, below, below + 1);
    return {(first - zero) * step, (last - zero) * step, step,
            (last - first) / (high - low), (low == 0) & (high == 0)};
  }

  int64_t first, last;
};

} // namespace

/// The two ends of the range, which follow the input `index` that they are for.
static Tensors getEnds(Emitter &b, Node &node, Range range, unsigned index) {
  Tensors ends;
  if (range == Range::Args) {
    double low = node.getFloat("min", -6), high = node.getFloat("max", 6);
    b.require(low < high, "'min' must be less than 'max'");
    for (double end : {low, high})
      ends.push_back(fill(b, {}, b.scalar(end, b.getF32Type())));
    return ends;
  }
  Shape shape;
  if (range == Range::PerChannel)
    shape.push_back(node.input(index).dim(-1));
  for (unsigned offset : {1, 2})
    ends.push_back(requireShape(b, node.input(index + offset), shape));
  return ends;
}

static Lowering fakeQuantization(Range range) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Levels levels(b, node);
    Tensors operands = getEnds(b, node, range, 0);
    operands.push_back(node.input(0));
    return {elementwise(b, operands, [&](ArrayRef<Scalar> e) {
      Grid grid = levels.fit(e[0], e[1]);
      Scalar zero = floor(-grid.low * grid.stepsPerUnit + 0.5);
      Scalar rise = max(min(e[2], grid.high), grid.low) - grid.low;
      // TensorFlow's kernels differ in this, which decides a tie.
      Scalar steps =
          range == Range::Vars ? rise / grid.step : rise * grid.stepsPerUnit;
      return select(grid.isEmpty, 0, floor(steps - zero + 0.5) * grid.step);
    })};
  };
}

/// The gradient goes to the input inside the range, and else to an end.
static Lowering fakeQuantizationGradient(Range range) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Levels levels(b, node);
    Tensor x = node.input(1);
    Tensors operands = {x, requireShape(b, node.input(0), x.getShape())};
    operands.append(getEnds(b, node, range, 1));
    auto getShare = [&](ArrayRef<Scalar> e, int side) {
      Grid grid = levels.fit(e[2], e[3]);
      Scalar isThere =
          side == 0 ? grid.isEmpty | ((e[0] >= grid.low) & (e[0] <= grid.high))
                    : (!grid.isEmpty) &
                          (side < 0 ? e[0] < grid.low : e[0] > grid.high);
      return e[1] * convert(b, isThere, e[1].getType());
    };
    Tensors results = {elementwise(
        b, operands, [&](ArrayRef<Scalar> e) { return getShare(e, 0); })};
    if (range == Range::Args || b.hasFailed())
      return results;
    Shape axes = getAxesFrom(0, x.getRank() - operands[2].getRank());
    for (int side : {-1, 1}) {
      Tensor sum = sumTerms(b, operands, axes, [&](ArrayRef<Scalar> e) {
        return getShare(e, side);
      });
      results.push_back(reshape(b, sum, operands[2].getShape()));
    }
    return results;
  };
}

void addQuantizationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.FakeQuantWithMinMaxArgs", fakeQuantization(Range::Args)},
      {"tf.FakeQuantWithMinMaxArgsGradient",
       fakeQuantizationGradient(Range::Args)},
      {"tf.FakeQuantWithMinMaxVars", fakeQuantization(Range::Vars)},
      {"tf.FakeQuantWithMinMaxVarsGradient",
       fakeQuantizationGradient(Range::Vars)},
      {"tf.FakeQuantWithMinMaxVarsPerChannel",
       fakeQuantization(Range::PerChannel)},
      {"tf.FakeQuantWithMinMaxVarsPerChannelGradient",
       fakeQuantizationGradient(Range::PerChannel)},
  });
}

} // namespace mlird::tf
