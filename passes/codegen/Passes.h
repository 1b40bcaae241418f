//===- Passes.h - Passes for native code ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_PASSES_H
#define MLIRD_PASSES_CODEGEN_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::codegen {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/codegen/Passes.h.inc"

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_PASSES_H
