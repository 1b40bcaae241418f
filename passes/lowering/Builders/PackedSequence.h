//===- PackedSequence.h - A sequence in two buffers -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_PACKEDSEQUENCE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_PACKEDSEQUENCE_H

#include "passes/lowering/Builders/Bundle.h"

namespace mlird::lowering {

/// Any number of items of one rank, whose sizes may differ. The caller checks
/// each index. Both buffers have room to spare, so that a loop appends in
/// place.
class PackedSequence {
public:
  static constexpr size_t partCount = 4;

  /// An empty one, with room for `count` items of `elements` elements in all.
  PackedSequence(Emitter &b, mlir::RankedTensorType itemType, Dim count,
                 Dim elements);
  PackedSequence(Emitter &b, mlir::RankedTensorType itemType,
                 llvm::ArrayRef<Tensor> parts);
  PackedSequence(Emitter &b, const Bundle &bundle);

  Tensors getParts() const;
  Tensor close() const;

  /// Static in the sizes that all items are known to share.
  mlir::RankedTensorType getItemType() const { return itemType; }
  Dim getLength() const { return length; }
  /// An item as a slice of the buffer, which cannot grow in place while that is
  /// in use.
  Tensor view(Dim index) const;
  /// An item in a buffer of its own.
  Tensor copy(Dim index) const;

  /// Appends an item of the item type, for which there is room.
  void appendInPlace(const Tensor &item);
  void insert(Dim index, const Tensor &item);
  void erase(Dim index);

private:
  Dim readTable(Dim index, int64_t column) const;
  Shape getShape(Dim index) const;
  void write(Dim index, const Tensor &item);
  void moveRows(Dim first, Dim count, int64_t step);

  Emitter &b;
  mlir::RankedTensorType itemType;
  /// The elements of the items, in the order in which they were inserted.
  Tensor data;
  /// A row for each item: where it starts in `data`, and its sizes.
  Tensor table;
  /// How much of `table` and of `data` is taken.
  Dim length = 0, used = 0;
};

/// The type of `x`, with its source elements.
mlir::RankedTensorType getItemType(const Tensor &x);

/// The type that covers both. Fails if there is none, and gives `x`.
mlir::RankedTensorType joinItemTypes(Emitter &b, mlir::RankedTensorType x,
                                     mlir::RankedTensorType y);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_PACKEDSEQUENCE_H
