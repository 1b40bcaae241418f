//===- Sequence.h - Lists of tensors whose shapes may differ ----*- C++ -*-===//
//
// A sequence is a bundle, in the cheapest of three forms that can hold it:
//
//   Listed  The items themselves. Nothing is left of it at run time.
//   Cut     The parts of one tensor (CutSequence.h).
//   Packed  Copies in a buffer (PackedSequence.h), once a length or the place
//           of a change is known only at run time.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_SEQUENCE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_SEQUENCE_H

#include "passes/lowering/Builders/PackedSequence.h"

namespace mlird::lowering {

bool isSequence(const Tensor &x);

/// Each member checks its index.
class Sequence {
public:
  static Tensor fromItems(Emitter &b, llvm::ArrayRef<Tensor> items);

  /// Fails unless `handle` is a sequence, and is then empty.
  Sequence(Emitter &b, const Tensor &handle);

  Dim getLength() const { return length; }
  Tensor get(Dim index) const;
  /// A sequence with `item` before `index`, which may be the length.
  Tensor insert(Dim index, const Tensor &item) const;
  Tensor erase(Dim index) const;

  /// Concatenates the items along `axis`, which with `isNewAxis` they get
  /// first.
  Tensor join(int64_t axis, bool isNewAxis) const;

  /// The items, if they are listed or few.
  std::optional<Tensors> getItems() const;

  /// A type for each of `getItems`, or else one that covers all items.
  llvm::SmallVector<mlir::RankedTensorType> getItemTypes() const;

  /// `itemType` must cover the items.
  PackedSequence pack(mlir::RankedTensorType itemType) const;

private:
  Tensor getUnchecked(Dim index) const;
  mlir::RankedTensorType getCommonType() const;
  Tensor joinInLoop(int64_t axis, bool isNewAxis) const;

  Emitter &b;
  Bundle bundle = {Bundle::Kind::Listed, {}};
  Dim length = 0;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SEQUENCE_H
