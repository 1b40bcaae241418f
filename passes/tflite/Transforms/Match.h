//===- Match.h - Checked views of tfl ops -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TRANSFORMS_MATCH_H
#define MLIRD_PASSES_TFLITE_TRANSFORMS_MATCH_H

// Nothing verifies a tfl op, so rewrites see ops through these functions, which
// take any op, or null, and decline what is malformed.

#include "passes/tflite/Analysis/Elements.h"
#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/Ops.h"

namespace mlird::tflite {

constexpr llvm::StringLiteral activationOption = "fused_activation_function";

/// Every kernel that broadcasts does so up to this rank.
constexpr size_t maxBroadcastRank = 4;

/// The op's name without "tfl.", if it has one result, which is a ranked
/// tensor, and operands that are ranked or absent. Otherwise empty.
llvm::StringRef getKind(mlir::Operation *op);
bool isOp(mlir::Operation *op, llvm::StringRef kind, unsigned operands);

/// Empty for an absent operand.
DimsRef shapeOf(mlir::Value value);
mlir::Type elementOf(mlir::Value value);
mlir::RankedTensorType withShape(mlir::Value value, DimsRef shape);
bool isAbsent(mlir::Value value);

/// The op that gives `value`, if it has one use and that is in the same block.
mlir::Operation *getSoleProducer(mlir::Value value);

/// Like getElements, but null also for the first value of a variable.
mlir::DenseElementsAttr getFixedElements(mlir::Value value);

bool getFlag(mlir::Operation *op, llvm::StringRef name);
bool hasOption(mlir::Operation *op, llvm::StringRef name,
               llvm::StringRef value);
bool hasNoActivation(mlir::Operation *op);

/// Whether `op` has f32 results and two operands, and applies no activation.
bool isFloatArithmetic(mlir::Operation *op, llvm::StringRef kind);

/// Whether `op` works on each element alone. The first kind also broadcasts.
bool isBroadcasting(mlir::Operation *op);
bool isElementwise(mlir::Operation *op);

/// Whether the result has the first operand's element type, and that does not
/// tie a quantization to an axis.
bool keepsElements(mlir::Operation *op);

/// Whether `op` is a reshape, squeeze or expand_dims that fits its types.
bool isReshape(mlir::Operation *op);

/// The permutation, if `op` is a transpose with a constant one.
std::optional<Dims> matchTranspose(mlir::Operation *op);

/// Whether a constant shape can ask a reshape for `shape`.
bool canReshapeTo(DimsRef shape);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TRANSFORMS_MATCH_H
