//===- Buffers.h - The buffers behind a function's tensors ------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_BUFFERS_H
#define MLIRD_PASSES_CODEGEN_MEMORY_BUFFERS_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <deque>

namespace mlird::codegen {

/// One allocation, at the current point of a walk through its function.
struct Buffer {
  /// The block whose ops may write to it. Blocks inside that one only borrow.
  /// Null if nothing may.
  mlir::Block *home = nullptr;
  /// The tensor to free. Null if the function borrows it, or has passed it on.
  mlir::Value owner;
  /// The uses of its tensors that are still to come in `home`.
  llvm::DenseSet<mlir::OpOperand *> pending;
  /// Those of its tensors that are not all of it, in order of definition.
  llvm::SmallVector<mlir::Value> parts;
  /// Whether some op relies on its being dense, which matters for the state of
  /// a loop: otherwise that may be a slice of another buffer.
  bool mustBeDense = false;
};

/// Where the elements of a tensor lie.
struct View {
  Buffer *buffer = nullptr;
  bool isWhole = true;
  /// Row-major without gaps, and at offset 0.
  bool isDense = true;
  /// Nothing has been written to it, so a copy needs no elements.
  bool isUndefined = false;
  /// Set if it has exactly the memory of that op's result.
  mlir::tensor::ExtractSliceOp slice;
};

/// Tracks the view of each tensor and the uses of each buffer, and makes the
/// copies that operands need. Each use is `release`d when its op is done.
class Buffers {
public:
  /// Gives `tensor` a new buffer, which its block may write to if `isWritable`,
  /// and must free or pass on if `isOwned`.
  View &defineBuffer(mlir::Value tensor, bool isWritable, bool isOwned);
  void defineView(mlir::Value tensor, View view);
  /// Has no buffer if `tensor` has not been defined.
  View getView(mlir::Value tensor) const { return views.lookup(tensor); }

  /// Whether the op of `operand` may write to it and change no other tensor.
  /// `isHarmless` names other uses that do not mind.
  bool canWrite(mlir::OpOperand &operand,
                llvm::function_ref<bool(mlir::OpOperand &)> isHarmless = {});

  /// If only slices keep `operand` from being written, copies those for their
  /// later uses, which is cheaper than copying the whole.
  void moveSlicesAway(mlir::OpOperand &operand);

  /// Replaces `operand` with a dense buffer of its own.
  mlir::LogicalResult copy(mlir::OpOperand &operand, bool needsElements = true);

  /// Hands a dense buffer over to the op of `operand`, which then owns it.
  mlir::LogicalResult handOver(mlir::OpOperand &operand);

  /// Notes that an op in `block` has made a use of `buffer`.
  void release(Buffer *buffer, mlir::OpOperand &use, mlir::Block *block);

  /// Gives up the buffers of `block` that have lost their last use since the
  /// previous call, and returns their owners.
  llvm::SmallVector<mlir::Value> takeUnused(mlir::Block *block);

  /// Moves `buffer` into `block`, where it has `uses`.
  void moveInto(Buffer *buffer, mlir::Value owner, mlir::Block *block,
                llvm::ArrayRef<mlir::OpOperand *> uses);

private:
  mlir::Value createCopy(mlir::Value tensor, mlir::Operation *before,
                         bool needsElements);
  bool isOverwritten(mlir::OpOperand &use, View view) const;
  bool isElsewhere(mlir::OpOperand &use, mlir::OpOperand &written) const;

  std::deque<Buffer> buffers;
  llvm::DenseMap<mlir::Value, View> views;
  /// For each block, the buffers that may have no use left.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<Buffer *>> touched;
};

/// Whether `insert` writes to the very elements that `slice` took.
bool putsBack(mlir::tensor::InsertSliceOp insert,
              mlir::tensor::ExtractSliceOp slice);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_BUFFERS_H
