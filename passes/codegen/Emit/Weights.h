//===- Weights.h - Large constants that go around LLVM ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_WEIGHTS_H
#define MLIRD_PASSES_CODEGEN_EMIT_WEIGHTS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Error.h"

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace mlird::codegen {

/// LLVM would copy each constant three times, and lld twice more. So they see
/// only a section that takes no room in a file, and its bytes are appended to
/// the ELF file that they make. The functions are in the order of their use.
class Weights {
public:
  /// Makes declarations of the constants of `module` that are blobs. Runs
  /// before the translation to LLVM IR.
  void take(mlir::ModuleOp module);

  /// Replaces those that LLVM's optimizations have left with parts of one
  /// global. Gives null if there are none.
  llvm::GlobalVariable *define(llvm::Module &code);
  /// Runs once the global has its code model.
  void assignSection(llvm::GlobalVariable &global);

  /// Together these give the section a read-only segment of its own in a
  /// shared library. The script is empty if there are no weights.
  llvm::Error prepareToLink(llvm::MutableArrayRef<char> object) const;
  std::string getLinkerScript() const;

  /// Writes `file`, which is the object or the library, with the weights.
  llvm::Error write(llvm::MutableArrayRef<char> file,
                    llvm::raw_ostream &output) const;

private:
  struct Weight {
    std::string symbol;
    llvm::ArrayRef<char> bytes;
    llvm::Align alignment;
    uint64_t offset = 0;
  };

  /// After `define`, those in the section, in its order.
  std::vector<Weight> weights;
  std::string section;
  uint64_t size = 0;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_WEIGHTS_H
