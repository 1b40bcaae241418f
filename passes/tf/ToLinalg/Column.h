//===- Column.h - The tensors of a list -------------------------*- C++ -*-===//
//
// A column is a record of stacks (Builders/Stacks.h), each of which may have
// room to spare, and may be absent:
//
//   data      The items, padded to the greatest size along each axis. One that
//             was never set is zero. Absent until the first item comes.
//   isSet     Absent if all items are set.
//   sizes(a)  Each item's size along axis a. Absent if none is padded there.
//
// So the usual list, whose items have one static shape, is a single tensor.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_TOLINALG_COLUMN_H
#define MLIRD_PASSES_TF_TOLINALG_COLUMN_H

#include "passes/tf/ToLinalg/Variants.h"

namespace mlird::tf {

/// The first `length` items, of one element type and rank. The caller checks
/// each index. A hint has a size for each axis of an item, or -1 if it does not
/// know that. It gives the shape of an item that was never set.
class Column {
public:
  /// `handle` may be omitted, for a column with nothing set.
  Column(lowering::Emitter &b, const lowering::Tensor &handle,
         lowering::Dim length, mlir::Type element, int64_t rank);
  /// A column with the slices along the first dimension of `items`.
  Column(lowering::Emitter &b, const lowering::Tensor &items);
  /// The same with slices of as many rows as `lengths` say.
  static Column split(lowering::Emitter &b, const lowering::Tensor &x,
                      const lowering::Tensor &lengths);
  lowering::Tensor close() const { return record.close(b); }

  int64_t getRank() const { return rank; }
  /// The size that all items have along `axis`, or else -1.
  lowering::Dim getCommonSize(int64_t axis) const;

  /// An item as it was put, which may be absent.
  lowering::Tensor find(lowering::Dim index) const;
  /// An item, or zeros.
  lowering::Tensor get(lowering::Dim index,
                       llvm::ArrayRef<lowering::Dim> hint) const;
  /// All items, which must have one shape.
  lowering::Tensor stack(llvm::ArrayRef<lowering::Dim> hint) const;
  /// The items joined along their first axis, and how long each is. An unset
  /// one takes its length from `lengths`, if that has enough.
  lowering::Tensors concatenate(llvm::ArrayRef<lowering::Dim> hint,
                                const lowering::Tensor &lengths) const;

  /// `item` may be an optional, or omitted.
  void put(lowering::Dim index, const lowering::Tensor &item);
  void scatter(const lowering::Tensor &indices, const lowering::Tensor &items);
  /// Adds item by item. Both columns hold data.
  void add(const Column &other);

private:
  lowering::Tensor getField(int64_t key) const {
    return record.fields.lookup(key);
  }
  lowering::Tensor getData() const;
  lowering::Scalar hasData() const;
  lowering::Scalar isSet(lowering::Dim index) const;
  lowering::Tensor getFlags() const;
  lowering::Shape getShape(lowering::Dim index) const;
  lowering::Tensor listSizes(int64_t axis) const;
  lowering::Dim requireCommonSize(int64_t axis) const;
  lowering::Shape applyHint(llvm::ArrayRef<lowering::Dim> stored,
                            lowering::Scalar isStored,
                            llvm::ArrayRef<lowering::Dim> hint) const;
  lowering::Tensor read(lowering::Dim first, lowering::Dim count,
                        llvm::ArrayRef<lowering::Dim> shape,
                        lowering::Scalar isStored) const;
  void makeRoom(llvm::ArrayRef<lowering::Dim> shape);

  lowering::Emitter &b;
  lowering::Record record;
  lowering::Dim length;
  mlir::Type element;
  int64_t rank;
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_COLUMN_H
