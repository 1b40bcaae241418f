//===- Passes.h - Tiling without a script -----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TILING_PASSES_H
#define MLIRD_PASSES_TILING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::tiling {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/tiling/Passes.h.inc"

} // namespace mlird::tiling

#endif // MLIRD_PASSES_TILING_PASSES_H
