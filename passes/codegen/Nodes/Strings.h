//===- Strings.h - Text in the generated code -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_NODES_STRINGS_H
#define MLIRD_PASSES_CODEGEN_NODES_STRINGS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace mlird::codegen {

/// `text` as one line of UTF-8 that a terminal only shows. Tabs and line ends
/// become spaces, and the bytes of anything else that is not printable "\xNN".
std::string makePrintable(llvm::StringRef text);

/// Makes a constant of `text` and a zero byte.
mlir::LLVM::GlobalOp createText(mlir::ImplicitLocOpBuilder &b,
                                const llvm::Twine &name, llvm::StringRef text);

/// Adds C strings to a module, each once, as globals named `prefix` and a
/// number.
class StringPool {
public:
  StringPool(mlir::ModuleOp module, llvm::StringRef prefix)
      : symbols(module), prefix(prefix) {}

  mlir::Value getAddress(mlir::ImplicitLocOpBuilder &b, llvm::StringRef text);

private:
  mlir::SymbolTable symbols;
  std::string prefix;
  llvm::StringMap<mlir::LLVM::GlobalOp> globals;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_NODES_STRINGS_H
