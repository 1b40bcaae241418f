//===- MLFeatureOperators.cpp - Preparing features in ai.onnx.ml ----------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/MLOperands.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::onnx::ml;

namespace mlird::onnx {

/// The attribute `name`, which has one value for all features of `x` or one
/// for each, in the element type of `x`.
static Tensor getPerFeature(Emitter &b, Node &node, StringRef name,
                            const Tensor &x) {
  DenseElementsAttr values = getVector(b, node, name);
  if (!values)
    return b.fail("attribute '{0}' is missing", name);
  Tensor list = convert(b, constant(b, values), x.getElementType());
  if (values.size() == 1)
    return reshape(b, list, {});
  b.require(x.getRank() <= 2, "expected rank 1 or 2, but got rank {0}",
            x.getRank());
  requireShowing(b, x.dim(-1) == values.size(),
                 "the model needs {0} features, but the input has {1}",
                 {values.size(), x.dim(-1)});
  return list;
}

static Tensors lowerScaler(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  x = convert(b, x, getComputeType(b, x));
  return {elementwise(b,
                      {x, getPerFeature(b, node, "offset", x),
                       getPerFeature(b, node, "scale", x)},
                      [&](ArrayRef<Scalar> y) {
                        return convert(b, (y[0] - y[1]) * y[2], b.getF32Type());
                      })};
}

static Tensors lowerImputer(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  bool isFloat = isa<FloatType>(x.getElementType());
  double oldFloat = node.getFloat("replaced_value_float", 0);
  int64_t oldInteger = node.getInt("replaced_value_int64", 0);
  Tensor values = getPerFeature(
      b, node, isFloat ? "imputed_value_floats" : "imputed_value_int64s", x);
  return {elementwise(b, {x, values}, [&](ArrayRef<Scalar> y) {
    if (!isFloat)
      return select(convert(b, y[0], b.getI64Type()) == oldInteger, y[1], y[0]);
    return select(std::isnan(oldFloat) ? isNaN(y[0]) : y[0] == oldFloat, y[1],
                  y[0]);
  })};
}

static Tensors lowerBinarizer(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  double threshold = node.getFloat("threshold", 0);
  return {elementwise(b, x, [&](ArrayRef<Scalar> y) {
    return convert(b, convert(b, y[0], b.getF64Type()) > threshold,
                   x.getElementType());
  })};
}

static Tensors lowerNormalizer(Emitter &b, Node &node) {
  constexpr std::array norms = {Reduction::Max, Reduction::L1, Reduction::L2};
  Reduction norm = norms[node.getChoice("norm", {"MAX", "L1", "L2"}, "MAX")];
  Tensor input = node.input(0), x = toSamples(b, input, b.getF32Type());
  Tensor sizes = reduce(b, norm, x, Axes::of(b, 2, Dim(1), /*keepDims=*/true));
  Tensor scaled = elementwise(b, {x, sizes}, [](ArrayRef<Scalar> y) {
    return select(y[1] == 0, y[0], y[0] / y[1]);
  });
  return {reshape(b, scaled, input.getShape())};
}

static Tensors lowerArrayFeatureExtractor(Emitter &b, Node &node) {
  Tensor x = node.input(0), indices = node.input(1);
  indices = reshape(b, indices, product(indices.getShape()));
  Tensor picked =
      gather(b, x, Selection::slices(b, x, indices, -1), Bounds::Check);
  return {x.getRank() == 1 ? reshape(b, picked, {1, indices.dim(0)}) : picked};
}

/// Each input is cut or padded with zeros to its stated width.
static Tensors lowerFeatureVectorizer(Emitter &b, Node &node) {
  std::vector<int64_t> widths = getIntegers(b, node, "inputdimensions");
  Tensors inputs = {node.input(0)}, parts;
  inputs.append(node.inputs(1));
  if (!requireLength(b, "inputdimensions", widths.size(), inputs.size()))
    return {};
  Type f32 = b.getF32Type();
  for (auto [input, width] : llvm::zip_equal(inputs, widths)) {
    if (input.getRank() > 2)
      input = reshape(
          b, input,
          {input.dim(0), product(ArrayRef(input.getShape()).drop_front())});
    Tensor x = toSamples(b, input, f32);
    Tensor zeros = fill(b, {x.dim(0), width}, b.scalar(0, f32));
    if (b.hasFailed())
      return {};
    Tensor kept = slice(b, x, {{0, x.dim(0)}, {0, min(x.dim(1), width)}});
    parts.push_back(x.dim(1).is(width) ? x
                                       : insertSlice(b, zeros, kept, {0, 0}));
  }
  return {concatenate(b, parts, 1)};
}

/// The position in `keys` of each element of `x`, or the number of keys if it
/// is none of them. Of equal keys the first counts, and NaN equals NaN.
template <typename T>
static Tensor findKeys(Emitter &b, const Tensor &x, ArrayRef<T> keys) {
  int64_t count = std::ssize(keys), ofNaN = count;
  std::vector<int64_t> order;
  for (int64_t i = 0; i < count; ++i) {
    if (std::isnan(static_cast<double>(keys[i])))
      ofNaN = std::min(ofNaN, i);
    else
      order.push_back(i);
  }
  llvm::sort(order, [&](int64_t i, int64_t j) {
    return std::pair(keys[i], i) < std::pair(keys[j], j);
  });
  std::vector<T> sorted;
  sorted.reserve(order.size() + 1);
  for (int64_t i : order)
    sorted.push_back(keys[i]);
  // A search that passes all keys ends here.
  sorted.push_back(0);
  order.push_back(count);

  constexpr bool isFloat = std::is_floating_point_v<T>;
  Type type = isFloat ? Type(b.getF64Type()) : b.getI64Type();
  auto tableType = RankedTensorType::get(std::ssize(sorted), type);
  Tensor table =
      constant(b, DenseElementsAttr::get(tableType, ArrayRef(sorted)));
  Tensor places = constant(b, b.getI64TensorAttr(order));
  return elementwise(b, x, [&](ArrayRef<Scalar> y) {
    Scalar key = convert(b, y[0], type);
    Dim first = 0;
    for (int64_t size = std::ssize(sorted); size > 1; size -= size / 2) {
      Dim middle = first + size / 2;
      first = select(extract(b, table, middle - 1) < key, middle, first);
    }
    Scalar isFound = extract(b, table, first) == key;
    Scalar place = select(isFound, extract(b, places, first), count);
    return isFloat ? select(isNaN(key), ofNaN, place) : place;
  });
}

static Tensors lowerOneHotEncoder(Emitter &b, Node &node) {
  // Of equal categories the last counts, so search them backwards.
  std::vector<int64_t> categories = getIntegers(b, node, "cats_int64s");
  std::ranges::reverse(categories);
  int64_t count = std::ssize(categories);
  b.require(count > 0, "there are no integer categories");
  Tensor places =
      elementwise(b, findKeys(b, node.input(0), ArrayRef(categories)),
                  [&](ArrayRef<Scalar> y) { return count - 1 - y[0]; });
  if (!node.getBool("zeros", true))
    requireInRange(b, places, 0, count);
  Type f32 = b.getF32Type();
  return {oneHot(b, places, count, places.getRank(), b.scalar(1, f32),
                 b.scalar(0, f32))};
}

/// The name of the one attribute that gives the keys or the values.
static std::string findList(Emitter &b, Node &node, StringRef prefix) {
  SmallVector<std::string> names;
  for (StringRef suffix : {"_int64s", "_floats", "_tensor"})
    if (std::string name = (prefix + suffix).str(); getVector(b, node, name))
      names.push_back(name);
  return b.require(names.size() == 1,
                   "expected one list of {0} that are numbers", prefix)
             ? names.front()
             : "";
}

static Tensors lowerLabelEncoder(Emitter &b, Node &node) {
  std::string keyName = findList(b, node, "keys");
  std::string valueName = findList(b, node, "values");
  if (b.hasFailed())
    return {};
  DenseElementsAttr keys = getVector(b, node, keyName);
  Tensor x = node.input(0), values = constant(b, getVector(b, node, valueName));
  b.require(normalizeType(keys.getElementType()) == x.getElementType(),
            "the keys are {0}, but the input is {1}", keys.getElementType(),
            x.getElementType());
  b.require(values.dim(0).is(keys.size()),
            "there must be as many values as keys");

  Type type = values.getElementType();
  node.ignore("default_string");
  Scalar ofFloats = node.getFloat("default_float", -0.0);
  Scalar ofIntegers = node.getInt("default_int64", -1);
  Scalar otherwise = isa<FloatType>(type) ? ofFloats : ofIntegers;
  if (DenseElementsAttr given = getVector(b, node, "default_tensor"))
    otherwise = toScalar(b, constant(b, given));
  values =
      concatenate(b, {values, fromElements(b, Dim(1), type, otherwise)}, 0);

  Tensor places = isa<FloatType>(x.getElementType())
                      ? findKeys<double>(b, x, getFloats(b, node, keyName))
                      : findKeys<int64_t>(b, x, getIntegers(b, node, keyName));
  return {elementwise(b, places, [&](ArrayRef<Scalar> y) {
    return extract(b, values, convert(b, y[0], b.getIndexType()));
  })};
}

void addMLFeatureOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"ai.onnx.ml.ArrayFeatureExtractor", lowerArrayFeatureExtractor},
      {"ai.onnx.ml.Binarizer", lowerBinarizer},
      {"ai.onnx.ml.FeatureVectorizer", lowerFeatureVectorizer},
      {"ai.onnx.ml.Imputer", lowerImputer},
      {"ai.onnx.ml.LabelEncoder", lowerLabelEncoder},
      {"ai.onnx.ml.Normalizer", lowerNormalizer},
      {"ai.onnx.ml.OneHotEncoder", lowerOneHotEncoder},
      {"ai.onnx.ml.Scaler", lowerScaler},
  });
}

} // namespace mlird::onnx
