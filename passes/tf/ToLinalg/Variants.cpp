//===- Variants.cpp - Optionals and lists as records ----------------------===//

#include "passes/tf/ToLinalg/Variants.h"

#include "passes/lowering/Builders/Cases.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/tf/IR/Types.h"

#include "mlir/IR/TypeUtilities.h"

#include <bit>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

bool isVariant(Type type) {
  return isa<VariantType>(getElementTypeOrSelf(type));
}

bool isVariant(TypeRange types) {
  return llvm::any_of(types, [](Type type) { return isVariant(type); });
}

/// Types are unique, and nothing is ordered by its key.
int64_t getTensorKey(Type element, int64_t rank) {
  SmallVector<int64_t> sizes(rank, ShapedType::kDynamic);
  return std::bit_cast<int64_t>(
      RankedTensorType::get(sizes, element).getAsOpaquePointer());
}

RankedTensorType getKeyType(int64_t key) {
  return RankedTensorType::getFromOpaquePointer(
      std::bit_cast<const void *>(key));
}

Tensor makeBox(Emitter &b, const Tensor &x) {
  Record box;
  if (isRecord(x)) {
    box.fields[field::nested] = x;
    box.fields[field::hasNested] = wrapDim(b, 1);
  } else {
    box.fields[getTensorKey(x.getElementType(), x.getRank())] = x;
  }
  return box.close(b);
}

Scalar isPresent(Emitter &b, const Tensor &field) {
  return field ? toScalar(b, Optional::open(b, field).isPresent)
               : b.scalar(false, b.getI1Type());
}

Tensor getOrMake(Emitter &b, const Tensor &field, function_ref<Tensor()> make) {
  Tensors x = branch(
      b, isPresent(b, field),
      [&] { return Tensors{Optional::open(b, field).value}; },
      [&] { return Tensors{make()}; });
  return b.hasFailed() ? b.placeholder() : x.front();
}

Tensor mapField(Emitter &b, const Tensor &field,
                function_ref<Tensor(const Tensor &)> change) {
  if (!isBundle(field))
    return change(field);
  Optional optional = Optional::open(b, field);
  if (optional.value)
    optional.value = change(optional.value);
  return optional.close(b);
}

std::optional<int64_t> chooseKey(Emitter &b, const Record &box, Type element,
                                 std::optional<int64_t> rank,
                                 function_ref<Scalar(const Tensor &)> isHeld) {
  SmallVector<int64_t> keys;
  for (const auto &[key, value] : box.fields)
    if (isTensorKey(key) && getKeyType(key).getElementType() == element &&
        (!rank || getKeyType(key).getRank() == *rank))
      keys.push_back(key);
  if (keys.empty())
    return std::nullopt;
  for (int64_t key : llvm::drop_end(keys))
    if (decide(b, isHeld(box.fields.lookup(key)),
               "the rank of what a variant holds depends on a condition"))
      return key;
  return keys.back();
}

} // namespace mlird::tf
