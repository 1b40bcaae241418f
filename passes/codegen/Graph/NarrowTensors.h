//===- NarrowTensors.h - Tensors of i32 in fewer bits -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_GRAPH_NARROWTENSORS_H
#define MLIRD_PASSES_CODEGEN_GRAPH_NARROWTENSORS_H

#include "passes/codegen/Graph/IntegerRanges.h"

#include "mlir/IR/Builders.h"

namespace mlird::codegen {

/// Stands for the tensor of i32 `ext(stored) - zero`.
struct NarrowTensor {
  mlir::Value stored;
  bool isSigned = true;
  /// An i32, or null for 0.
  mlir::Value zero;
};

/// Builds narrow forms of tensors of i32, once for each. The pads, slices and
/// reshapes that lead to a tensor are repeated on the narrow elements, so that
/// the wide ones are left unused. No op may be erased while it lives.
class TensorNarrower {
public:
  /// The fewest of 8, 16 and 32 bits that hold each element.
  unsigned getWidth(mlir::Value wide);

  /// Whether no element's magnitude is above `limit`.
  bool isWithin(mlir::Value wide, int64_t limit);

  /// Signed, and with no zero point. `width` must hold each element.
  NarrowTensor truncate(mlir::Value wide, unsigned width);

  /// Unsigned bytes, if `wide` comes from bytes with one zero point.
  std::optional<NarrowTensor> getUnsignedBytes(mlir::Value wide);

private:
  std::optional<NarrowTensor> findStored(mlir::Value source);
  mlir::Value findZero(mlir::ImplicitLocOpBuilder &b, mlir::Value term);
  NarrowTensor narrow(mlir::Value wide, unsigned width, bool isSigned,
                      int depth);
  NarrowTensor narrowSource(mlir::Value source, unsigned width, bool isSigned);

  IntegerRanges ranges;
  llvm::DenseMap<std::tuple<mlir::Value, unsigned, unsigned>, NarrowTensor>
      built;
};

/// The sizes of `tensor`, as far as possible without a use of it.
llvm::SmallVector<mlir::OpFoldResult> getSizes(mlir::ImplicitLocOpBuilder &b,
                                               mlir::Value tensor);

/// A tensor in which each element is the scalar `value`.
mlir::Value createFilled(mlir::ImplicitLocOpBuilder &b,
                         llvm::ArrayRef<mlir::OpFoldResult> sizes,
                         mlir::Value value);

/// The stored element that stands for 0.
mlir::Value createStoredZero(mlir::ImplicitLocOpBuilder &b,
                             const NarrowTensor &x);

/// A tensor of `type` with the shape of `like`. `maps` has one map for each
/// input, from the positions of that shape.
mlir::Value createElementwise(
    mlir::ImplicitLocOpBuilder &b, mlir::Value like, mlir::Type type,
    mlir::ValueRange inputs, llvm::ArrayRef<mlir::AffineMap> maps,
    llvm::function_ref<mlir::Value(mlir::ValueRange elements)> body);

/// The same for one input.
mlir::Value
mapElements(mlir::ImplicitLocOpBuilder &b, mlir::Value input, mlir::Type type,
            llvm::function_ref<mlir::Value(mlir::Value element)> body);

mlir::Value extendToI32(mlir::ImplicitLocOpBuilder &b, mlir::Value scalar,
                        bool isSigned);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_GRAPH_NARROWTENSORS_H
