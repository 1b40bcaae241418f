//===- Optimize.h - LLVM's passes -------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_OPTIMIZE_H
#define MLIRD_PASSES_CODEGEN_EMIT_OPTIMIZE_H

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace mlird::codegen {

/// Runs most of -O2 on the functions that have plain loops, and a few passes on
/// the others.
void optimize(llvm::Module &code, llvm::TargetMachine &machine);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_OPTIMIZE_H
