//===- Elements.h - Questions about constants -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_ANALYSIS_ELEMENTS_H
#define MLIRD_PASSES_TFLITE_ANALYSIS_ELEMENTS_H

// Every function takes a null attribute, which stands for a value that is not
// constant, and declines it.

#include "passes/tflite/Analysis/Shapes.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace mlird::tflite {

/// The elements of an i32 or i64 constant of rank 0 or 1.
std::optional<Dims> getIntegers(mlir::DenseElementsAttr elements);

/// The same, if they are a permutation of `rank` dimensions.
std::optional<Dims> getPermutation(mlir::DenseElementsAttr elements,
                                   size_t rank);

/// The one number that every element is, if a double holds it exactly.
std::optional<double> getUniformValue(mlir::DenseElementsAttr elements);

bool isAllOnes(mlir::DenseElementsAttr elements);
bool isAllZeros(mlir::DenseElementsAttr elements);
bool isAllInfinity(mlir::DenseElementsAttr elements, bool negative);

/// NaN is not non-negative, and -0 is.
bool isAllNonNegative(mlir::DenseElementsAttr elements);

/// The elements that start at `offset` and lie `strides` apart, which must all
/// exist. Null unless they are a splat or fill whole bytes.
mlir::DenseElementsAttr getStridedElements(mlir::DenseElementsAttr elements,
                                           DimsRef shape, int64_t offset,
                                           DimsRef strides);

/// The elements, seen as having `shape`, transposed.
mlir::DenseElementsAttr transposeElements(mlir::DenseElementsAttr elements,
                                          DimsRef shape, DimsRef permutation);

mlir::DenseElementsAttr broadcastElements(mlir::DenseElementsAttr elements,
                                          DimsRef shape);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_ANALYSIS_ELEMENTS_H
