//===- Registration.cpp - The ONNX front end ------------------------------===//

#include "passes/onnx/Registration.h"

#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/Passes.h"

namespace mlird::onnx {

#define GEN_PASS_REGISTRATION
#include "passes/onnx/Passes.h.inc"

void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<OnnxDialect>();
}

void registerPasses() { registerOnnxPasses(); }

} // namespace mlird::onnx
