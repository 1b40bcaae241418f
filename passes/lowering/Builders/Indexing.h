//===- Indexing.h - Gather and scatter --------------------------*- C++ -*-===//
//
// A Selection says which elements an index tensor picks. A gather reads them
// and a scatter writes them. No index makes either leave its tensor.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_INDEXING_H
#define MLIRD_PASSES_LOWERING_BUILDERS_INDEXING_H

#include "passes/lowering/Core/Emitter.h"

#include "mlir/IR/AffineExpr.h"

namespace mlird::lowering {

/// Maps each position in `shape` to a position in the indexed tensor.
struct Selection {
  /// Each index picks a slice along `axis`, as in numpy.take. The first
  /// `batchRank` dimensions of `x` and `indices` go together.
  static Selection slices(Emitter &b, const Tensor &x, const Tensor &indices,
                          int64_t axis, int64_t batchRank = 0);
  /// Each index replaces its own coordinate on `axis`.
  static Selection elements(Emitter &b, const Tensor &x, const Tensor &indices,
                            int64_t axis);
  /// The last dimension of `indices` lists the coordinates of `x` that follow
  /// the batch.
  static Selection tuples(Emitter &b, const Tensor &x, const Tensor &indices,
                          int64_t batchRank = 0);

  /// A start plus an offset. Whichever is absent is 0.
  struct Coordinate {
    /// Where the start is in `indices`: constants, and dimensions of `shape`
    /// that have the size of theirs.
    std::optional<llvm::SmallVector<mlir::AffineExpr>> start;
    /// The dimension of `shape` that gives the offset.
    std::optional<int64_t> window;
  };

  Tensor indices;
  Shape shape;
  /// One for each dimension of the indexed tensor.
  llvm::SmallVector<Coordinate> coordinates;
};

/// What becomes of an index that is negative or too large.
enum class Bounds {
  /// It is an error, at compile time or at run time.
  Check,
  /// The same, but a negative index counts from the end.
  CheckFromEnd,
  /// The start moves until the whole window fits.
  Clamp,
  /// A scatter drops the element, and a gather gives zero.
  Skip,
  /// The same for every element of a window that does not fit whole.
  SkipWindow
};

Tensor gather(Emitter &b, const Tensor &x, const Selection &selection,
              Bounds bounds);

/// Gives an element's next value from its present one and an update.
using Update = llvm::function_ref<Scalar(Scalar present, Scalar update)>;

/// Applies `updates`, which has the selection's shape, in row-major order.
/// Without `combine`, an update replaces the element.
Tensor scatter(Emitter &b, const Tensor &x, const Selection &selection,
               const Tensor &updates, Bounds bounds, Update combine = nullptr);

/// The same for one or more tensors of one shape, each with its own updates.
/// `combine` sees an element of each.
Tensors
scatterTogether(Emitter &b, llvm::ArrayRef<Tensor> inputs,
                const Selection &selection, llvm::ArrayRef<Tensor> updates,
                Bounds bounds,
                llvm::function_ref<Scalars(llvm::ArrayRef<Scalar> present,
                                           llvm::ArrayRef<Scalar> updates)>
                    combine);

/// Checks that all `indices` are integers in [low, high).
void requireInRange(Emitter &b, const Tensor &indices, Dim low, Dim high);
/// Checks that all `lengths` are integers from 0 to `steps`.
void requireLengths(Emitter &b, const Tensor &lengths, Dim steps);

/// Inserts a dimension of size `depth` at `axis` of the result, which is `on`
/// at the index and `off` elsewhere.
Tensor oneHot(Emitter &b, const Tensor &indices, Dim depth, int64_t axis,
              Scalar on, Scalar off);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_INDEXING_H
