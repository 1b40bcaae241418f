//===- Transposes.h - Turns squares of elements in registers ----*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_TRANSPOSES_H
#define MLIRD_PASSES_CODEGEN_KERNELS_TRANSPOSES_H

#include "passes/codegen/Kernels/NestBuilder.h"

namespace mlird::codegen {

/// The side of a square. A larger one needs more registers than many CPUs have.
constexpr int64_t maxSquareSide = 8;

/// `rows` are as many as their lanes, which is a power of two.
Values transpose(NestBuilder &b, Values rows);

/// A copy on the stack of a piece of an input that is contiguous along `row`
/// and not along the nest's last loop. Its vectors then take one load each.
class TurnedInput {
public:
  /// The loop along which such an input of an elementwise nest is contiguous.
  static std::optional<Loop> findRow(const Nest &nest, const Access &input);

  /// The size of a piece.
  static constexpr int64_t rows = 16, columns = 64;

  TurnedInput(NestBuilder &b, const Access &input, Loop row);

  /// Copies the current spans of the two loops.
  void copy(int64_t side);
  mlir::Value load(Lanes lanes);

private:
  mlir::Value getOffset();

  NestBuilder &b;
  const Access &input;
  Loop row, column;
  mlir::Value memory;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_TRANSPOSES_H
