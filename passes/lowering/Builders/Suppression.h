//===- Suppression.h - Non-maximum suppression of boxes ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_SUPPRESSION_H
#define MLIRD_PASSES_LOWERING_BUILDERS_SUPPRESSION_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// Each tensor has one element, and may be omitted.
struct Suppression {
  /// The most boxes to choose for each class, by default 0.
  Tensor quota;
  /// A box is dropped if its intersection over union with a chosen one is above
  /// this, by default 0.
  Tensor overlapLimit;
  /// A box is dropped unless its score is above this.
  Tensor scoreLimit;
  /// Whether a box is a center and two sizes, rather than two corners.
  bool isCentered = false;
};

/// `boxes` is [batch, box, 4] and `scores` is [batch, class, box]. Gives a row
/// of batch, class and box for each chosen box, as i64, and within a class the
/// best first.
Tensor suppressNonMaxima(Emitter &b, Tensor boxes, Tensor scores,
                         const Suppression &rule);

/// Chooses the best box of any class, scores the others of its class anew, and
/// repeats. The lower class wins a tie, and then the earlier box.
struct GreedyChoice {
  /// The most boxes to choose in all, and of one class.
  Dim quota, quotaPerClass;
  /// Whether a box with this score may be chosen.
  llvm::function_ref<Scalar(Scalar score)> isEligible;
  /// The next score of a box, given its intersection over union with the chosen
  /// one. Minus infinity drops it.
  llvm::function_ref<Scalar(Scalar score, Scalar overlap)> rescore;
};

/// The first `count` elements of each list are the choices, in order.
struct ChosenBoxes {
  /// Element `index` of `list`, or 0 from `count` on.
  Scalar get(Emitter &b, const Tensor &list, Dim index) const;

  Dim count;
  /// The first two are i64.
  Tensor classes, boxes, scores;
};

/// `boxes` is [box, 4], with two corners each, and `scores` is [class, box].
/// `boxes` may have a first dimension too, of 1 or for the class.
ChosenBoxes chooseBoxes(Emitter &b, Tensor boxes, Tensor scores,
                        const GreedyChoice &rule);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SUPPRESSION_H
