//===- Tensor.h - A lowered value and what is known of it -------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_TENSOR_H
#define MLIRD_PASSES_LOWERING_CORE_TENSOR_H

#include "passes/lowering/Core/Scalar.h"

#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlird::lowering {

/// A ranked, signless value with its source element type and its sizes. A
/// dynamic size is a value that is handed from operand to result, so two sizes
/// of the same origin are known to be equal.
class Tensor {
public:
  /// An omitted value.
  Tensor() = default;
  /// `shape` must be static exactly where the type of `value` is.
  Tensor(Emitter &b, mlir::Value value, mlir::Type elementType,
         llvm::ArrayRef<Dim> shape);
  /// Reads the sizes from `value`. The driver also wraps the scalars of
  /// upstream ops this way, with no sizes.
  Tensor(Emitter &b, mlir::Value value, mlir::Type elementType);

  explicit operator bool() const { return static_cast<bool>(value); }

  mlir::Value getValue() const { return value; }
  mlir::Type getElementType() const { return elementType; }
  const Shape &getShape() const { return shape; }
  int64_t getRank() const { return shape.size(); }

  /// A negative axis counts from the end. One out of range is an error.
  Dim dim(int64_t axis) const;

  /// The number of elements, if the shape is static.
  std::optional<int64_t> getStaticCount() const;

  /// The same bits as another source type, such as a quantized one's storage.
  Tensor reinterpret(mlir::Type type) const;

private:
  Emitter *emitter = nullptr;
  mlir::Value value;
  mlir::Type elementType;
  Shape shape;
};

using Tensors = llvm::SmallVector<Tensor, 1>;

/// Tensors of up to this many elements are computed at compile time when their
/// elements are known. That covers shapes, axes and paddings, and no weights.
inline constexpr int64_t maxFoldedElements = 32;

/// The most dimensions that a tensor may have.
inline constexpr int64_t maxRank = 64;

/// `axis` as a position below `rank`. Out of range, it is an error and gives 0.
int64_t normalizeAxis(Emitter &b, int64_t axis, int64_t rank);

/// The lowered type for a shape; null, and an error, if the shape is not valid.
mlir::RankedTensorType tensorType(Emitter &b, llvm::ArrayRef<Dim> shape,
                                  mlir::Type elementType);

/// A tensor with undefined elements.
Tensor uninitialized(Emitter &b, llvm::ArrayRef<Dim> shape,
                     mlir::Type elementType);

/// `value` with a signless type. A resource keeps its blob.
mlir::FailureOr<mlir::ElementsAttr> lowerElements(mlir::ElementsAttr value);
/// Why `lowerElements` fails.
inline constexpr const char *unreadableElementsReason =
    "its data is elided, of the wrong length, or not dense numbers";

Tensor constant(Emitter &b, mlir::ElementsAttr value);

/// A tensor of static shape from all its elements, in row-major order.
Tensor fromElements(Emitter &b, llvm::ArrayRef<Dim> shape,
                    mlir::Type elementType, llvm::ArrayRef<Scalar> elements);

/// `x` with the sizes `shape`, which the caller knows it to have.
Tensor assumeShape(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> shape);

/// Whether `x` is small and each element is at hand as a scalar, constant or
/// not. Builders fold such tensors.
bool isKnown(const Tensor &x);

/// The value of all elements of `x`, if it is known that there is just one.
std::optional<Scalar> getUniformValue(Emitter &b, const Tensor &x);

/// One element. The position must be in bounds when the program gets there.
Scalar extract(Emitter &b, const Tensor &x, llvm::ArrayRef<Dim> position);

/// All elements of a short tensor of static shape, in row-major order.
Scalars toScalars(Emitter &b, const Tensor &x);
/// The element of a tensor that must have exactly one.
Scalar toScalar(Emitter &b, const Tensor &x);
/// The elements of an integer tensor, such as a shape.
Shape toDims(Emitter &b, const Tensor &x);
/// The same, checking that none is negative.
Shape toShape(Emitter &b, const Tensor &x);
/// The same as `toDims`, for an operand that must be known now. `name` is for
/// the error.
llvm::SmallVector<int64_t> toConstants(Emitter &b, const Tensor &x,
                                       llvm::StringRef name);

/// Calls `visit` with each position in a static shape, in row-major order.
void forEachPosition(llvm::ArrayRef<Dim> shape,
                     llvm::function_ref<void(llvm::ArrayRef<Dim>)> visit);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_TENSOR_H
