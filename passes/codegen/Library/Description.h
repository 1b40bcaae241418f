//===- Description.h - What a compiled model says of itself -----*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_DESCRIPTION_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_DESCRIPTION_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/JSON.h"

namespace mlird::codegen {

/// The JSON of docs/reference/c-interface.md, which a module keeps in an
/// attribute. Each step adds what it finds out. Empty if there is none.
llvm::json::Object getDescription(mlir::ModuleOp module);
void setDescription(mlir::ModuleOp module, llvm::json::Object description);
llvm::StringRef getDescriptionText(mlir::ModuleOp module);

/// The entries of `description`, by their symbols.
llvm::StringMap<llvm::json::Object *>
indexEntries(llvm::json::Object &description);

/// Fails, with the reasons, unless an instance can call some entry point.
mlir::LogicalResult checkHasInstances(mlir::ModuleOp module);

/// Gives "mlird_PREFIX_" and `name`, which no PREFIX_NAME starts like.
std::string getLibrarySymbol(llvm::StringRef prefix, const llvm::Twine &name);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_DESCRIPTION_H
