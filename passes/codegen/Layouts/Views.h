//===- Views.h - Where the dimensions of each tensor are stored -*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LAYOUTS_VIEWS_H
#define MLIRD_PASSES_CODEGEN_LAYOUTS_VIEWS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <map>

namespace mlird::codegen::layouts {

/// Dimensions or loops, the outermost first.
using Order = llvm::SmallVector<int64_t, 6>;

/// Moves `last`, which must be in `order`, to its end.
void putLast(Order &order, llvm::ArrayRef<int64_t> last);

/// A tensor of the input, as another one that has the same elements. Dimensions
/// of size 1 do not count: either tensor may have any number of them.
///
///   tensor<1x8x5x7xf32>  is  {tensor<5x7x8xf32>, dims = [2, 3, 1]}
struct View {
  static constexpr int64_t unit = -1;

  /// The dimensions of the original that are not of size 1, as they are stored.
  Order getOrder() const;
  bool isInOrder() const { return llvm::is_sorted(getOrder()); }

  mlir::Value stored;
  /// For each dimension of `stored`, that of the original, or `unit`.
  Order dims;
  /// The order suits a convolution, so the ops around it should keep to it.
  bool isChosen = false;
};

/// The views of a function's tensors. The original ops stay until `finish`, so
/// a user that knows nothing of views needs no change.
class Views {
public:
  /// A tensor that has no other view is its own.
  View get(mlir::Value tensor) const;
  bool has(mlir::Value tensor) const { return views.contains(tensor); }
  /// The view to read from `user`. It is the tensor itself if a loop might
  /// otherwise do the work of a transpose on each trip.
  View getFor(mlir::Value tensor, mlir::Operation *user) const;

  /// Whether the sizes of `view` are static exactly where those of `tensor`
  /// are.
  static bool fits(mlir::Value tensor, const View &view);
  /// Notes that new ops compute `results`, in place of `op`.
  void replace(mlir::Operation *op, llvm::ArrayRef<View> results);
  /// Notes that `op` only shows the elements of `source` in another way. Does
  /// nothing unless `view` fits.
  void derive(mlir::Operation *op, const View &source, View view);

  /// Returns the elements of `view` with exactly the dimensions `order`.
  mlir::Value arrange(mlir::ImplicitLocOpBuilder &b, const View &view,
                      const Order &order);
  /// Does what `insert` does, to `dest`, which has the dimensions `order`.
  mlir::Value insertInto(mlir::ImplicitLocOpBuilder &b,
                         mlir::tensor::InsertSliceOp insert, mlir::Value dest,
                         const Order &order);

  /// Erases the original ops. A tensor that still has users is made anew from
  /// its view.
  void finish();

private:
  mlir::Value transpose(mlir::ImplicitLocOpBuilder &b, mlir::Value tensor,
                        const Order &order);

  struct Original {
    mlir::Operation *op;
    /// If it has users, it costs no more than to restore its result.
    bool mayStay;
  };

  llvm::DenseMap<mlir::Value, View> views;
  llvm::SmallVector<Original> originals;
  llvm::DenseMap<mlir::Value, std::map<Order, mlir::Value>> transposes;
};

/// The dimensions of `tensor` whose size is not known to be 1.
Order getWideDims(mlir::Value tensor);

/// For each dimension of the small tensor of a slice, that of the large one.
Order getKeptDims(const llvm::SmallBitVector &dropped);

/// Whether `slice` takes the one element of each dimension of size 1 of
/// `whole`.
bool spansUnitDims(mlir::OffsetSizeAndStrideOpInterface slice,
                   mlir::Value whole);

} // namespace mlird::codegen::layouts

#endif // MLIRD_PASSES_CODEGEN_LAYOUTS_VIEWS_H
