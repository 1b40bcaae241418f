//===- RandomValues.cpp - The numbers in a made-up input ------------------===//

#include "client/mlird/values/RandomValues.h"

#include <algorithm>
#include <cmath>

using namespace mlird;
using namespace mlird::client;

static int64_t drawBetween(int64_t least, int64_t most, Engine &engine) {
  return least + int64_t(engine() % uint64_t(most - least + 1));
}

static double drawFraction(Engine &engine) {
  return std::ldexp(double(engine() >> 11), -53);
}

static double drawSign(Engine &engine) { return engine() % 2 ? 1 : -1; }

static double drawSparse(double share, Engine &engine) {
  return drawFraction(engine) < std::min(share, 0.5) ? drawSign(engine) : 0;
}

static double drawOfMagnitude(const ValueStyle &style, const ElementType &type,
                              Engine &engine) {
  // No type's largest exponent is much below the opposite of its least.
  int range = -std::ilogb(getLeastNormal(type));
  auto [exponent, sign] = style.magnitude;
  double fraction = drawFraction(engine);
  return (sign ? sign : drawSign(engine)) *
         (style.floats == Floats::PastExp
              ? (range + 2.1 + 0.8 * fraction) * std::log(2.0)
              : std::ldexp(1 + fraction,
                           std::clamp(exponent, -range, range - 1)));
}

static double drawFloat(const ValueStyle &style, const Tensor &tensor,
                        Engine &engine) {
  switch (style.floats) {
  case Floats::Whole:
    return drawBetween(-4, 4, engine);
  case Floats::PositiveWhole:
    return drawBetween(1, 5, engine);
  case Floats::Quarters:
    return drawBetween(-16, 16, engine) / 4.0;
  case Floats::Fractions:
    return 4 * drawFraction(engine) - 2;
  case Floats::PositiveFractions:
    return 0.05 + 0.9 * drawFraction(engine);
  case Floats::Spread: {
    double magnitude = 1 + drawFraction(engine);
    bool isLarge = engine() % 2;
    magnitude = std::ldexp(magnitude, isLarge ? drawBetween(2, 4, engine)
                                              : drawBetween(-8, 1, engine));
    return engine() % 2 ? magnitude : -magnitude;
  }
  case Floats::Sparse:
    return drawSparse(tensor.shape.empty()
                          ? 1
                          : 2 / std::sqrt(std::ranges::max(tensor.shape)),
                      engine);
  case Floats::Rare:
    return drawSparse(8.0 / tensor.countNumbers(), engine);
  case Floats::Scaled:
  case Floats::PastExp:
    return drawOfMagnitude(style, *tensor.type, engine);
  case Floats::NonFinite:
    break;
  }
  constexpr double special[] = {NAN, INFINITY, -INFINITY, -0.0};
  size_t choice = engine() % (3 * std::size(special));
  return choice < std::size(special)
             ? special[choice]
             : drawFloat({Floats::Whole}, tensor, engine);
}

static uint64_t drawExtreme(unsigned width, Engine &engine) {
  uint64_t offset = drawBetween(-1, 1, engine), choice = engine() % 4;
  if (choice == 0)
    return offset;
  return (uint64_t(1) << (choice == 1 ? engine() % width : width - 1)) + offset;
}

static uint64_t drawInteger(const ValueStyle &style, const ElementType &type,
                            Engine &engine) {
  switch (style.integers) {
  case Integers::Zeros:
    return 0;
  case Integers::Ones:
    return 1;
  case Integers::Bits:
    return engine() % 2;
  case Integers::Indices:
    return engine() % style.indexBound;
  case Integers::Counts:
    return drawBetween(1, 13, engine);
  case Integers::Signed:
    return drawBetween(type.kind == ElementType::Signed ? -9 : 0, 9, engine);
  case Integers::Hundreds:
    return drawBetween(0, 300, engine);
  case Integers::Extremes:
    return drawExtreme(8 * type.size, engine);
  case Integers::Any:
    break;
  }
  return engine();
}

void client::fillRandomly(Tensor &tensor, const ValueStyle &style,
                          Engine &engine) {
  const ElementType &type = *tensor.type;
  for (size_t i = 0, count = tensor.countNumbers(); i < count; ++i) {
    if (type.hasFloats())
      tensor.setFloat(i, drawFloat(style, tensor, engine));
    else if (type.kind != ElementType::Bool)
      tensor.setBits(i, drawInteger(style, type, engine));
    else if (style.integers == Integers::Zeros ||
             style.integers == Integers::Ones)
      tensor.setBits(i, style.integers == Integers::Ones);
    else
      tensor.setBits(i, engine() % 2);
  }
}
