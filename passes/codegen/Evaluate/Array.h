//===- Array.h - A tensor's value at compile time ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EVALUATE_ARRAY_H
#define MLIRD_PASSES_CODEGEN_EVALUATE_ARRAY_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Value.h"

namespace mlird::codegen {

using Extents = llvm::SmallVector<int64_t, 4>;

/// A view of elements in memory. A scalar has rank 0.
struct Array {
  /// Row-major strides, which are 0 along each dimension that `varies` denies.
  static Array layOut(mlir::Type element, llvm::ArrayRef<int64_t> shape,
                      llvm::function_ref<bool(size_t)> varies = nullptr);

  /// The same shape and broadcasts, without gaps, and without memory.
  Array getCompactLayout() const;
  bool isCompact() const { return strides == getCompactLayout().strides; }
  int64_t countElements() const;
  /// Leaves out the repetitions of a broadcast.
  int64_t countDistinct() const;
  int64_t countDistinctBytes() const;
  bool isBroadcast() const { return countDistinct() < countElements(); }

  /// Gives a compact array memory of its own.
  void allocate();
  /// A compact array with memory of its own.
  Array copy() const;
  const char *getFirst() const { return base + offset; }

  /// The element at `map(i)` for each index `i` of `newShape`. Fails unless the
  /// map is linear and stays within this array.
  std::optional<Array> view(mlir::AffineMap map,
                            llvm::ArrayRef<int64_t> newShape) const;
  /// Fails if no strides can describe the new shape.
  std::optional<Array> reshape(llvm::ArrayRef<int64_t> newShape) const;

  mlir::Type element;
  Extents shape;
  /// In bytes. It is 0 along a broadcast, and where the extent is 1.
  Extents strides;
  int64_t offset = 0;
  /// Null in a plan, which has only the layouts.
  const char *base = nullptr;
  /// Null if the bytes belong to an attribute.
  std::shared_ptr<mlir::AsmResourceBlob> buffer;
  /// The `arith.constant` that this is a view of, if any.
  mlir::Value constant;
  bool isUndefined = false;
};

/// Both have one shape, and `to` is a view of a buffer.
void copyElements(const Array &from, const Array &to);

/// Steps `index` to the next one in row-major order. False after the last.
bool advance(llvm::MutableArrayRef<int64_t> index,
             llvm::ArrayRef<int64_t> shape);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EVALUATE_ARRAY_H
