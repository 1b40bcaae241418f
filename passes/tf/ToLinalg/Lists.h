//===- Lists.h - Tensor lists as tensors ------------------------*- C++ -*-===//
//
// A list of n items of shape S is a tensor of shape [1, n, S...], in which an
// item that was never set is zero. TensorFlow often learns S only from the
// first item. Until then the list is blank:
//
//   [0, n, S...]  with 0 for each size that is not known, or
//   [n]           if the rank is not known either.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_TOLINALG_LISTS_H
#define MLIRD_PASSES_TF_TOLINALG_LISTS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::tf {

/// Whether `type` is a tensor of variants. All variants that lower are lists.
bool isList(mlir::Type type);
/// Whether any of `types` is.
bool isList(mlir::TypeRange types);

/// A list of `length` zeros. A size in `itemShape` may be -1, for unknown.
lowering::Tensor makeList(lowering::Emitter &b, lowering::Dim length,
                          std::optional<lowering::Shape> itemShape,
                          mlir::Type elementType);

lowering::Dim getLength(const lowering::Tensor &list);

/// Has -1 for a size that is not known, and is nothing for an unknown rank.
std::optional<lowering::Shape> getItemShape(const lowering::Tensor &list);

/// The items as one tensor of shape [n, itemShape...]. A blank list takes that
/// shape, and any other must have it.
lowering::Tensor stackItems(lowering::Emitter &b, const lowering::Tensor &list,
                            llvm::ArrayRef<lowering::Dim> itemShape);

/// The inverse of `stackItems`.
lowering::Tensor fromItems(lowering::Emitter &b, const lowering::Tensor &items);

/// Adds lists item by item.
lowering::Tensor addLists(lowering::Emitter &b,
                          llvm::ArrayRef<lowering::Tensor> lists);

/// Values that meet after a branch or around a loop need one rank. This gives
/// each list of unknown rank among `values` that of its counterpart. `declared`
/// has their source types, and `getOthers` is called only if there is such a
/// list.
void adoptListRanks(
    lowering::Emitter &b, lowering::Tensors &values, mlir::TypeRange declared,
    llvm::function_ref<llvm::SmallVector<mlir::RankedTensorType>()> getOthers);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_LISTS_H
