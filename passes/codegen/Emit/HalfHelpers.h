//===- HalfHelpers.h - Conversions of f16 and bf16 --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_HALFHELPERS_H
#define MLIRD_PASSES_CODEGEN_EMIT_HALFHELPERS_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlird::codegen {

/// Where a CPU cannot convert f16 or bf16, LLVM calls functions that only
/// recent versions of libgcc have. This gives `code` local ones, if it has such
/// values.
llvm::Error addHalfHelpers(llvm::Module &code);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_HALFHELPERS_H
