//===- ExactMath.h - Ops that must round as a framework's do ----*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_EXACTMATH_H
#define MLIRD_PASSES_LOWERING_CORE_EXACTMATH_H

#include "llvm/ADT/StringRef.h"

namespace mlird::lowering {

/// On a math op or an arith.mulf whose last bit can decide an integer result
/// or must be a framework's. The code generator then calls libm, and fuses no
/// multiply-add.
inline constexpr llvm::StringLiteral exactAttribute = "mlird.exact";

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_EXACTMATH_H
