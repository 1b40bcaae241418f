//===- Lifetimes.h - When buffers are in use, and where ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_LIFETIMES_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_LIFETIMES_H

#include "passes/codegen/Memory/BufferGroups.h"

namespace mlird::codegen {

/// The span of a function in which a group has buffers.
struct Lifetime {
  const BufferGroup *group;
  /// The op with which it starts. Its block holds the whole span.
  mlir::Operation *first;
  /// Positions in a walk through the function.
  int64_t begin, end;
  /// How many buffers are in use at once.
  int64_t count;
};

/// Each source must be an allocation, and an exit counts as a free at the end
/// of the function. Leaves out a group unless each buffer is freed once on
/// every path.
llvm::SmallVector<Lifetime>
findLifetimes(mlir::func::FuncOp function,
              llvm::ArrayRef<const BufferGroup *> groups);

/// A piece of memory that is in use from `begin` to `end`, both included.
struct Claim {
  int64_t begin, end, bytes;
  int64_t offset = 0;
};

/// Sets the offsets, so that no two claims overlap while both are in use.
/// Returns the bytes that they take in all.
int64_t assignOffsets(llvm::MutableArrayRef<Claim> claims);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_LIFETIMES_H
