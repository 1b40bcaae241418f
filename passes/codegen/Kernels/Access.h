//===- Access.h - How loops move through a buffer ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_ACCESS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_ACCESS_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Value.h"

namespace mlird::codegen {

/// A loop of a linalg op, by its position.
using Loop = unsigned;
using Loops = llvm::SmallVector<Loop>;

/// A summand of the index of one dimension.
struct IndexTerm {
  /// What `factor` multiplies: 1, the loop's trip, or the quotient or the
  /// remainder of that by `block`. Packed weights have the last two.
  enum class Kind : uint8_t { Constant, Trip, Quotient, Remainder };

  Kind kind;
  unsigned dimension;
  int64_t factor;
  Loop loop = 0;
  int64_t block = 0;
};

/// Whether a vector of these lies in memory as an array of them does.
bool isStorable(mlir::Type type);

/// A buffer that a body reads or writes, or a scalar that it is given.
struct Access {
  /// Fails unless the buffer has strides and each index is a sum of terms.
  static std::optional<Access> match(mlir::Value buffer, mlir::AffineMap map,
                                     mlir::BlockArgument argument);

  bool isScalar() const;
  bool variesWith(Loop loop) const { return map.isFunctionOfDim(loop); }
  /// How many elements lie between the first trip of `loop` and trip `trip`,
  /// unless that is dynamic.
  std::optional<int64_t> getDistance(Loop loop, int64_t trip) const;
  /// The number of trips in a block of `loop`, or 0 if it has no blocks.
  int64_t getBlock(Loop loop) const;
  /// Whether the elements of `count` trips of `loop` are neighbours in memory.
  /// The first trip must be a multiple of the power of two that holds them.
  bool isContiguousIn(Loop loop, int64_t count = 1) const;
  /// Whether a step of `outer` goes on where the `extent` trips of `inner` end.
  bool continues(Loop outer, Loop inner, int64_t extent) const;

  mlir::Value buffer;
  mlir::AffineMap map;
  /// The element, in the body.
  mlir::BlockArgument argument;
  llvm::SmallVector<IndexTerm> terms;
  /// The stride of each dimension, or `ShapedType::kDynamic`.
  llvm::SmallVector<int64_t> strides;
  /// For a sum that may be made in parts, what `countAdditions` gives. Else 0.
  int64_t additions = 0;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_ACCESS_H
