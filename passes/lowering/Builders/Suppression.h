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

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SUPPRESSION_H
