//===- Passes.h - Workarounds as passes -------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_WORKAROUNDS_PASSES_H
#define MLIRD_PASSES_WORKAROUNDS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::workarounds {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/workarounds/Passes.h.inc"

} // namespace mlird::workarounds

#endif // MLIRD_PASSES_WORKAROUNDS_PASSES_H
