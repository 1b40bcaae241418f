//===- ImportMetadata.h - What a file says beside its graphs ----*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_IMPORTMETADATA_H
#define MLIRD_PASSES_TFLITE_FORMAT_IMPORTMETADATA_H

#include "passes/tflite/Format/ImportSubgraph.h"

namespace mlird::tflite::file {

/// Puts the description, the metadata and the associated files on `module`.
mlir::LogicalResult importMetadata(const schema::Model &source,
                                   ImportedModel &model, mlir::ModuleOp module);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_IMPORTMETADATA_H
