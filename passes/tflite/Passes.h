//===- Passes.h - Passes on TFLite graphs -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_PASSES_H
#define MLIRD_PASSES_TFLITE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::tflite {

class TFLDialect;

/// A dialect extension, which declares the ops that have a pure row.
void declarePureOperators(mlir::MLIRContext *context, TFLDialect *dialect);

#define GEN_PASS_DECL
#include "passes/tflite/Passes.h.inc"

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_PASSES_H
