//===- Memrefs.h - A module's own memrefs -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_MEMREFS_H
#define MLIRD_PASSES_CODEGEN_MEMORY_MEMREFS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen {

/// What a module does with memrefs of its own. They count as freed if it was
/// bufferized and given its deallocations elsewhere.
enum class Memrefs { None, Unfreed, Freed };

/// Keeps what `getMemrefs` gives in an attribute, since later steps add memrefs
/// and take tensors away.
void noteMemrefs(mlir::ModuleOp module);

/// What was noted, or else the answer for `module` as it now is.
Memrefs getMemrefs(mlir::ModuleOp module);

void forgetMemrefs(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_MEMREFS_H
