//===- Checking.h - Marks code that mlird check calls -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TARGET_CHECKING_H
#define MLIRD_PASSES_CODEGEN_TARGET_CHECKING_H

#include "llvm/ADT/StringRef.h"

namespace mlird::codegen {

/// On a module that takes the plain path, which LLVM must not optimize either.
constexpr llvm::StringLiteral plainAttribute = "mlird.plain";

/// On a module whose instances also call the entry points that pass memrefs.
constexpr llvm::StringLiteral callMemrefsAttribute = "mlird.call_memrefs";

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TARGET_CHECKING_H
