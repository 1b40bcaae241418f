//===- BufferGroups.h - Which memrefs may be the same buffer ----*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_BUFFERGROUPS_H
#define MLIRD_PASSES_CODEGEN_MEMORY_BUFFERGROUPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::codegen {

/// The memrefs of a function that are linked by views, loops and branches.
struct BufferGroup {
  /// The members that are made from no other, such as allocations, arguments
  /// and the results of calls.
  llvm::SmallVector<mlir::Value, 1> sources;
  /// The uses through which a member leaves the group, such as a return.
  llvm::SmallVector<mlir::OpOperand *, 1> exits;
  llvm::SmallVector<mlir::Operation *, 1> frees;
  /// All other uses, but for those that only make another member.
  llvm::SmallVector<mlir::OpOperand *> accesses;
};

/// In the order of the function.
std::vector<BufferGroup> findBufferGroups(mlir::func::FuncOp function);

/// Whether the op of `use` may write to that memref.
bool mayWrite(mlir::OpOperand &use);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_BUFFERGROUPS_H
