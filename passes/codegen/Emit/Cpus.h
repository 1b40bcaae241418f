//===- Cpus.h - The CPU of each function ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_CPUS_H
#define MLIRD_PASSES_CODEGEN_EMIT_CPUS_H

#include "passes/codegen/Target/Settings.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlird::codegen {

/// On a function that runs only on a CPU that is too old for its other copies.
constexpr llvm::StringLiteral fallbackAttribute = "mlird.fallback";

/// Names a CPU in each function, so that the IR means the same to whichever
/// tool compiles it. A function that only the code for one CPU uses gets that
/// CPU, so the passes that make new functions need not know of the variants.
void assignCpus(llvm::Module &code, const Targets &targets);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_CPUS_H
