//===- InPlace.h - Uses a variable's own memory -----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_INPLACE_H
#define MLIRD_PASSES_CODEGEN_MEMORY_INPLACE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::codegen {

/// The accessors of a global that changes.
struct Accessors {
  /// Returns the global's own memory.
  mlir::func::FuncOp load;
  /// Like `load`, but notes that the state has changed.
  mlir::func::FuncOp change;
  /// Copies its argument.
  mlir::func::FuncOp store;
  /// Whether each store allocates, so that the memory moves.
  bool isOnHeap = false;
};

/// By the names of their `load` and `store`.
using AccessorMap = llvm::DenseMap<mlir::StringAttr, const Accessors *>;

/// Each load in `function` must be followed by a clone, which alone uses it.
/// Removes those clones, and the stores, wherever that changes no value and no
/// failure can leave a variable half updated:
///
///   %g = call @load.g()                   %g = call @load.g()
///   %old = bufferization.clone %g         call @change.g()
///   %new = memref.alloc()            =>   linalg.add ins(%g, %x) outs(%g)
///   linalg.add ins(%old, %x) outs(%new)
///   call @store.g(%new)
void accessInPlace(mlir::func::FuncOp function, const AccessorMap &accessors);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_INPLACE_H
