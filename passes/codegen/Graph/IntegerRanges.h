//===- IntegerRanges.h - Bounds on integers and tensors of them -*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_INTEGERRANGES_H
#define MLIRD_PASSES_CODEGEN_GRAPH_INTEGERRANGES_H

#include "mlir/IR/Value.h"

namespace mlird::codegen {

/// Both ends are included.
struct IntegerRange {
  /// All that `width` bits hold.
  static IntegerRange ofWidth(unsigned width, bool isSigned = true);

  bool fits(unsigned width, bool isSigned = true) const;

  int64_t low, high;
};

/// Follows values back through linalg bodies to casts and constants, which
/// upstream's range analysis does not. No op may be erased while it lives.
class IntegerRanges {
public:
  /// `value` is an integer of up to 32 bits, or a tensor of them.
  IntegerRange get(mlir::Value value, bool isSigned = true) {
    return find(value, isSigned, /*depth=*/0);
  }

private:
  IntegerRange find(mlir::Value value, bool isSigned, int depth);

  /// By whether they are read as signed.
  llvm::DenseMap<mlir::Value, IntegerRange> constants[2];
};

/// The input whose element `value` is, if it is an argument of a linalg body.
mlir::OpOperand *getBodyInput(mlir::Value value);

/// What each element of `tensor` is, if a linalg op computes it once.
mlir::Value getYielded(mlir::Value tensor);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_INTEGERRANGES_H
