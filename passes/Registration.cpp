//===- Registration.cpp - Everything that passes/ offers ------------------===//

#include "passes/Registration.h"

#include "passes/onnx/IR/OnnxDialect.h"

#include "mlir/IR/DialectRegistry.h"

void mlird::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<onnx::OnnxDialect>();
}

void mlird::registerPasses() {}
