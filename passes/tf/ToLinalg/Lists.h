//===- Lists.h - Tensor lists -----------------------------------*- C++ -*-===//
//
// A list is a record of its length, the hint at its items' shape that it was
// made with, and its items. Those are kept like one box (Variants.h) that has a
// column (Column.h) in the place of each tensor. That holds at any depth, so a
// list can hold optionals and other lists, as the gradients of nested loops
// need.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_TOLINALG_LISTS_H
#define MLIRD_PASSES_TF_TOLINALG_LISTS_H

#include "passes/tf/ToLinalg/Column.h"

namespace mlird::tf {

class List {
public:
  /// Has -1 for a size that is not known, and is nothing for an unknown rank.
  using Hint = std::optional<lowering::Shape>;

  /// Fails unless `handle` is a list.
  List(lowering::Emitter &b, const lowering::Tensor &handle);
  /// A list with no item set.
  List(lowering::Emitter &b, lowering::Dim length, const Hint &hint);
  lowering::Tensor close() const;

  lowering::Dim getLength() const { return length; }
  /// The new items are not set. The room doubles when it runs out.
  void resize(lowering::Dim count);
  void dropLast();

  /// What is known of the shape of the items.
  Hint getItemShape() const;
  /// The list's own hint for items of `rank`, completed by `given`.
  lowering::Shape getHint(int64_t rank, const Hint &given) const;

  /// The tensors of the list, whose rank is found if it is not given.
  Column getColumn(mlir::Type element, std::optional<int64_t> rank) const;
  void setColumn(mlir::Type element, const Column &column);

  /// The caller checks the index. An item is a tensor or a variant.
  void put(lowering::Dim index, const lowering::Tensor &item);
  void append(const lowering::Tensor &item);
  lowering::Tensor getVariant(lowering::Dim index) const;

  /// Adds item by item.
  void add(const List &other);

private:
  std::optional<int64_t> findRank() const;
  void setLength(lowering::Dim count, bool clearsData);

  lowering::Emitter &b;
  lowering::Record record, items;
  lowering::Dim length;
};

/// Adds two lists, or two optionals.
lowering::Tensor addVariants(lowering::Emitter &b, const lowering::Tensor &x,
                             const lowering::Tensor &y);

/// A variant like `x` whose tensors are zero.
lowering::Tensor zeroVariant(lowering::Emitter &b, const lowering::Tensor &x);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_LISTS_H
