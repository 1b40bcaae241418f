//===- SharedLibrary.h - From an object to a shared library -----*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_SHAREDLIBRARY_H
#define MLIRD_PASSES_CODEGEN_EMIT_SHAREDLIBRARY_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Triple;
} // namespace llvm

namespace mlird::codegen {

class Weights;

/// Fails unless the names of the target's C libraries are known.
llvm::Error checkHasSharedLibraries(const llvm::Triple &triple);

/// Links the file `object` with no library of the target at hand. `declared`
/// has the names that its source declares, which the program may define.
llvm::Error linkSharedLibrary(llvm::StringRef object,
                              const llvm::Triple &triple,
                              const llvm::StringSet<> &declared,
                              const Weights &weights,
                              llvm::raw_ostream &output);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_SHAREDLIBRARY_H
