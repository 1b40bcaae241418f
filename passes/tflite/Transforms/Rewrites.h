//===- Rewrites.h - The rewrites of tfl-optimize ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TRANSFORMS_REWRITES_H
#define MLIRD_PASSES_TFLITE_TRANSFORMS_REWRITES_H

#include "passes/tflite/Transforms/Hazards.h"

#include "mlir/IR/PatternMatch.h"

namespace mlird::tflite {

/// What the importer notes about an op's results, such as calibration ranges.
/// It follows the value, not the op.
constexpr llvm::StringLiteral resultNotes = "mlird.tensors";

/// Builds what replaces one op, just before it and at its location.
class Editor {
public:
  /// `warned` holds the locations of elided constants that have been reported.
  Editor(mlir::RewriterBase &rewriter, mlir::Operation *root,
         llvm::DenseSet<mlir::Location> &warned, Hazards &hazards)
      : rewriter(rewriter), root(root), warned(warned), known(hazards) {}

  mlir::Builder &attributes() { return rewriter; }
  Hazards &hazards() { return known; }

  /// The elements of a constant that a rewrite needs. Warns if they were left
  /// out of the text.
  mlir::DenseElementsAttr read(mlir::Value value);

  mlir::Value create(llvm::StringRef kind, mlir::Type type,
                     mlir::ValueRange operands,
                     llvm::ArrayRef<mlir::NamedAttribute> options = {});
  /// Copies `op` with other operands, and with another type if one is given.
  mlir::Value copy(mlir::Operation *op, mlir::ValueRange operands,
                   mlir::Type type = {});

  mlir::Value constant(mlir::DenseElementsAttr elements, mlir::Type type = {});
  mlir::Value floats(DimsRef shape, llvm::ArrayRef<float> values);
  mlir::Value indices(DimsRef values);
  mlir::Value none();

  /// Needs canReshapeTo(shape).
  mlir::Value reshape(mlir::Value input, DimsRef shape);
  /// Needs a valid permutation.
  mlir::Value transpose(mlir::Value input, DimsRef permutation);

private:
  mlir::RewriterBase &rewriter;
  mlir::Operation *root;
  llvm::DenseSet<mlir::Location> &warned;
  Hazards &known;
};

/// Whether a constant of `type` may be made from `sources`: it is tiny, or no
/// larger than those of them that have no other use.
bool keepsFileSmall(mlir::Type type, mlir::ValueRange sources);

/// Gives a value of the same type to replace the result of `op`, or builds
/// nothing and gives null. `op` is any op that has a kind, and operands.
using Rewrite = mlir::Value(mlir::Operation *op, Editor &editor);

// Activations.cpp
Rewrite fuseActivation, mergeClamps;
// Broadcasts.cpp
Rewrite dropBroadcast;
// Compounds.cpp
Rewrite recognizeCompound;
// Elementwise.cpp
Rewrite cancelAcrossElementwise, shareLayoutChange;
// Fold.cpp
Rewrite foldConstant;
// Identities.cpp
Rewrite dropIdentity;
// Layout.cpp
Rewrite simplifyTranspose, simplifyReshape, absorbReshapeIntoReduction;
// Matmuls.cpp
Rewrite absorbTransposeIntoMatmul, absorbReshapeIntoMatmul,
    convertMatmulToFullyConnected;
// Slices.cpp
Rewrite convertStridedSlice, mergeSlices;
// Weights.cpp
Rewrite fuseIntoPrecedingLayer, fuseIntoFollowingLayer, mergeConstantSteps,
    fusePadding;

/// An op, followed by ops that only move its elements. Each has one use.
struct Chain {
  /// Follows `value` back through reshapes and, if asked, transposes.
  Chain(mlir::Value value, bool throughTransposes);
  /// Applies the same moves to `value`.
  mlir::Value replay(mlir::Value value, Editor &editor) const;

  mlir::Operation *head;
  llvm::SmallVector<mlir::Operation *> moves;
};

/// The bounds of a slice, if they are constant and lie within its input.
struct Slice {
  Dims begin;
  /// -1 takes the rest of a dynamic dimension.
  Dims size;
};
std::optional<Slice> matchSlice(mlir::Operation *op);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TRANSFORMS_REWRITES_H
