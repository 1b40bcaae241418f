//===- Passes.h - Passes on TFLite graphs -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_PASSES_H
#define MLIRD_PASSES_TFLITE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::lowering {
class FrontEnd;
} // namespace mlird::lowering

namespace mlird::tflite {

class TFLDialect;

/// A dialect extension, which declares the ops that have a pure row.
void declarePureOperators(mlir::MLIRContext *context, TFLDialect *dialect);

/// The operators and conventions that tfl-to-linalg uses.
std::unique_ptr<lowering::FrontEnd> createFrontEnd();

/// The names of the ops that tfl-to-linalg lowers.
std::vector<std::string> listOperators();
/// Those of them that it also lowers on quantized tensors.
std::vector<std::string> listQuantizedOperators();

#define GEN_PASS_DECL
#include "passes/tflite/Passes.h.inc"

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_PASSES_H
