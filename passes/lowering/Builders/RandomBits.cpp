//===- RandomBits.cpp - The generators Philox and Threefry ----------------===//

#include "passes/lowering/Builders/RandomBits.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/MathFunctions.h"

using namespace mlir;

namespace mlird::lowering {

static Scalar toUnsigned(Emitter &b, Scalar x, unsigned width) {
  return convert(b, x, b.getIntegerType(width, /*isSigned=*/false));
}

static std::pair<Scalar, Scalar> splitWords(Emitter &b, Scalar x) {
  return {toUnsigned(b, x, 32), toUnsigned(b, shiftRight(x, 32), 32)};
}

Scalar joinWords(Emitter &b, Scalar low, Scalar high) {
  Scalar upper = shiftLeft(toUnsigned(b, high, 64), 32);
  return toUnsigned(b, low, 64) | upper;
}

Philox Philox::skip(Emitter &b, Scalar blocks) const {
  Scalar sum = low + toUnsigned(b, blocks, 64);
  return {key, sum, high + toUnsigned(b, sum < low, 64)};
}

Scalars Philox::getBlock(Emitter &b) const {
  constexpr int rounds = 10;
  constexpr uint32_t factors[] = {0xd2511f53, 0xcd9e8d57};
  constexpr uint32_t keySteps[] = {0x9e3779b9, 0xbb67ae85};
  auto [k0, k1] = splitWords(b, key);
  Scalars x(4);
  std::tie(x[0], x[1]) = splitWords(b, low);
  std::tie(x[2], x[3]) = splitWords(b, high);
  for (int round = 0; round < rounds; ++round) {
    if (round > 0) {
      k0 = k0 + keySteps[0];
      k1 = k1 + keySteps[1];
    }
    auto [low0, high0] = splitWords(b, toUnsigned(b, x[0], 64) * factors[0]);
    auto [low1, high1] = splitWords(b, toUnsigned(b, x[2], 64) * factors[1]);
    x = {high1 ^ x[1] ^ k0, low1, high0 ^ x[3] ^ k1, low0};
  }
  return x;
}

static Scalars getThreefryBlock(Emitter &b, Scalar key, Scalar counter) {
  constexpr int injections = 5;
  constexpr int rotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
  constexpr uint32_t parity = 0x1bd11bda;
  auto [k0, k1] = splitWords(b, key);
  Scalar keys[] = {k0, k1, k0 ^ k1 ^ parity};
  auto [x, y] = splitWords(b, counter);
  x = x + k0;
  y = y + k1;
  for (int step = 1; step <= injections; ++step) {
    for (int distance : rotations[(step - 1) % 2]) {
      x = x + y;
      Scalar raised = shiftLeft(y, distance);
      y = (raised | shiftRight(y, 32 - distance)) ^ x;
    }
    x = x + keys[step % 3];
    y = y + keys[(step + 1) % 3] + step;
  }
  return {x, y};
}

/// A tensor of `shape` in which the `lanes` elements of a group are neighbors
/// along `axis`. The groups are numbered in row-major order.
static Tensor interleave(Emitter &b, Shape shape, size_t axis, Type type,
                         int64_t lanes, function_ref<Scalars(Scalar)> group) {
  Shape groups = shape;
  groups[axis] = ceilDiv(shape[axis], lanes);
  Dim count = product(groups);
  LoopNest nest(b);
  AffineExpr number = nest.parallel(count);
  // What is not folded would be a copy of the generator for each group.
  if (!count.is(1))
    nest.capture(Tensor());
  Tensors parts = nest.reduce(
      Scalars(lanes, b.scalar(0, type)), [&](const LoopNest::Point &point) {
        return group(toUnsigned(b, point.index(number), 64));
      });
  if (lanes == 1)
    return reshape(b, parts.front(), shape);

  LoopNest merge(b);
  SmallVector<AffineExpr> position;
  AffineExpr lane;
  for (auto [index, size] : llvm::enumerate(groups)) {
    position.push_back(merge.parallel(size));
    if (index == axis)
      lane = merge.parallel(lanes);
  }
  for (const Tensor &part : parts)
    merge.read(reshape(b, part, groups), position);
  Tensor merged = merge.map([&](const LoopNest::Point &point) {
    Dim wanted = point.index(lane);
    Scalar element = point.inputs.front();
    for (int64_t other = 1; other < lanes; ++other)
      element = select(wanted == other, point.inputs[other], element);
    return element;
  });
  groups[axis] = groups[axis] * lanes;
  merged = reshape(b, merged, groups);
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Span> spans = wholeSpans(merged);
  spans[axis].size = shape[axis];
  return slice(b, merged, spans);
}

Tensor generateInGroups(Emitter &b, ArrayRef<Dim> shape, Type elementType,
                        int64_t lanes, function_ref<Scalars(Scalar)> group) {
  return reshape(
      b, interleave(b, {product(shape)}, 0, elementType, lanes, group), shape);
}

/// Whether an element takes two words.
static bool isWide(Emitter &b, Type type) {
  bool isNumber = isInteger(type) || kindOf(type) == NumberKind::Float;
  unsigned width = isNumber && !type.isIndex() ? getBitWidth(type) : 0;
  b.require((width > 0 && width <= 32) || width == 64,
            "elements of {0} are not supported", type);
  return width == 64;
}

static Scalars toElements(Emitter &b, ArrayRef<Scalar> words, Type type) {
  size_t step = isWide(b, type) ? 2 : 1;
  Scalars elements;
  for (size_t i = 0; i < words.size() && !b.hasFailed(); i += step)
    elements.push_back(fromBits(
        step == 2 ? joinWords(b, words[i], words[i + 1]) : words[i], type));
  return elements;
}

RandomBits generatePhiloxBits(Emitter &b, const Philox &start,
                              ArrayRef<Dim> shape, Type type) {
  int64_t lanes = isWide(b, type) ? 2 : 4;
  Tensor elements = generateInGroups(b, shape, type, lanes, [&](Scalar group) {
    return toElements(b, start.skip(b, group).getBlock(b), type);
  });
  return {elements, ceilDiv(product(shape), lanes)};
}

/// XLA pairs the elements along the first dimension of even size, or else along
/// the first of the greatest size. Gives the number of elements before, in and
/// after that dimension.
static Shape findPairedDimension(ArrayRef<Dim> shape) {
  Shape best = {1, 1, product(shape)};
  for (auto [axis, size] : llvm::enumerate(shape)) {
    Scalar isBetter = (best[1] % 2 != 0) & ((size % 2 == 0) | (size > best[1]));
    Shape other = {product(shape.take_front(axis)), size,
                   product(shape.drop_front(axis + 1))};
    for (auto [kept, offered] : llvm::zip_equal(best, other))
      kept = select(isBetter, offered, kept);
  }
  return best;
}

RandomBits generateThreefryBits(Emitter &b, Scalar key, Scalar counter,
                                ArrayRef<Dim> shape, Type type) {
  auto block = [&](Scalar group) {
    return toElements(b, getThreefryBlock(b, key, counter + group), type);
  };
  if (isWide(b, type))
    return {generateInGroups(b, shape, type, 1, block), product(shape)};
  Shape sizes = findPairedDimension(shape);
  return {reshape(b, interleave(b, sizes, 1, type, 2, block), shape),
          ceilDiv(sizes[1], 2) * sizes[0] * sizes[2]};
}

} // namespace mlird::lowering
