//===- Variants.h - Optionals and lists as records --------------*- C++ -*-===//
//
// An optional is a box: a record with a field for each element type and rank
// that it may hold, of which at most one is present. It needs several because
// the two branches of a tf.cond hand their intermediate values to the gradient
// in the same results, whatever their types. Lists.h describes lists.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_TOLINALG_VARIANTS_H
#define MLIRD_PASSES_TF_TOLINALG_VARIANTS_H

#include "passes/lowering/Builders/Optional.h"
#include "passes/lowering/Builders/Record.h"

namespace mlird::tf {

/// Whether `type` is a tensor of variants.
bool isVariant(mlir::Type type);
/// Whether any of `types` is.
bool isVariant(mlir::TypeRange types);

/// The keys of the fields that are not a box's tensors.
namespace field {
/// In a box: the variant that it holds, and a scalar that is there if it does.
inline constexpr int64_t nested = -1, hasNested = -2;
/// In a list.
inline constexpr int64_t length = -3, items = -4;
constexpr int64_t hint(int64_t rank) { return -1000 - rank; }
/// In a column.
inline constexpr int64_t data = -5, isSet = -6;
constexpr int64_t sizes(int64_t axis) { return -2000 - axis; }
} // namespace field

/// The key under which a box holds a tensor.
int64_t getTensorKey(mlir::Type element, int64_t rank);
inline bool isTensorKey(int64_t key) { return key > 0; }
/// Its element type and its rank.
mlir::RankedTensorType getKeyType(int64_t key);

/// A box that holds `x`, which is a tensor or a variant.
lowering::Tensor makeBox(lowering::Emitter &b, const lowering::Tensor &x);

/// Whether a field, which may be omitted, holds its tensor.
lowering::Scalar isPresent(lowering::Emitter &b, const lowering::Tensor &field);

/// The tensor in `field`, or else what `make` gives.
lowering::Tensor getOrMake(lowering::Emitter &b, const lowering::Tensor &field,
                           llvm::function_ref<lowering::Tensor()> make);

/// Changes the tensor in `field`, whether it is present or not.
lowering::Tensor
mapField(lowering::Emitter &b, const lowering::Tensor &field,
         llvm::function_ref<lowering::Tensor(const lowering::Tensor &)> change);

/// The key of the tensor that an op reads from `box`, or nothing if none fits.
/// If several ranks fit, each becomes a case, in which `isHeld` holds.
std::optional<int64_t> chooseKey(
    lowering::Emitter &b, const lowering::Record &box, mlir::Type element,
    std::optional<int64_t> rank,
    llvm::function_ref<lowering::Scalar(const lowering::Tensor &)> isHeld);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_VARIANTS_H
