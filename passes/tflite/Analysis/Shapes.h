//===- Shapes.h - Shapes and permutations -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_ANALYSIS_SHAPES_H
#define MLIRD_PASSES_TFLITE_ANALYSIS_SHAPES_H

// A dynamic size is ShapedType::kDynamic, and equals no other size, dynamic or
// not. Dimension i of a transpose's result is dimension permutation[i] of its
// input. A function declines a permutation that is not valid for its shape.

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace mlird::tflite {

using Dims = llvm::SmallVector<int64_t>;
using DimsRef = llvm::ArrayRef<int64_t>;

bool isPermutation(DimsRef permutation, size_t rank);
bool isIdentityPermutation(DimsRef permutation);
bool swapsLastTwoDims(DimsRef permutation);

/// The permutation that does `first` and then `second`.
std::optional<Dims> composePermutations(DimsRef first, DimsRef second);

/// Whether a transpose leaves the elements in their order, as a reshape does.
bool movesOnlyUnitDims(DimsRef shape, DimsRef permutation);

/// The permutation of a transpose that equals the reshape of `from` to `to`.
std::optional<Dims> getReshapePermutation(DimsRef from, DimsRef to);

std::optional<Dims> getTransposedShape(DimsRef shape, DimsRef permutation);

/// Puts ones in front of `shape` until it has at least `rank` dimensions.
Dims getExpandedShape(DimsRef shape, size_t rank);

/// Drops the ones in front of `shape`.
DimsRef trimLeadingUnitDims(DimsRef shape);

bool areSameStaticShape(DimsRef a, DimsRef b);

/// Whether `operands`, broadcast against each other, surely give `result`.
bool broadcastTo(llvm::ArrayRef<DimsRef> operands, DimsRef result);

/// Whether `shape` is static and, but for ones in front, the end of `whole`.
bool isTrailingShape(DimsRef shape, DimsRef whole);

/// Declines a dynamic shape, and a count that overflows.
std::optional<int64_t> countElements(DimsRef shape);

/// Whether the count of elements settles every size: at most one is dynamic,
/// and then none is zero.
bool isSettledByCount(DimsRef shape);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_ANALYSIS_SHAPES_H
