//===- Poison.h - Follows poison through a function -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_POISON_H
#define MLIRD_PASSES_PLAIN_POISON_H

#include "passes/plain/Builder.h"

namespace mlird::plain {

/// The exported byte in which the code sets the bit of each Fate.
constexpr llvm::StringLiteral poisonFatesName = "mlird_poison_fates";

/// Keeps a mask beside each value that may be poison. That has a bool for each
/// lane of a vector, and one for any other value. A null mask is all false.
class PoisonFlow {
public:
  PoisonFlow(Builder &b, mlir::ModuleOp module) : b(b), module(module) {}

  /// Gives the mask that the result of `op` has from its operands, or notes
  /// their fate if it cannot be followed. `b` must be before `op`.
  mlir::Value follow(mlir::Operation *op);
  void setMask(mlir::Value value, mlir::Value mask) {
    if (mask)
      masks[value] = mask;
  }
  /// For the poison that stands for no value yet, as fresh memory does.
  void setUnset(mlir::Value value);

  mlir::Type getMaskType(mlir::Type type);
  /// Makes a mask for `type`. Unless it has the same lanes, one poisons all.
  mlir::Value fit(mlir::Value mask, mlir::Type type);
  /// `second` may itself be poison where `first` is true.
  mlir::Value join(mlir::Value first, mlir::Value second);

private:
  enum Fate : uint8_t {
    /// It has gone to memory, a block or a function, and may yet be discarded.
    Kept = 1,
    /// It has decided a branch or an address, or is an entry point's result.
    Used = 2
  };

  mlir::Value createMask(mlir::Type type, bool isPoison);
  mlir::Value getMask(mlir::Value value);
  mlir::Value followShuffle(mlir::LLVM::ShuffleVectorOp op);
  void note(mlir::OpOperand &use);

  Builder &b;
  mlir::ModuleOp module;
  mlir::LLVM::GlobalOp fates;
  llvm::DenseMap<mlir::Value, mlir::Value> masks;
  llvm::DenseSet<mlir::Value> unset;
};

/// `type` is that of `number`, or a vector of it.
mlir::Value createConstant(Builder &b, mlir::Type type, mlir::Attribute number);
/// Gives `lane` itself if `type` is no vector.
mlir::Value createSplat(Builder &b, mlir::Type type, mlir::Value lane);

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_POISON_H
