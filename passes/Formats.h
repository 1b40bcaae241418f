//===- Formats.h - Which front end a module is for --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_FORMATS_H
#define MLIRD_PASSES_FORMATS_H

#include "passes/lowering/Driver/FrontEnd.h"

#include "mlir/Pass/PassManager.h"

namespace mlird {

struct Format {
  /// The prefixes of its ops and attributes.
  std::array<llvm::StringRef, 3> dialects;
  /// Adds the passes that lower it.
  void (*addPasses)(mlir::OpPassManager &);
  std::unique_ptr<lowering::FrontEnd> (*createFrontEnd)();
};

llvm::ArrayRef<Format> getFormats();

/// Null for a module of no front end, such as a lowered one.
const Format *findFormat(mlir::ModuleOp module);

/// The conventions of `format`, or for null those of upstream's dialects.
std::unique_ptr<lowering::FrontEnd> createFrontEnd(const Format *format);

} // namespace mlird

#endif // MLIRD_PASSES_FORMATS_H
