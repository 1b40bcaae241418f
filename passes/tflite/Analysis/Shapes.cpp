//===- Shapes.cpp - Shapes and permutations -------------------------------===//

#include "passes/tflite/Analysis/Shapes.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace mlird::tflite {

bool isPermutation(DimsRef permutation, size_t rank) {
  return permutation.size() == rank && isPermutationVector(permutation);
}

bool isIdentityPermutation(DimsRef permutation) {
  return llvm::equal(permutation, llvm::seq<int64_t>(permutation.size()));
}

bool swapsLastTwoDims(DimsRef permutation) {
  auto rank = int64_t(permutation.size());
  return rank >= 2 && isIdentityPermutation(permutation.drop_back(2)) &&
         permutation[rank - 2] == rank - 1 && permutation[rank - 1] == rank - 2;
}

std::optional<Dims> composePermutations(DimsRef first, DimsRef second) {
  if (!isPermutation(first, second.size()))
    return std::nullopt;
  return getTransposedShape(first, second);
}

bool movesOnlyUnitDims(DimsRef shape, DimsRef permutation) {
  return isPermutation(permutation, shape.size()) &&
         llvm::is_sorted(llvm::filter_to_vector(
             permutation, [&](int64_t dim) { return shape[dim] != 1; }));
}

/// The dimensions in their order, but with those of size one last.
static Dims sortUnitDimsLast(DimsRef shape) {
  Dims dims, units;
  for (auto [dim, size] : llvm::enumerate(shape))
    (size == 1 ? units : dims).push_back(int64_t(dim));
  llvm::append_range(dims, units);
  return dims;
}

std::optional<Dims> getReshapePermutation(DimsRef from, DimsRef to) {
  if (from.size() != to.size() || ShapedType::isDynamicShape(from))
    return std::nullopt;
  Dims permutation(to.size());
  for (auto [source, target] :
       llvm::zip_equal(sortUnitDimsLast(from), sortUnitDimsLast(to))) {
    if (from[source] != to[target])
      return std::nullopt;
    permutation[target] = source;
  }
  return permutation;
}

std::optional<Dims> getTransposedShape(DimsRef shape, DimsRef permutation) {
  if (!isPermutation(permutation, shape.size()))
    return std::nullopt;
  return applyPermutation(shape, permutation);
}

Dims getExpandedShape(DimsRef shape, size_t rank) {
  Dims expanded(std::max(rank, shape.size()) - shape.size(), 1);
  llvm::append_range(expanded, shape);
  return expanded;
}

DimsRef trimLeadingUnitDims(DimsRef shape) {
  return shape.drop_while([](int64_t size) { return size == 1; });
}

bool areSameStaticShape(DimsRef a, DimsRef b) {
  return a == b && !ShapedType::isDynamicShape(a);
}

bool broadcastTo(ArrayRef<DimsRef> operands, DimsRef result) {
  Dims joined;
  for (DimsRef operand : operands) {
    joined = getExpandedShape(joined, operand.size());
    for (auto [size, other] :
         llvm::zip(llvm::reverse(joined), llvm::reverse(operand))) {
      if (size == 1)
        size = other;
      else if (other != 1 && other != size)
        return false;
    }
  }
  return areSameStaticShape(joined, result);
}

bool isTrailingShape(DimsRef shape, DimsRef whole) {
  DimsRef trimmed = trimLeadingUnitDims(shape);
  return shape.size() <= whole.size() &&
         areSameStaticShape(trimmed, whole.take_back(trimmed.size()));
}

std::optional<int64_t> countElements(DimsRef shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    if (size < 0 || llvm::MulOverflow(count, size, count))
      return std::nullopt;
  return count;
}

bool isSettledByCount(DimsRef shape) {
  auto dynamic = llvm::count(shape, ShapedType::kDynamic);
  return dynamic == 0 || (dynamic == 1 && !llvm::is_contained(shape, 0));
}

} // namespace mlird::tflite
