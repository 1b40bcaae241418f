//===- DetectionOperators.cpp - Choosing among detected boxes -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Suppression.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Suppression.h"
#include "passes/tflite/IR/CustomOptions.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

namespace {
/// The options of TFLite_Detection_PostProcess.
struct Detection {
  int64_t classes, quota, quotaPerClass, classesPerBox;
  /// Whether each class is suppressed alone. Otherwise each box competes with
  /// its best score, and then gets a row for each of its best classes.
  bool isRegular;
  float leastScore, overlapLimit;
  /// For y, x, the height and the width.
  std::array<float, 4> scales;
};
} // namespace

static Detection readOptions(Emitter &b, Node &node) {
  node.ignore("custom_code");
  auto numbers = readNumbers(
      getCustomBytes(node.get<Attribute>("custom_option")).value_or(""));
  if (!b.require(numbers.has_value(), "the options are not a FlexBuffers map"))
    return {};
  auto getFloat = [&](StringRef name) {
    auto entry = numbers->find(name);
    bool isNumber = entry != numbers->end() && !std::isnan(entry->second);
    b.require(isNumber, "the option '{0}' must be a number", name);
    return isNumber ? static_cast<float>(entry->second) : 1;
  };
  auto getCount = [&](StringRef name) -> int64_t {
    constexpr int greatest = 1 << 24;
    float count = getFloat(name);
    return b.require(count >= 1 && count <= greatest,
                     "the option '{0}' must be from 1 to {1}", name, greatest)
               ? static_cast<int64_t>(count)
               : 1;
  };
  numbers->try_emplace("detections_per_class", 100);
  numbers->try_emplace("use_regular_nms", 0);
  bool isRegular = getFloat("use_regular_nms") != 0;
  Detection options = {
      getCount("num_classes"),
      getCount("max_detections"),
      getCount(isRegular ? "detections_per_class" : "max_detections"),
      getCount("max_classes_per_detection"),
      isRegular,
      getFloat("nms_score_threshold"),
      getFloat("nms_iou_threshold"),
      {getFloat("y_scale"), getFloat("x_scale"), getFloat("h_scale"),
       getFloat("w_scale")}};
  b.require(options.overlapLimit > 0 && options.overlapLimit <= 1,
            "the option 'nms_iou_threshold' must be above 0 and at most 1");
  return options;
}

static Tensor getReals(Emitter &b, const Tensor &x) {
  if (isQuantized(x.getElementType()))
    return dequantize(b, x);
  b.require(x.getElementType().isF32(), "expected f32, but got {0}",
            x.getElementType());
  return x;
}

/// An anchor is a center and two sizes, and a code moves and stretches it.
/// Gives the corners, as [box, 4].
static Tensor decodeBoxes(Emitter &b, Tensor codes, Tensor anchors,
                          const Detection &options) {
  Dim count = codes.dim(1);
  codes = requireShape(b, codes, {1, count, codes.dim(2)});
  anchors = requireShape(b, anchors, {count, 4});
  if (!b.require(codes.dim(2) >= 4, "a box needs at least 4 numbers"))
    return b.placeholder();
  Type f32 = b.getF32Type(), f64 = b.getF64Type();
  auto decode = [&](int axis, bool isSize) {
    return generate(b, {count, 1}, {codes, anchors}, [&](ArrayRef<Dim> at) {
      int column = isSize ? axis + 2 : axis;
      Scalar code = convert(b, extract(b, codes, {0, at[0], column}), f64) /
                    options.scales[column];
      Scalar size = convert(b, extract(b, anchors, {at[0], axis + 2}), f64);
      Scalar center = convert(b, extract(b, anchors, {at[0], axis}), f64);
      return convert(b, isSize ? exp(code) * 0.5 * size : code * size + center,
                     f32);
    });
  };
  Tensors corners(4);
  for (int axis : {0, 1}) {
    Tensors centerAndHalf = {decode(axis, false), decode(axis, true)};
    corners[axis] = elementwise(b, centerAndHalf,
                                [](ArrayRef<Scalar> e) { return e[0] - e[1]; });
    corners[axis + 2] = elementwise(
        b, centerAndHalf, [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
  }
  return concatenate(b, corners, 1);
}

/// As [box, class], without the background, which may come first.
static Tensor getClassScores(Emitter &b, const Tensor &all, Dim boxes,
                             int64_t classes) {
  Dim columns = all.dim(2), background = columns - classes;
  Tensor scores = squeeze(b, requireShape(b, all, {1, boxes, columns}), Dim(0));
  if (!b.require((background == 0) | (background == 1),
                 "expected scores for {0} classes, and perhaps the background",
                 classes))
    return b.placeholder();
  return slice(b, scores, {{0, boxes}, {background, classes}});
}

static Tensors lowerPostProcess(Emitter &b, Node &node) {
  Detection options = readOptions(b, node);
  if (b.hasFailed())
    return {};
  Tensor boxes = decodeBoxes(b, getReals(b, node.input(0)),
                             getReals(b, node.input(2)), options);
  Tensor scores = getClassScores(b, getReals(b, node.input(1)), boxes.dim(0),
                                 options.classes);
  if (!b.require(boxes.dim(0) > 0, "expected at least one box"))
    return {};
  Type f32 = b.getF32Type();
  auto isEligible = [&](Scalar score) { return score >= options.leastScore; };
  auto rescore = [&](Scalar score, Scalar overlap) {
    return select(overlap > options.overlapLimit, lowest(b, f32), score);
  };
  Tensor byClass =
      options.isRegular
          ? transpose(b, scores, {1, 0})
          : unsqueeze(b,
                      reduce(b, Reduction::Max, scores,
                             Axes::of(b, 2, Dim(1), /*keepDims=*/false)),
                      Dim(0));
  ChosenBoxes chosen =
      chooseBoxes(b, boxes, byClass,
                  {options.quota, options.quotaPerClass, isEligible, rescore});

  auto getBox = [&](Dim choice) {
    return convert(b, chosen.get(b, chosen.boxes, choice), b.getIndexType());
  };
  // Each is [choice, row], with the rows that the choice fills.
  Tensors ranked;
  if (options.isRegular) {
    for (const Tensor &list : {chosen.scores, chosen.classes})
      ranked.push_back(
          generate(b, {options.quota, 1}, list, [&](ArrayRef<Dim> at) {
            return chosen.get(b, list, at[0]);
          }));
  } else {
    Tensor own = generate(b, {options.quota, options.classes},
                          {scores, chosen.boxes}, [&](ArrayRef<Dim> at) {
                            return extract(b, scores, {getBox(at[0]), at[1]});
                          });
    ranked = topK(b, Extreme::Max, own,
                  std::min(options.classesPerBox, options.classes), 1);
  }
  int64_t stride = options.isRegular ? 1 : options.classesPerBox;
  int64_t filled = std::min(stride, options.classes);
  int64_t rows = options.quota * options.classesPerBox;
  auto list = [&](ArrayRef<Dim> shape,
                  function_ref<Scalar(Dim choice, Dim row, Dim column)> get) {
    return generate(b, shape, {boxes, chosen.boxes, ranked[0], ranked[1]},
                    [&](ArrayRef<Dim> at) {
                      Dim choice = at[1] / stride, row = at[1] % stride;
                      Scalar value = get(min(choice, options.quota - 1),
                                         min(row, filled - 1), at.back());
                      return select((choice < chosen.count) & (row < filled),
                                    convert(b, value, f32), 0);
                    });
  };
  auto listRanked = [&](const Tensor &x) {
    return list({1, rows}, [&](Dim choice, Dim row, Dim) {
      return extract(b, x, {choice, row});
    });
  };
  return {list({1, rows, 4},
               [&](Dim choice, Dim, Dim column) {
                 return extract(b, boxes, {getBox(choice), column});
               }),
          listRanked(ranked[1]), listRanked(ranked[0]),
          fill(b, Dim(1), convert(b, chosen.count, f32))};
}

void addDetectionOperators(FrontEnd &frontEnd) {
  using tfcommon::nonMaxSuppression, tfcommon::Runtime;
  frontEnd.addOperators({
      {"tfl.custom(TFLite_Detection_PostProcess)", lowerPostProcess},
      {"tfl.non_max_suppression_v4", nonMaxSuppression(Runtime::TFLite, 4)},
      {"tfl.non_max_suppression_v5", nonMaxSuppression(Runtime::TFLite, 5)},
  });
}

} // namespace mlird::tflite
