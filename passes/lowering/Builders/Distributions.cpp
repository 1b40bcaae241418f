//===- Distributions.cpp - Samples from random bits -----------------------===//

#include "passes/lowering/Builders/Distributions.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ExactMath.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarControlFlow.h"

#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;

namespace mlird::lowering {

/// How many floats a block gives.
static int64_t countLanes(Emitter &b, Type type) {
  b.require(type.isF16() || type.isBF16() || type.isF32() || type.isF64(),
            "expected floats of 16, 32 or 64 bits, but got {0}", type);
  return type.isF64() ? 2 : 4;
}

/// The low bits of each word as a fraction, with as many digits as `type`
/// stores. An f64 takes two words, the high one first.
static Scalars toFractions(Emitter &b, ArrayRef<Scalar> words, Type type) {
  int digits = cast<FloatType>(type).getFPMantissaWidth() - 1;
  size_t step = type.isF64() ? 2 : 1;
  Scalars fractions;
  for (size_t i = 0; i < words.size(); i += step) {
    Scalar bits = step == 2 ? joinWords(b, words[i + 1], words[i]) : words[i];
    // A signed integer converts faster.
    bits = convert(b, bits & ((int64_t{1} << digits) - 1),
                   b.getIntegerType(32 * step));
    fractions.push_back(convert(b, bits, widenType(type)) *
                        std::ldexp(1.0, -digits));
  }
  return fractions;
}

/// Has libm compute the math op that gave `x`, unless that was folded.
static Scalar exact(Emitter &b, Scalar x) {
  if (x.getValue() && !matchPattern(x.getValue(), m_Constant()))
    x.getValue().getDefiningOp()->setAttr(exactAttribute, b.getUnitAttr());
  return x;
}

/// By the transform of Box and Muller, in f32 or f64.
static Scalars toNormals(Emitter &b, ArrayRef<Scalar> words, Type type) {
  constexpr double leastFraction = 1e-7;
  Type real = widenType(type);
  Scalars fractions = toFractions(b, words, real), normals;
  for (size_t i = 0; i < fractions.size(); i += 2) {
    Scalar radius = sqrt(-2 * exact(b, log(max(fractions[i], leastFraction))));
    Scalar turns = convert(b, fractions[i + 1], b.getF64Type());
    Scalar angle = convert(b, 2 * llvm::numbers::pi * turns, real);
    normals.push_back(exact(b, sin(angle)) * radius);
    normals.push_back(exact(b, cos(angle)) * radius);
  }
  return normals;
}

/// A tensor of floats, of which `group` computes as many as a block gives.
static Tensor sampleFloats(Emitter &b, ArrayRef<Dim> shape, Type type,
                           function_ref<Scalars(Scalar)> group) {
  int64_t lanes = countLanes(b, type);
  return generateInGroups(b, shape, type, lanes, [&](Scalar number) {
    return llvm::map_to_vector<4>(
        group(number), [&](Scalar x) { return convert(b, x, type); });
  });
}

Tensor sampleUniform(Emitter &b, const Philox &start, ArrayRef<Dim> shape,
                     Type type) {
  return sampleFloats(b, shape, type, [&](Scalar group) {
    return toFractions(b, start.skip(b, group).getBlock(b), type);
  });
}

Tensor sampleNormal(Emitter &b, const Philox &start, ArrayRef<Dim> shape,
                    Type type) {
  return sampleFloats(b, shape, type, [&](Scalar group) {
    return toNormals(b, start.skip(b, group).getBlock(b), type);
  });
}

/// Each group has a stretch of blocks to itself, and reads on until it is full.
Tensor sampleTruncatedNormal(Emitter &b, const Philox &start,
                             ArrayRef<Dim> shape, Type type) {
  constexpr int64_t blocksPerElement = 64;
  int64_t lanes = countLanes(b, type);
  // The state is the elements, how many are found, and the next block.
  auto isShort = [&](ArrayRef<Scalar> state) { return state[lanes] < lanes; };
  auto readBlock = [&](ArrayRef<Scalar> state) {
    Scalars next(state);
    Scalar &found = next[lanes], &block = next[lanes + 1];
    for (Scalar x : toNormals(b, start.skip(b, block).getBlock(b), type)) {
      // The next number overwrites one that is not counted.
      for (int64_t lane = 0; lane < lanes; ++lane)
        next[lane] = select(found == lane, x, next[lane]);
      found = found + convert(b, abs(x) < 2, found.getType());
    }
    block = block + 1;
    return next;
  };
  return sampleFloats(b, shape, type, [&](Scalar group) {
    Scalars state(lanes, b.scalar(0, widenType(type)));
    state.append(
        {b.scalar(0, b.getI32Type()), group * (lanes * blocksPerElement)});
    state = repeatWhile(b, state, isShort, readBlock);
    state.truncate(lanes);
    return state;
  });
}

Tensor sampleIntegers(Emitter &b, const Philox &start, ArrayRef<Dim> shape,
                      Scalar low, Scalar high) {
  Type type = low.getType();
  if (!b.require(isInteger(type) && !type.isIndex(),
                 "expected integers, but got {0}", type))
    return b.placeholder();
  Scalar isValid = low < high;
  if (!requireShowing(b, isValid | (product(shape) == 0),
                      "the range from {0} to {1} is empty", {low, high}))
    return b.placeholder();
  Type word = b.getIntegerType(getBitWidth(type) > 32 ? 64 : 32,
                               /*isSigned=*/false);
  Scalar range = max(convert(b, toBits(high - low), word), 1);
  return elementwise(
      b, generatePhiloxBits(b, start, shape, word).elements,
      [&](ArrayRef<Scalar> e) { return low + convert(b, e[0] % range, type); });
}

/// By the method of Fisher and Yates, on the positions.
Tensor shuffle(Emitter &b, const Philox &start, const Tensor &x) {
  if (x.getRank() == 0)
    return x;
  Type i64 = b.getI64Type(), index = b.getIndexType();
  Dim size = x.dim(0), swaps = max(size - 1, 0);
  Type word = b.getIntegerType(32, /*isSigned=*/false);
  Tensor words = generatePhiloxBits(b, start, swaps, word).elements;
  Tensor order = generate(b, size, {}, [&](ArrayRef<Dim> position) {
    return convert(b, position[0], i64);
  });
  auto swap = [&](ArrayRef<Dim> here, ArrayRef<Tensor> state) -> Tensors {
    Dim random = convert(b, extract(b, words, here), index);
    Dim there = here[0] + random % (size - here[0]);
    Scalar first = extract(b, state[0], here);
    Scalar second = extract(b, state[0], there);
    return {insert(b, insert(b, state[0], here, second), there, first)};
  };
  order = iterate(b, swaps, order, words, swap).front();
  return gather(b, x, Selection::slices(b, x, order, 0), Bounds::Clamp);
}

/// The running totals of exp(x) along each row, up to a factor.
static Tensor sumWeights(Emitter &b, const Tensor &logits) {
  Tensor x = elementwise(b, logits, [&](ArrayRef<Scalar> e) {
    return select(isFinite(e[0]), convert(b, e[0], b.getF64Type()), -INFINITY);
  });
  Tensor peaks =
      reduce(b, Reduction::Max, x, Axes::of(b, 2, Dim(1), /*keepDims=*/true));
  Tensor weights = elementwise(b, {x, peaks}, [](ArrayRef<Scalar> e) {
    Scalar weight = exp(e[0] - e[1]);
    return select(isFinite(e[0]), weight, 0);
  });
  return cumulate(b, weights, 1, {Reduction::Sum});
}

/// Bisects for the first running total that is above a share of the last.
Tensor chooseCategories(Emitter &b, const Tensor &logits, Dim count,
                        function_ref<Tensor(ArrayRef<Dim>)> getShares) {
  b.require(logits.getRank() == 2, "expected rank 2, but got rank {0}",
            logits.getRank());
  b.require(kindOf(logits.getElementType()) == NumberKind::Float,
            "expected floats, but got {0}", logits.getElementType());
  Dim rows = logits.dim(0), columns = logits.dim(1);
  if (!requireShowing(b, (columns > 0) & (count >= 0),
                      "cannot draw {0} samples from {1} classes",
                      {count, columns}))
    return b.placeholder();
  requireCountable(b, {rows, count});
  Tensor totals = sumWeights(b, logits);

  LoopNest nest(b);
  AffineExpr row = nest.parallel(rows), sample = nest.parallel(count);
  nest.read(getShares({rows, count}), {row, sample});
  nest.capture(totals);
  return nest.map([&](const LoopNest::Point &point) {
    Type i64 = b.getI64Type();
    auto getTotal = [&](Scalar column) {
      return extract(b, totals,
                     {point.index(row), convert(b, column, b.getIndexType())});
    };
    Scalar end = convert(b, columns, i64);
    Scalar goal = point.inputs[0] * getTotal(end - 1);
    auto isOpen = [](ArrayRef<Scalar> span) { return span[0] < span[1]; };
    auto halve = [&](ArrayRef<Scalar> span) -> Scalars {
      Scalar middle = shiftRight(span[0] + span[1], 1);
      Scalar isAbove = getTotal(middle) > goal;
      return {select(isAbove, span[0], middle + 1),
              select(isAbove, middle, span[1])};
    };
    return repeatWhile(b, {b.scalar(0, i64), end}, isOpen, halve).front();
  });
}

} // namespace mlird::lowering
