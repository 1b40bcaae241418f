//===- LargeGlobals.h - Globals beyond the reach of code --------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_LARGEGLOBALS_H
#define MLIRD_PASSES_CODEGEN_EMIT_LARGEGLOBALS_H

#include "llvm/Support/Error.h"

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace mlird::codegen {

/// Code reaches data within 2 GiB, which all objects of a program share. If the
/// globals of `code` take much of that, moves them out of the way of the rest
/// and addresses them in full. Runs after LLVM's optimizations. `weights` is
/// null, or a global whose values LLVM does not see.
llvm::Error placeLargeGlobals(llvm::Module &code,
                              const llvm::GlobalVariable *weights);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_LARGEGLOBALS_H
