//===- MLLinearOperators.cpp - Linear models and support vector machines --===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Forest.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/MLOperands.h"
#include "passes/onnx/ToLinalg/MLScores.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::onnx::ml;

namespace mlird::onnx {

using Point = LoopNest::Point;

static Tensor getSamples(Emitter &b, Node &node) {
  return toSamples(b, node.input(0), b.getF32Type());
}

/// The attribute `name`, which lists `count` vectors as long as a row of `x`,
/// as the columns of a matrix.
static Tensor getColumns(Emitter &b, Node &node, StringRef name, int64_t count,
                         const Tensor &x) {
  std::vector<double> values = getFloats(b, node, name);
  int64_t size = std::ssize(values);
  if (count <= 0 || size == 0 || size % count != 0)
    return b.fail("attribute '{0}' has {1} elements, which are not {2} vectors",
                  name, size, count);
  int64_t length = size / count;
  requireShowing(b, x.dim(1) == length,
                 "the model needs {0} features, but the input has {1}",
                 {length, x.dim(1)});
  std::vector<double> transposed(size);
  for (int64_t i = 0; i < size; ++i)
    transposed[i % length * count + i / length] = values[i];
  return floatTable(b, {length, count}, transposed, b.getF32Type());
}

static Tensor applyCoefficients(Emitter &b, Node &node, int64_t count,
                                ArrayRef<double> offsets) {
  Tensor x = getSamples(b, node);
  Tensor weights = getColumns(b, node, "coefficients", count, x);
  return addOffsets(b, matmul(b, x, weights, b.getF32Type()), offsets);
}

static Tensors lowerLinearRegressor(Emitter &b, Node &node) {
  int64_t count = node.getInt("targets", 1);
  std::vector<double> intercepts = getFloats(b, node, "intercepts");
  if (!intercepts.empty())
    requireLength(b, "intercepts", intercepts.size(), count);
  Tensor scores = applyCoefficients(b, node, count, intercepts);
  return {transformScores(b, scores, getTransform(b, node))};
}

static Tensors lowerLinearClassifier(Emitter &b, Node &node) {
  node.ignore("multi_class");
  std::vector<int64_t> labels = getIntegers(b, node, "classlabels_ints");
  std::vector<double> intercepts = getFloats(b, node, "intercepts");
  Transform transform = getTransform(b, node);
  int64_t count =
      intercepts.empty() ? std::ssize(labels) : std::ssize(intercepts);
  Tensor scores = applyCoefficients(b, node, count, intercepts);
  if (count == 1 && labels.size() == 2)
    return {labelByLimit(b, scores, 0, labels[0], labels[1]),
            addOppositeScore(b, scores, 1, transform)};
  if (count != 1)
    requireLength(b, "classlabels_ints", labels.size(), count);
  return {count == 1 ? labelByLimit(b, scores, 0, 0, 1)
                     : labelGreatest(b, scores, labels),
          transformScores(b, scores, transform)};
}

/// The kernel of each sample with each of the `count` support vectors.
static Tensor applyKernel(Emitter &b, Node &node, int64_t count) {
  enum class Kernel { Linear, Polynomial, Radial, Sigmoid };
  auto kernel = static_cast<Kernel>(node.getChoice(
      "kernel_type", {"LINEAR", "POLY", "RBF", "SIGMOID"}, "LINEAR"));
  std::vector<double> parameters = getFloats(b, node, "kernel_params");
  if (!parameters.empty())
    requireLength(b, "kernel_params", parameters.size(), 3);
  parameters.resize(3);
  double gamma = parameters[0], offset = parameters[1], degree = parameters[2];
  Type f32 = b.getF32Type();
  Tensor x = getSamples(b, node);
  Tensor vectors = getColumns(b, node, "support_vectors", count, x);
  x = requireShape(b, x, {x.dim(0), vectors.dim(0)});
  if (b.hasFailed())
    return b.placeholder();

  if (kernel == Kernel::Radial) {
    // Expanding the square into products would cancel badly.
    LoopNest nest(b);
    AffineExpr i = nest.parallel(x.dim(0)), j = nest.parallel(Dim(count));
    AffineExpr k = nest.reduction(x.dim(1));
    nest.read(x, {i, k});
    nest.read(vectors, {k, j});
    Tensors squares = nest.reduce(b.scalar(0, f32), [](const Point &p) {
      Scalar distance = p.inputs[0] - p.inputs[1];
      return Scalars{p.accumulators[0] + distance * distance};
    });
    return elementwise(b, squares,
                       [&](ArrayRef<Scalar> y) { return exp(y[0] * -gamma); });
  }
  Tensor products = matmul(b, x, vectors, f32);
  if (kernel == Kernel::Linear)
    return products;
  return elementwise(b, products, [&](ArrayRef<Scalar> y) {
    Scalar base = y[0] * gamma + offset;
    if (kernel == Kernel::Sigmoid)
      return tanh(base);
    if (degree == 2 || degree == 3)
      return degree == 2 ? base * base : base * base * base;
    return power(base, b.scalar(degree, f32));
  });
}

/// Without support vectors, the coefficients are those of a linear model.
static Tensor applyLinearMachine(Emitter &b, Node &node, int64_t count) {
  for (StringRef name : {"kernel_type", "kernel_params", "support_vectors"})
    node.ignore(name);
  std::vector<double> rho = getFloats(b, node, "rho");
  if (!b.require(!rho.empty(), "attribute 'rho' is missing"))
    return b.placeholder();
  return applyCoefficients(b, node, count, rho.front());
}

static Tensors lowerSVMRegressor(Emitter &b, Node &node) {
  // onnxruntime does not apply it.
  node.ignore("post_transform");
  int64_t count = node.getInt("n_supports", 0);
  Tensor scores;
  if (count == 0) {
    scores = applyLinearMachine(b, node, 1);
  } else {
    std::vector<double> weights = getFloats(b, node, "coefficients");
    std::vector<double> rho = getFloats(b, node, "rho");
    requireLength(b, "coefficients", weights.size(), count);
    requireLength(b, "rho", rho.size(), 1);
    Tensor kernels = applyKernel(b, node, count);
    Tensor column = floatTable(b, {count, 1}, weights, b.getF32Type());
    scores = addOffsets(b, matmul(b, kernels, column, b.getF32Type()), rho);
  }
  if (!node.getBool("one_class", false))
    return {scores};
  return {elementwise(b, scores, [&](ArrayRef<Scalar> y) {
    return select(y[0] > 0, b.scalar(1, b.getF32Type()), -1);
  })};
}

/// The place of the classes i < j in the list (0, 1), (0, 2), ..., (1, 2), ...
template <typename T>
static T getPair(T i, T j, int64_t classes) {
  return i * (2 * classes - 3 - i) / 2 + j - 1;
}

/// For each pair of classes, a score that is positive if the first wins.
static Tensor scorePairs(Emitter &b, Node &node, ArrayRef<int64_t> sizes) {
  constexpr int64_t maxEntries = int64_t(1) << 28;
  std::vector<double> coefficients = getFloats(b, node, "coefficients");
  std::vector<double> rho = getFloats(b, node, "rho");
  int64_t classes = std::ssize(sizes), pairs = classes * (classes - 1) / 2;
  int64_t count = 0;
  for (int64_t size : sizes)
    if (b.require(size >= 0 && size <= maxEntries,
                  "a class cannot have {0} support vectors", size))
      count += size;
  if (!requireLength(b, "rho", rho.size(), pairs) ||
      !b.require(count <= maxEntries / pairs,
                 "the model needs a table of more than {0} entries",
                 maxEntries) ||
      !requireLength(b, "coefficients", coefficients.size(),
                     count * (classes - 1)))
    return b.placeholder();

  // A vector has a coefficient for each class but its own.
  std::vector<double> weights(count * pairs);
  for (int64_t own = 0, vector = 0; own < classes; ++own) {
    for (int64_t end = vector + sizes[own]; vector < end; ++vector) {
      for (int64_t row = 0; row < classes - 1; ++row) {
        int64_t pair = row < own ? getPair(row, own, classes)
                                 : getPair(own, row + 1, classes);
        weights[vector * pairs + pair] = coefficients[row * count + vector];
      }
    }
  }
  Tensor kernels = applyKernel(b, node, count);
  Tensor table = floatTable(b, {count, pairs}, weights, b.getF32Type());
  return addOffsets(b, matmul(b, kernels, table, b.getF32Type()), rho);
}

/// Element (row, i, j) is the chance that class i beats class j, given that of
/// the first of each pair. It is 0 where i is j.
static Tensor spreadPairs(Emitter &b, const Tensor &chances, int64_t classes) {
  Shape shape = {chances.dim(0), classes, classes};
  return generate(b, shape, chances, [&](ArrayRef<Dim> at) {
    Dim i = at[1], j = at[2];
    Dim pair = select(i == j, 0, getPair(min(i, j), max(i, j), classes));
    Scalar chance = extract(b, chances, {at[0], pair});
    return select(i == j, 0, select(i < j, chance, 1 - chance));
  });
}

static Tensor sumLastAxis(Emitter &b, const Tensor &x) {
  return reduce(b, Reduction::Sum, x,
                Axes::of(b, x.getRank(), Dim(-1), /*keepDims=*/false));
}

namespace {

/// The second method of Wu, Lin and Weng, "Probability Estimates for
/// Multi-class Classification by Pairwise Coupling": it minimizes p'Qp by
/// coordinate descent. The result depends on where that stops, so the rule for
/// it is libsvm's.
struct Coupling {
  Coupling(Emitter &b, const Tensor &wins);
  Tensor solve();
  Tensors measure(const Tensor &p);
  Tensors improve(Dim i, ArrayRef<Tensor> state, const Tensor &isOpen);

  Emitter &b;
  Dim rows, classes;
  Tensor q;
};

} // namespace

Coupling::Coupling(Emitter &b, const Tensor &wins)
    : b(b), rows(wins.dim(0)), classes(wins.dim(1)) {
  Tensor diagonal = reduce(b, Reduction::SumSquare, wins,
                           Axes::of(b, 3, Dim(1), /*keepDims=*/false));
  q = generate(b, wins.getShape(), wins, [&](ArrayRef<Dim> at) {
    Scalar won = extract(b, wins, at);
    Scalar lost = extract(b, wins, {at[0], at[2], at[1]});
    return select(at[1] == at[2], extract(b, diagonal, at.take_front(2)),
                  -(won * lost));
  });
}

/// Gives p, Qp, p'Qp, and for each row whether it has yet to converge.
Tensors Coupling::measure(const Tensor &p) {
  Type f32 = b.getF32Type();
  Tensor qp = contract(b, {q, p}, {{0, 1, 2}, {0, 2}}, {0, 1}, f32);
  Tensor pqp = contract(b, {p, qp}, {{0, 1}, {0, 1}}, {0}, f32);
  Scalar tolerance = b.scalar(0.005, f32) / classes;
  LoopNest nest(b);
  AffineExpr row = nest.parallel(rows), i = nest.reduction(classes);
  nest.read(qp, {row, i});
  nest.read(pqp, row);
  Tensors isOpen =
      nest.reduce(b.scalar(0, b.getI32Type()), [&](const Point &point) {
        Scalar isFar = abs(point.inputs[0] - point.inputs[1]) >= tolerance;
        return Scalars{select(isFar, 1, point.accumulators[0])};
      });
  return {p, qp, pqp, isOpen.front()};
}

/// Moves p, Qp and p'Qp along coordinate `i`, in the rows that are open.
Tensors Coupling::improve(Dim i, ArrayRef<Tensor> state, const Tensor &isOpen) {
  const Tensor &p = state[0], &qp = state[1], &pqp = state[2];
  Tensor steps = generate(b, rows, state, [&](ArrayRef<Dim> row) {
    Scalar gap = extract(b, pqp, row) - extract(b, qp, {row[0], i});
    Scalar step = gap / extract(b, q, {row[0], i, i});
    return select(extract(b, isOpen, row) != 0, step, 0);
  });
  auto nextP = [&](ArrayRef<Dim> at) {
    Scalar step = extract(b, steps, at[0]);
    return (extract(b, p, at) + select(at[1] == i, step, 0)) / (1 + step);
  };
  auto nextQp = [&](ArrayRef<Dim> at) {
    Scalar step = extract(b, steps, at[0]);
    Scalar change = step * extract(b, q, {at[0], i, at[1]});
    return (extract(b, qp, at) + change) / (1 + step);
  };
  auto nextPqp = [&](ArrayRef<Dim> row) {
    Scalar step = extract(b, steps, row);
    Scalar slope = step * extract(b, q, {row[0], i, i});
    slope = slope + 2 * extract(b, qp, {row[0], i});
    return (extract(b, pqp, row) + step * slope) / (1 + step) / (1 + step);
  };
  return {generate(b, {rows, classes}, steps, nextP),
          generate(b, {rows, classes}, steps, nextQp),
          generate(b, rows, steps, nextPqp)};
}

Tensor Coupling::solve() {
  constexpr int64_t maxSweeps = 100;
  Tensors initial =
      measure(fill(b, {rows, classes}, b.scalar(1, b.getF32Type()) / classes));
  initial.push_back(fill(b, {}, b.scalar(0, b.getI32Type())));
  auto goesOn = [&](ArrayRef<Tensor> state) {
    Scalar anyIsOpen = toScalar(b, sumLastAxis(b, state[3])) != 0;
    return anyIsOpen & (toScalar(b, state[4]) < maxSweeps);
  };
  auto sweep = [&](ArrayRef<Tensor> state) {
    Tensors moved = iterate(b, classes, state.take_front(3), q,
                            [&](ArrayRef<Dim> i, ArrayRef<Tensor> inner) {
                              return improve(i[0], inner, state[3]);
                            });
    Tensors next = measure(moved.front());
    next.push_back(fill(b, {}, toScalar(b, state[4]) + 1));
    return next;
  };
  return loop(b, initial, goesOn, sweep).front();
}

static Tensors classifyLinearly(Emitter &b, Node &node,
                                ArrayRef<int64_t> labels, Transform transform) {
  b.require(labels.size() > 2,
            "two classes without support vectors are not supported");
  node.ignore("prob_a");
  node.ignore("prob_b");
  Tensor scores = applyLinearMachine(b, node, std::ssize(labels));
  return {labelGreatest(b, scores, labels),
          transformScores(b, scores, transform)};
}

static Tensors lowerSVMClassifier(Emitter &b, Node &node) {
  std::vector<int64_t> labels = getIntegers(b, node, "classlabels_ints");
  std::vector<int64_t> sizes = getIntegers(b, node, "vectors_per_class");
  Transform transform = getTransform(b, node);
  int64_t classes = std::ssize(labels);
  if (!b.require(classes >= 2, "expected two or more integer class labels"))
    return {};
  if (llvm::all_of(sizes, [](int64_t size) { return size == 0; }))
    return classifyLinearly(b, node, labels, transform);
  if (!requireLength(b, "vectors_per_class", sizes.size(), classes))
    return {};

  Type f32 = b.getF32Type();
  Tensor scores = scorePairs(b, node, sizes);
  if (b.hasFailed())
    return {};
  Tensor firstWins = elementwise(
      b, scores, [&](ArrayRef<Scalar> y) { return convert(b, y[0] > 0, f32); });
  Tensor label = labelGreatest(
      b, sumLastAxis(b, spreadPairs(b, firstWins, classes)), labels);

  std::vector<double> slopes = getFloats(b, node, "prob_a");
  std::vector<double> offsets = getFloats(b, node, "prob_b");
  requireLength(b, "prob_b", offsets.size(), slopes.size());
  if (slopes.empty() && classes == 2)
    return {label, addOppositeScore(b, scores, transform != Transform::None,
                                    transform)};
  if (slopes.empty())
    return {label, transformScores(b, scores, transform)};

  int64_t pairs = classes * (classes - 1) / 2;
  requireLength(b, "prob_a", slopes.size(), pairs);
  Tensor chances = elementwise(b,
                               {scores, floatTable(b, pairs, slopes, f32),
                                floatTable(b, pairs, offsets, f32)},
                               [](ArrayRef<Scalar> y) {
                                 return clamp(1 - sigmoid(y[0] * y[1] + y[2]),
                                              1e-7, 1 - 1e-7);
                               });
  if (b.hasFailed())
    return {};
  Tensor probabilities = Coupling(b, spreadPairs(b, chances, classes)).solve();
  return {label, transformScores(b, probabilities, transform)};
}

void addMLLinearOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"ai.onnx.ml.LinearClassifier", lowerLinearClassifier},
      {"ai.onnx.ml.LinearRegressor", lowerLinearRegressor},
      {"ai.onnx.ml.SVMClassifier", lowerSVMClassifier},
      {"ai.onnx.ml.SVMRegressor", lowerSVMRegressor},
  });
}

} // namespace mlird::onnx
