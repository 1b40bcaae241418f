//===- Registration.cpp - Everything that passes/ offers ------------------===//

#include "passes/Registration.h"

#include "mlir/IR/DialectRegistry.h"

void mlird::registerDialects(mlir::DialectRegistry &registry) {}

void mlird::registerPasses() {}
