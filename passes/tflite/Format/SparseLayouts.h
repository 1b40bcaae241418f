//===- SparseLayouts.h - Sparsity as tables ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_SPARSELAYOUTS_H
#define MLIRD_PASSES_TFLITE_FORMAT_SPARSELAYOUTS_H

#include "passes/tflite/Format/Schema.h"
#include "passes/tflite/IR/Sparsity.h"

namespace mlird::tflite::file {

/// The result may still not fit its tensor.
mlir::FailureOr<Sparsity> readSparsity(const schema::SparseLayout &source,
                                       mlir::Location location);

/// `sparsity` fits a tensor.
flatbuffers::Offset<schema::SparseLayout>
writeSparsity(const Sparsity &sparsity,
              flatbuffers::FlatBufferBuilder &builder);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_SPARSELAYOUTS_H
