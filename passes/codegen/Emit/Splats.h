//===- Splats.h - Globals with one value throughout -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_SPLATS_H
#define MLIRD_PASSES_CODEGEN_EMIT_SPLATS_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
} // namespace llvm

/// LLVM has no form for a splat, and would write out each element.
namespace mlird::codegen {

struct Splat {
  std::string global;
  mlir::SplatElementsAttr value;
};

/// Makes the large splats among the globals of `module` zeros, and gives those
/// that were not. Runs before the translation to LLVM IR.
llvm::SmallVector<Splat> takeSplats(mlir::ModuleOp module);

/// Has the loader fill each of them in. Runs before LLVM's optimizations.
void fillWhenLoaded(llvm::Module &code, llvm::ArrayRef<Splat> splats);

/// Zeros take no room in an object only if they are writable. Runs after LLVM's
/// optimizations, which make constants of the globals that nothing writes.
void makeZerosWritable(llvm::Module &code);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_SPLATS_H
