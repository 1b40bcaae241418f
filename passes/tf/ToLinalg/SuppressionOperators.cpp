//===- SuppressionOperators.cpp - Non-maximum suppression -----------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Builders/Suppression.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Suppression.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// Gives the boxes, scores and classes that are chosen in each image, padded
/// with zeros, and how many they are.
static Tensors lowerCombined(Emitter &b, Node &node) {
  Tensor scores = node.input(1), boxes = node.input(0);
  Dim images = scores.dim(0), classes = scores.dim(2), groups = boxes.dim(2);
  boxes = requireShape(b, boxes, {images, scores.dim(1), groups, 4});
  Dim perClass = getDimInput(b, node, 2), quota = getDimInput(b, node, 3);
  Scalar limit = toScalar(b, node.input(4)), least = toScalar(b, node.input(5));
  b.require((perClass > 0) & (quota > 0),
            "the numbers of boxes to choose must be positive");
  b.require((limit >= 0) & (limit <= 1),
            "the overlap threshold must be from 0 to 1");
  if (node.getBool("pad_per_class", false))
    quota = min(quota, perClass * classes);
  bool clips = node.getBool("clip_boxes", true);
  scores = transpose(b, scores, {0, 2, 1});
  boxes = transpose(b, boxes, {0, 2, 1, 3});
  Type type = scores.getElementType(), i32 = b.getI32Type();
  auto isEligible = [&](Scalar score) { return score > least; };
  auto rescore = [&](Scalar score, Scalar overlap) {
    return select(overlap > limit, lowest(b, type), score);
  };

  auto visit = [&](ArrayRef<Dim> image, ArrayRef<Tensor> state) -> Tensors {
    Tensor own = selectAlongAxis(b, boxes, 0, image[0]);
    ChosenBoxes chosen =
        chooseBoxes(b, own, selectAlongAxis(b, scores, 0, image[0]),
                    {quota, perClass, isEligible, rescore});
    auto getIndex = [&](const Tensor &list, Dim at) {
      return convert(b, chosen.get(b, list, at), b.getIndexType());
    };
    auto list = [&](const Tensor &values) {
      return generate(b, chosen.count, values, [&](ArrayRef<Dim> at) {
        return convert(b, chosen.get(b, values, at[0]), type);
      });
    };
    Tensor corners = generate(
        b, {chosen.count, 4}, {own, chosen.boxes}, [&](ArrayRef<Dim> at) {
          Dim group = select(groups == 1, 0, getIndex(chosen.classes, at[0]));
          Scalar x =
              extract(b, own, {group, getIndex(chosen.boxes, at[0]), at[1]});
          return clips ? clamp(x, 0, 1) : x;
        });
    return {putItem(b, state[0], image[0], corners),
            putItem(b, state[1], image[0], list(chosen.scores)),
            putItem(b, state[2], image[0], list(chosen.classes)),
            insert(b, state[3], image, convert(b, chosen.count, i32))};
  };
  Scalar zero = b.scalar(0, type);
  return iterate(
      b, images,
      {fill(b, {images, quota, 4}, zero), fill(b, {images, quota}, zero),
       fill(b, {images, quota}, zero), fill(b, images, b.scalar(0, i32))},
      {boxes, scores}, visit);
}

void addSuppressionOperators(FrontEnd &frontEnd) {
  auto version = [](int number) {
    return tfcommon::nonMaxSuppression(tfcommon::Runtime::TensorFlow, number);
  };
  frontEnd.addOperators({
      {"tf.CombinedNonMaxSuppression", lowerCombined},
      {"tf.NonMaxSuppression", version(1)},
      {"tf.NonMaxSuppressionV2", version(2)},
      {"tf.NonMaxSuppressionV3", version(3)},
      {"tf.NonMaxSuppressionV4", version(4)},
      {"tf.NonMaxSuppressionV5", version(5)},
  });
}

} // namespace mlird::tf
