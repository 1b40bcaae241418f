//===- Normalization.cpp - Softmax and normalisation ----------------------===//

#include "passes/lowering/Builders/Normalization.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Pooling.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Tensor computeAs(Emitter &b, Type resultType, ArrayRef<Tensor> operands,
                 function_ref<Scalar(ArrayRef<Scalar>)> body) {
  return elementwise(b, operands, [&](ArrayRef<Scalar> elements) {
    Scalars wide;
    for (const Scalar &element : elements)
      wide.push_back(convert(b, element, widenType(resultType)));
    return convert(b, body(wide), resultType);
  });
}

Tensor alignWithAxis(Emitter &b, const Tensor &vector, const Tensor &x,
                     int64_t axis) {
  Shape shape = {x.dim(axis)};
  Tensor checked = requireShape(b, vector, shape);
  if (b.hasFailed())
    return b.placeholder();
  shape.resize(x.getRank() - normalizeAxis(b, axis, x.getRank()), 1);
  return reshape(b, checked, shape);
}

Shape getAxesFrom(int64_t first, int64_t rank) {
  Shape axes;
  for (int64_t axis = first; axis < rank; ++axis)
    axes.push_back(axis);
  return axes;
}

static Type getWideType(const Tensor &x) {
  return widenType(x.getElementType());
}

/// `computeAs` for a result that must have the shape of the first operand.
static Tensor mapOver(Emitter &b, Type resultType, ArrayRef<Tensor> operands,
                      function_ref<Scalar(ArrayRef<Scalar>)> body) {
  return requireShape(b, computeAs(b, resultType, operands, body),
                      operands.front().getShape());
}

static Tensor reduceKeeping(Emitter &b, Reduction kind, const Tensor &x,
                            ArrayRef<Dim> axes) {
  return reduce(b, kind, x, Axes::of(b, x.getRank(), axes, /*keepDims=*/true));
}

Tensor sumTerms(Emitter &b, ArrayRef<Tensor> operands, ArrayRef<Dim> axes,
                function_ref<Scalar(ArrayRef<Scalar>)> term) {
  Tensor terms = mapOver(b, getWideType(operands.front()), operands, term);
  return reduceKeeping(b, Reduction::Sum, terms, axes);
}

Tensor averageTerms(Emitter &b, ArrayRef<Tensor> operands, ArrayRef<Dim> axes,
                    function_ref<Scalar(ArrayRef<Scalar>)> term) {
  Tensor terms = mapOver(b, getWideType(operands.front()), operands, term);
  return reduceKeeping(b, Reduction::Mean, terms, axes);
}

Tensor softmax(Emitter &b, const Tensor &x, ArrayRef<Dim> axes) {
  Tensor peak = reduceKeeping(b, Reduction::Max, x, axes);
  Tensor terms = mapOver(b, getWideType(x), {x, peak},
                         [](ArrayRef<Scalar> e) { return exp(e[0] - e[1]); });
  return mapOver(b, x.getElementType(),
                 {terms, reduceKeeping(b, Reduction::Sum, terms, axes)},
                 [](ArrayRef<Scalar> e) { return e[0] / e[1]; });
}

Tensor logSoftmax(Emitter &b, const Tensor &x, ArrayRef<Dim> axes) {
  Tensor peak = reduceKeeping(b, Reduction::Max, x, axes);
  Tensor sum = sumTerms(b, {x, peak}, axes,
                        [](ArrayRef<Scalar> e) { return exp(e[0] - e[1]); });
  Tensor logSum =
      elementwise(b, sum, [](ArrayRef<Scalar> e) { return log(e[0]); });
  return mapOver(b, x.getElementType(), {x, peak, logSum},
                 [](ArrayRef<Scalar> e) { return e[0] - e[1] - e[2]; });
}

Moments getMoments(Emitter &b, const Tensor &x, ArrayRef<Dim> axes) {
  Tensor mean =
      reduceKeeping(b, Reduction::Mean, convert(b, x, getWideType(x)), axes);
  return {mean, averageTerms(b, {x, mean}, axes, [](ArrayRef<Scalar> e) {
            Scalar deviation = e[0] - e[1];
            return deviation * deviation;
          })};
}

Tensor normalize(Emitter &b, const Tensor &x, const Moments &moments,
                 double epsilon, const Tensor &scale, const Tensor &offset) {
  Tensors operands = {
      x, computeAs(b, getWideType(x), moments.variance,
                   [&](ArrayRef<Scalar> e) { return sqrt(e[0] + epsilon); })};
  for (const Tensor &optional : {moments.mean, scale, offset})
    if (optional)
      operands.push_back(optional);
  return mapOver(b, x.getElementType(), operands, [&](ArrayRef<Scalar> e) {
    const Scalar *next = e.begin() + 2;
    Scalar y = (moments.mean ? e[0] - *next++ : e[0]) / e[1];
    if (scale)
      y = y * *next++;
    return offset ? y + *next : y;
  });
}

BatchNormGradients batchNormGradients(Emitter &b, const Tensor &x,
                                      const Moments &moments,
                                      const Tensor &scale,
                                      const BatchNormRule &rule,
                                      const Tensor &gradient) {
  Type type = x.getElementType(), wide = widenType(type);
  Tensor standard = normalize(b, convert(b, x, wide), moments, rule.epsilon,
                              /*scale=*/{}, /*offset=*/{});
  Tensor ofScale = sumTerms(b, {gradient, standard}, rule.axes,
                            [](ArrayRef<Scalar> e) { return e[0] * e[1]; });
  Tensor ofOffset =
      reduceKeeping(b, Reduction::Sum, convert(b, gradient, wide), rule.axes);

  Tensors operands = {gradient, standard, ofScale, ofOffset};
  // Takes off the share that reaches the input through the moments.
  auto center = [&](ArrayRef<Scalar> e) {
    return rule.isTraining
               ? e[0] - (e[1] * e[2] + e[3]) / convert(b, rule.count, wide)
               : e[0];
  };
  if (rule.scalesFirst) {
    operands.append({scale, moments.variance});
    Tensor ofInput = computeAs(b, type, operands, [&](ArrayRef<Scalar> e) {
      return center(e) * e[4] / sqrt(e[5] + rule.epsilon);
    });
    return {ofInput, ofScale, ofOffset};
  }
  Tensor centered = rule.isTraining ? computeAs(b, wide, operands, center)
                                    : convert(b, gradient, wide);
  Tensor ofInput = normalize(b, centered, {.variance = moments.variance},
                             rule.epsilon, scale, /*offset=*/{});
  return {convert(b, ofInput, type), ofScale, ofOffset};
}

/// Sums from `before` positions earlier along `axis` to `after` later.
static Tensor sumNeighbours(Emitter &b, const Tensor &x, int64_t axis,
                            Dim before, Dim after) {
  Dim extent = x.dim(axis);
  if (!b.require((before >= 0) & (after >= 0), "the window is empty"))
    return b.placeholder();
  if (extent.getConstant()) {
    before = min(before, extent);
    after = min(after, extent);
  }
  Window window(x.getRank());
  window[normalizeAxis(b, axis, x.getRank())] = {
      .size = before + after + 1, .before = before, .after = after};
  return assumeShape(b, sumPool(b, x, window, x.getElementType()),
                     x.getShape());
}

static Tensor sumSquares(Emitter &b, const Tensor &x,
                         const LocalResponse &rule) {
  Tensor squares = computeAs(b, getWideType(x), x,
                             [](ArrayRef<Scalar> e) { return e[0] * e[0]; });
  return sumNeighbours(b, squares, rule.axis, rule.before, rule.after);
}

/// (bias + alpha * squares)^-exponent.
static Scalar damping(const LocalResponse &rule, Scalar squares,
                      double exponent) {
  return power(squares * rule.alpha + rule.bias, -exponent);
}

Tensor normalizeLocally(Emitter &b, const Tensor &x,
                        const LocalResponse &rule) {
  return computeAs(b, x.getElementType(), {x, sumSquares(b, x, rule)},
                   [&](ArrayRef<Scalar> e) {
                     return e[0] * damping(rule, e[1], rule.beta);
                   });
}

Tensor localResponseGradient(Emitter &b, const Tensor &x,
                             const LocalResponse &rule,
                             const Tensor &gradient) {
  Tensors operands = {x, requireShape(b, gradient, x.getShape()),
                      sumSquares(b, x, rule)};
  Tensor shares =
      computeAs(b, getWideType(x), operands, [&](ArrayRef<Scalar> e) {
        return e[0] * e[1] * damping(rule, e[2], rule.beta + 1);
      });
  operands.push_back(
      sumNeighbours(b, shares, rule.axis, rule.after, rule.before));
  return computeAs(b, x.getElementType(), operands, [&](ArrayRef<Scalar> e) {
    return e[1] * damping(rule, e[2], rule.beta) -
           e[0] * e[3] * (2 * rule.alpha * rule.beta);
  });
}

} // namespace mlird::lowering
