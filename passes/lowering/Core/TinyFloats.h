//===- TinyFloats.h - Floats under 16 bits ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_TINYFLOATS_H
#define MLIRD_PASSES_LOWERING_CORE_TINYFLOATS_H

#include "passes/lowering/Core/Scalar.h"

/// LLVM has no arithmetic on these, so they are taken apart and put together as
/// integers.
namespace mlird::lowering {

/// What becomes of a number beyond the range of an 8-bit float.
enum class Overflow {
  /// Infinity if the type has it, and otherwise NaN.
  Special,
  Saturate,
  /// The same, but infinity gives NaN in the types without negative zero.
  SaturateFinite
};

bool isTinyFloat(mlir::Type type);

/// Gives an f32.
Scalar decodeTinyFloat(Emitter &b, Scalar x);

/// Rounds to nearest even.
Scalar encodeTinyFloat(Emitter &b, Scalar x, mlir::Type type,
                       Overflow overflow);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_TINYFLOATS_H
