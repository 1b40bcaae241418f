//===- ExternalData.h - The files beside a model ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_EXTERNALDATA_H
#define MLIRD_PASSES_ONNX_FORMAT_EXTERNALDATA_H

#include "passes/onnx/Format/Import.h"
#include "passes/onnx/Format/Schema.h"

#include "llvm/ADT/DenseMap.h"

namespace mlird::onnx::importer {

/// Each file's contents, by its location as the model spells it.
using ExternalFiles = llvm::DenseMap<llvm::StringRef, llvm::StringRef>;

/// Asks once for every file in `uses`, and reports at `loc` each one that is
/// missing or fails its checksum. Asks for none if a path leaves the model's
/// folder.
std::optional<ExternalFiles> readExternalFiles(llvm::ArrayRef<ExternalUse> uses,
                                               FileReader readFile,
                                               mlir::Location loc);

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_EXTERNALDATA_H
