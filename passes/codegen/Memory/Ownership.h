//===- Ownership.h - Decides which tensors share a buffer -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_OWNERSHIP_H
#define MLIRD_PASSES_CODEGEN_MEMORY_OWNERSHIP_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::codegen {

/// Inserts copies into `function`, so that every op can then write to the
/// buffer of its destination. With `insertsFrees`, it also frees each buffer
/// after its last use. One pass over the ops does both, because each buffer has
/// one owner at any time:
///
/// - A function borrows its arguments and constants, and never writes to them.
/// - A loop borrows what it captures. So does a branch, unless nothing uses the
///   buffer after it, in which case each of its regions owns the buffer.
/// - A loop's state, and whatever a region yields or a function returns, is a
///   dense buffer of its own: the operand's if this is the last use, or a copy.
///
///   %a = ...                               %a = ...
///   %b = tensor.insert %x into %a          %c = alloc_tensor() copy(%a)
///   %y = tensor.extract %a          =>     %b = tensor.insert %x into %c
///   return %b                              %y = tensor.extract %a
///                                          dealloc_tensor %a
///                                          return %b
///
/// Afterwards the ops must be bufferized as they stand: they no longer have the
/// semantics of values, and one whose result is unused may still be needed.
mlir::LogicalResult
assignOwnership(mlir::func::FuncOp function, bool insertsFrees,
                const mlir::SymbolTable &symbols,
                const mlir::bufferization::BufferizationOptions &options);

/// Whether the memref `buffer` comes from a call and at once becomes a writable
/// tensor, which then owns it. The load of a variable has this form.
bool isAdopted(mlir::Value buffer);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_OWNERSHIP_H
