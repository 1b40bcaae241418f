//===- Passes.h - The passes over all front ends ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_PASSES_H
#define MLIRD_PASSES_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/Passes.h.inc"

} // namespace mlird

#endif // MLIRD_PASSES_PASSES_H
