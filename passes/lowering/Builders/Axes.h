//===- Axes.h - A set of dimensions, static or not --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_AXES_H
#define MLIRD_PASSES_LOWERING_BUILDERS_AXES_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// Whether `axis`, which may count from the end, is `dimension`.
Scalar namesDimension(Dim axis, int64_t dimension, int64_t rank);

/// Which dimensions an operator removes. That may be decided at run time.
struct Axes {
  /// Axes may be negative and may repeat. An empty list reduces nothing.
  static Axes of(Emitter &b, int64_t rank, llvm::ArrayRef<Dim> axes,
                 bool keepDims);
  /// The same for an integer tensor of rank 0 or 1, of any length.
  static Axes of(Emitter &b, int64_t rank, const Tensor &axes, bool keepDims);
  /// For a list that must not repeat.
  static Axes distinct(Emitter &b, int64_t rank, llvm::ArrayRef<Dim> axes);

  bool isStatic() const;

  /// What becomes of `shape`, which has the rank that these axes are for.
  Shape apply(Emitter &b, llvm::ArrayRef<Dim> shape) const;

  /// One condition for each dimension.
  Scalars isReduced;
  /// Whether reduced dimensions stay, with size 1.
  bool keepDims;
  /// The rank without them. With run-time axes, the program checks it. `of`
  /// takes such axes to be distinct, and leaves it empty if their number is
  /// dynamic.
  std::optional<int64_t> keptRank;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_AXES_H
