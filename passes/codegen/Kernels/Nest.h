//===- Nest.h - A linalg op seen as loops -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_NEST_H
#define MLIRD_PASSES_CODEGEN_KERNELS_NEST_H

#include "passes/codegen/Kernels/Access.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen {

/// Is told why an op gets no kernel of vectors, and gives a failure.
using Decline = llvm::function_ref<mlir::LogicalResult(const llvm::Twine &)>;

/// An elementwise op that takes the results of a nest, in the nest's loops.
struct Epilogue {
  mlir::Block *body;
  /// The arguments of the body that stand for the nest's result.
  llvm::SmallVector<mlir::Value> results;
  llvm::SmallVector<Access> inputs, outputs;
  /// The nest's loop for each of the op's own, or none for one of one trip.
  llvm::SmallVector<std::optional<Loop>> loops;
};

/// A linalg op on buffers, whose outputs all run along the same loops.
struct Nest {
  static mlir::FailureOr<Nest> match(mlir::linalg::LinalgOp op,
                                     bool reassociate, Decline decline);

  /// Fails unless the body and the buffers suit vectors.
  mlir::LogicalResult checkForVectors(Decline decline) const;
  /// Makes `user` the epilogue, if it is elementwise, suits vectors, and reads
  /// each element of the nest's one output once.
  mlir::LogicalResult addEpilogue(mlir::linalg::LinalgOp user);
  /// Makes one loop of neighbours that every buffer walks through as one. The
  /// inner loop then makes the trips of both.
  void mergeLoops();

  /// Whether the loop makes `trips` trips or more, or is of dynamic extent.
  bool mayReach(Loop loop, int64_t trips) const;
  /// The product of the extents of `loops`, or `ShapedType::kDynamic`.
  int64_t countTrips(llvm::ArrayRef<Loop> loops) const;
  /// Whether some input varies with `loop`, and each that does is contiguous.
  bool streamsAlong(Loop loop) const;
  /// The width of a lane: that of the widest element that is read or written,
  /// or up to 32 for the values between. Needs `checkForVectors`.
  unsigned getElementBits() const;
  /// The op of `acc = op(acc, term)`, if the body has that form, one result,
  /// and no other use of `acc`.
  mlir::Operation *getCombiner() const;
  /// The parallel loops and then the others, as most kernels nest them.
  Loops getLoops() const;
  /// Those that a kernel loads from or stores to.
  llvm::SmallVector<const Access *> getAccesses() const;

  mlir::Block *body;
  bool reassociates;
  /// Static extents, or `ShapedType::kDynamic`.
  llvm::SmallVector<int64_t> extents;
  /// The loops, without those of one trip. Parallel ones are in the order of
  /// the outputs' dimensions.
  Loops parallel, reduction;
  /// For each loop, the one that makes its trips. That is itself until merged.
  Loops mergedInto;
  /// Inputs that the body ignores are left out.
  llvm::SmallVector<Access> inputs, outputs;
  /// If set, what the one output starts as, whatever its buffer holds.
  mlir::Value start;
  /// If set, it takes the one output, whose buffer is not used.
  std::optional<Epilogue> epilogue;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_NEST_H
