//===- Constants.h - The values of constant tensors -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_CONSTANTS_H
#define MLIRD_PASSES_TFLITE_IR_CONSTANTS_H

#include "mlir/IR/Builders.h"

#include <limits>

namespace mlird::tflite {

/// A file may have a scale of 0, as for a channel whose weights are all 0. A
/// quantized type may not, and has this scale in its place.
inline constexpr float zeroScale = std::numeric_limits<float>::denorm_min();

/// Whether `op` is a tfl.pseudo_const, a tfl.pseudo_qconst or an
/// arith.constant.
bool isConstant(mlir::Operation *op);

/// The elements of a constant, as its storage integers if it is quantized. Null
/// for any other value, for a constant whose value does not fit its type, and
/// for one whose elements were left out.
mlir::DenseElementsAttr getElements(mlir::Value value);
/// The same for the attribute of a constant of type `declared`. It may be null.
mlir::DenseElementsAttr getElements(mlir::ElementsAttr stored,
                                    mlir::Type declared);

/// Fails for a constant that TensorFlow printed as
/// `dense_resource<__elided__>`, with an error that says what to send instead.
mlir::LogicalResult checkNotElided(mlir::Operation *op);

/// Makes a constant of `type`, quantized or not, which is by default that of
/// `elements`.
mlir::Value createConstant(mlir::OpBuilder &builder, mlir::Location location,
                           mlir::DenseElementsAttr elements,
                           mlir::Type type = {});

/// Makes the operand that stands for an absent one.
mlir::Value createNone(mlir::OpBuilder &builder, mlir::Location location);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_CONSTANTS_H
