//===- CutSequence.h - The parts of one tensor, as a sequence ---*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_CUTSEQUENCE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_CUTSEQUENCE_H

#include "passes/lowering/Builders/Bundle.h"

namespace mlird::lowering {

/// A tensor and the places at which it is cut. An item is sliced out when it is
/// read.
class CutSequence {
public:
  /// An item for each position along `axis`, without that dimension.
  static Tensor unstack(Emitter &b, const Tensor &x, int64_t axis);
  /// Parts of `size` positions. The last one may be shorter.
  static Tensor cutEvery(Emitter &b, const Tensor &x, int64_t axis, Dim size);
  /// Parts of the sizes in the vector `sizes`, which must cover the axis.
  static Tensor cutInto(Emitter &b, const Tensor &x, int64_t axis,
                        const Tensor &sizes);

  CutSequence(Emitter &b, const Bundle &bundle);

  Dim getLength() const;
  Dim countElements() const { return product(whole.getShape()); }
  mlir::RankedTensorType getItemType() const;
  /// The caller checks `index`.
  Tensor get(Dim index) const;

private:
  enum class Cuts { Unstacked, Equal, EqualButLast, Uneven };

  static Tensor close(Emitter &b, const Tensor &x, int64_t axis, Cuts cuts,
                      const Tensor &places);

  Emitter &b;
  Tensor whole;
  /// For uneven cuts, the start of each part and the end of the last. Otherwise
  /// the size of a part.
  Tensor places;
  int64_t axis;
  Cuts cuts;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_CUTSEQUENCE_H
