//===- LoopNest.h - One linalg.generic, or its value ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_LOOPNEST_H
#define MLIRD_PASSES_LOWERING_BUILDERS_LOOPNEST_H

#include "passes/lowering/Core/Emitter.h"

#include "mlir/IR/AffineMap.h"

namespace mlird::lowering {

/// Describes a computation by its loops, what it reads and a scalar body. The
/// results have one dimension for each parallel loop, in order, and take their
/// element types from the body. A matrix product is
///
///   LoopNest nest(b);
///   AffineExpr i = nest.parallel(x.dim(0)), j = nest.parallel(y.dim(1));
///   AffineExpr k = nest.reduction(x.dim(1));
///   nest.read(x, {i, k});
///   nest.read(y, {k, j});
///   nest.reduce(b.scalar(0, type), [](const Point &p) -> Scalars {
///     return {p.accumulators[0] + p.inputs[0] * p.inputs[1]};
///   });
///
/// A small nest over known tensors is run at compile time. All folding of
/// shape computations comes from this.
class LoopNest {
public:
  /// What the body sees in one iteration.
  struct Point {
    /// The value of an expression over the loops.
    Dim index(mlir::AffineExpr expr) const;
    Shape indices(llvm::ArrayRef<mlir::AffineExpr> exprs) const;

    /// One element for each `read`.
    Scalars inputs;
    Scalars accumulators;
    llvm::function_ref<Dim(unsigned)> loopIndex;
  };

  explicit LoopNest(Emitter &b) : b(b) {}

  mlir::AffineExpr parallel(Dim extent);
  llvm::SmallVector<mlir::AffineExpr> parallel(llvm::ArrayRef<Dim> extents);
  mlir::AffineExpr reduction(Dim extent);

  /// Hands the body the element of `x` at `position`. A dimension indexed by a
  /// bare loop must have that loop's extent.
  void read(const Tensor &x, llvm::ArrayRef<mlir::AffineExpr> position);

  /// Declares that the body uses `extract` on `x`.
  void capture(const Tensor &x);

  /// Computes each element of the result once. For parallel loops only.
  Tensor map(llvm::function_ref<Scalar(const Point &)> body);

  /// Starts each result's elements at `initial` and updates them with `body`.
  Tensors reduce(llvm::ArrayRef<Scalar> initial,
                 llvm::function_ref<Scalars(const Point &)> body);

private:
  using Body = llvm::function_ref<Scalars(const Point &)>;
  struct Loop {
    Dim extent;
    bool isParallel;
  };
  struct Read {
    Tensor tensor;
    llvm::SmallVector<mlir::AffineExpr> position;
  };

  Shape getExtents(bool parallel) const;
  bool canFold() const;
  Tensors build(llvm::ArrayRef<Scalar> initial, Body body);
  Tensors fold(llvm::ArrayRef<Scalar> initial, Body body);
  Tensors emit(llvm::ArrayRef<Scalar> initial, Body body);
  Scalars runBody(const Point &point, Body body);
  void boundReductionLoops(llvm::SmallVectorImpl<Read> &operands);

  Emitter &b;
  llvm::SmallVector<Loop> loops;
  llvm::SmallVector<Read> reads;
  bool allKnown = true;
};

/// A tensor of `shape` in which every element is `value`, which has a type.
Tensor fill(Emitter &b, llvm::ArrayRef<Dim> shape, Scalar value);

/// A tensor of `shape` whose elements `body` computes from their positions,
/// with `extract` on the tensors in `captures`.
Tensor generate(Emitter &b, llvm::ArrayRef<Dim> shape,
                llvm::ArrayRef<Tensor> captures,
                llvm::function_ref<Scalar(llvm::ArrayRef<Dim>)> body);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_LOOPNEST_H
