//===- Options.h - Options as tables and as attributes ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_OPTIONS_H
#define MLIRD_PASSES_TFLITE_FORMAT_OPTIONS_H

#include "passes/tflite/Format/Operators.h"
#include "passes/tflite/Format/Schema.h"

#include "mlir/IR/Operation.h"

namespace mlird::tflite::file {

/// Reads the options of `source`, whose fields are not verified yet, into
/// `options`.
mlir::LogicalResult
readOptions(const schema::Operator &source, const OperatorInfo &info,
            mlir::TypeRange results, flatbuffers::Verifier &verifier,
            mlir::Location location, mlir::NamedAttrList &options);

/// Gives a null offset for an op that needs no table. Refuses an option that
/// the table has no field for.
mlir::FailureOr<flatbuffers::Offset<schema::Opaque>>
writeOptions(mlir::Operation *op, const OperatorInfo &info,
             flatbuffers::FlatBufferBuilder &builder);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_OPTIONS_H
