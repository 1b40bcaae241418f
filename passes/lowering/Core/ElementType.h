//===- ElementType.h - Element types, as the source spells them -*- C++ -*-===//
//
// Lowered IR is signless, but operators need to know what the bits mean. So
// scalars and tensors carry the source's element type beside their value.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_ELEMENTTYPE_H
#define MLIRD_PASSES_LOWERING_CORE_ELEMENTTYPE_H

#include "mlir/IR/Types.h"

namespace mlird::lowering {

/// Signless integers and `index` count as signed, and `i1` as bool.
enum class NumberKind { Float, Signed, Unsigned, Bool, Complex, None };

/// Quantized types, a front end's own types and null are `None`.
NumberKind kindOf(mlir::Type type);

/// Whether `type` is a signed or unsigned integer; bool is not.
bool isInteger(mlir::Type type);

/// Whether tensors of `type` can be lowered: it is a number, or quantized.
bool isStorable(mlir::Type type);

/// The one spelling of an element type: si32 gives i32.
mlir::Type normalizeType(mlir::Type type);

/// The type of a scalar or tensor in lowered IR: signless, and for a quantized
/// type its storage integer.
mlir::Type lowerType(mlir::Type type);

/// f32 for the narrower floats, which compute in it; otherwise `type`.
mlir::Type widenType(mlir::Type type);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_ELEMENTTYPE_H
