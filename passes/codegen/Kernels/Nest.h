//===- Nest.h - A linalg op seen as loops -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_NEST_H
#define MLIRD_PASSES_CODEGEN_KERNELS_NEST_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlird::codegen {

/// A loop of a linalg op, by its position.
using Loop = unsigned;
using Loops = llvm::SmallVector<Loop>;

/// A buffer that the body reads or writes, or a scalar that it is given.
struct Access {
  mlir::Value buffer;
  mlir::AffineMap map;
  /// The element, in the body.
  mlir::BlockArgument argument;
  /// For a sum that may be made in parts, what `countAdditions` gives. Else 0.
  int64_t additions = 0;

  bool variesWith(Loop loop) const { return map.isFunctionOfDim(loop); }
  /// Whether a step of `loop` moves on to the next element in memory.
  bool isContiguousIn(Loop loop) const;
};

/// Is told why an op gets no kernel of vectors, and gives a failure.
using Decline = llvm::function_ref<mlir::LogicalResult(const llvm::Twine &)>;

/// A linalg op on buffers that reduces, all outputs along the same loops.
struct Nest {
  static mlir::FailureOr<Nest> match(mlir::linalg::LinalgOp op,
                                     bool reassociate, Decline decline);

  /// Fails unless the body and the buffers suit vectors.
  mlir::LogicalResult checkForVectors(Decline decline) const;
  /// Whether the loop makes `trips` trips or more, or is of dynamic extent.
  bool mayReach(Loop loop, int64_t trips) const;
  /// Whether some input varies with `loop`, and each that does is contiguous.
  bool streamsAlong(Loop loop) const;
  /// The width of the widest element that is read or written. Needs
  /// `checkForVectors`.
  unsigned getElementBits() const;
  /// The op of `acc = op(acc, term)`, if the body has that form, one result,
  /// and no other use of `acc`.
  mlir::Operation *getCombiner() const;

  mlir::Block *body;
  /// Static extents, or `ShapedType::kDynamic`.
  llvm::SmallVector<int64_t> extents;
  /// The loops, without those of one trip. Parallel ones are in the order of
  /// the outputs' dimensions.
  Loops parallel, reduction;
  /// Inputs that the body ignores are left out.
  llvm::SmallVector<Access> inputs, outputs;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_NEST_H
