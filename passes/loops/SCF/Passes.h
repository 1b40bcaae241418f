//===- Passes.h - Passes on scf loops ---------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_SCF_PASSES_H
#define MLIRD_PASSES_LOOPS_SCF_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::loops {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/loops/SCF/Passes.h.inc"

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_SCF_PASSES_H
