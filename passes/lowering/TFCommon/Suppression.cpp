//===- Suppression.cpp - The NonMaxSuppression ops ------------------------===//

#include "passes/lowering/TFCommon/Suppression.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Suppression.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operands.h"

using namespace mlir;

namespace mlird::lowering::tfcommon {

static Tensors suppress(Emitter &b, Node &node, Runtime runtime, int version) {
  bool isLite = runtime == Runtime::TFLite;
  Type f32 = b.getF32Type(), i32 = b.getI32Type();
  Tensor scores = node.input(1);
  b.require(scores.getElementType() == f32, "scores of {0} are not supported",
            scores.getElementType());
  Dim quota = getDimInput(b, node, 2);
  Scalar limit = version >= 2
                     ? toScalar(b, node.input(3))
                     : b.scalar(node.getFloat("iou_threshold", 0.5), f32);
  Scalar least = version >= 3 ? toScalar(b, node.input(4)) : lowest(b, f32);
  Scalar sigma = version >= 5 ? toScalar(b, node.input(5)) : b.scalar(0, f32);
  b.require(quota >= 0, "the number of boxes to choose must not be negative");
  b.require((limit >= 0) & (limit <= 1),
            "the overlap threshold must be from 0 to 1");
  b.require(sigma >= 0, "sigma must not be negative");
  Scalar isSoft = sigma > 0, decay = select(isSoft, -0.5 / sigma, 0);

  auto isEligible = [&](Scalar score) { return score > least; };
  auto rescore = [&](Scalar score, Scalar overlap) {
    if (!isSoft.is(false))
      score = score * exp(decay * overlap * overlap);
    return select(isLite ? overlap >= limit : (overlap > limit) & (!isSoft),
                  lowest(b, f32), score);
  };
  ChosenBoxes chosen =
      chooseBoxes(b, node.input(0), unsqueeze(b, scores, Dim(0)),
                  {quota, quota, isEligible, rescore});

  bool isPadded =
      isLite || (version >= 4 && node.getBool("pad_to_max_output_size", false));
  auto list = [&](const Tensor &values, Type type) {
    return generate(b, isPadded ? quota : chosen.count, values,
                    [&](ArrayRef<Dim> at) {
                      return convert(b, chosen.get(b, values, at[0]), type);
                    });
  };
  Tensors results = {list(chosen.boxes, i32)};
  if (version >= 5)
    results.push_back(list(chosen.scores, f32));
  if (version >= 4)
    results.push_back(fill(b, {}, convert(b, chosen.count, i32)));
  return results;
}

Lowering nonMaxSuppression(Runtime runtime, int version) {
  return [=](Emitter &b, Node &node) {
    return suppress(b, node, runtime, version);
  };
}

} // namespace mlird::lowering::tfcommon
