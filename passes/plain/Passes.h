//===- Passes.h - The passes of the plain path ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_PASSES_H
#define MLIRD_PASSES_PLAIN_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::plain {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/plain/Passes.h.inc"

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_PASSES_H
