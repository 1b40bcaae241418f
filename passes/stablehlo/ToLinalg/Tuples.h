//===- Tuples.h - Takes tuples apart and drops tokens -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_TUPLES_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_TUPLES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::stablehlo {

/// The ops that `flattenTuples` leaves none of, so that they need no row.
inline constexpr llvm::StringLiteral flattenedOps[] = {
    "stablehlo.after_all", "stablehlo.create_token",
    "stablehlo.get_tuple_element", "stablehlo.tuple"};

/// Puts the tensors that a tuple holds in its place, depth first. A token holds
/// none: it only orders effects, and the lowered ops run in order anyway.
///
///   func @f(%t: tuple<A, tuple<B, C>>, %token: !stablehlo.token)
///     %inner = get_tuple_element %t[1]
///     call @g(%inner, %token)
///
/// becomes
///
///   func @f(%a: A, %b: B, %c: C)
///     call @g(%b, %c)
mlir::LogicalResult flattenTuples(mlir::ModuleOp module);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_TUPLES_H
