//===- Passes.h - The tfl-to-linalg pass ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_TOLINALG_PASSES_H
#define MLIRD_PASSES_TFLITE_TOLINALG_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::tflite {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/tflite/ToLinalg/Passes.h.inc"

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_TOLINALG_PASSES_H
