//===- Workarounds.h - For bugs in upstream MLIR ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_WORKAROUNDS_WORKAROUNDS_H
#define MLIRD_PASSES_WORKAROUNDS_WORKAROUNDS_H

// docs/workarounds.md lists every bug by the name in brackets. For each,
// tests/passes/workarounds shows that upstream still has it, so a test fails
// when its workaround can go.

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird::workarounds {

/// Stands in for `canonicalize`, with the folders and only those patterns that
/// random programs have tested. Among the others:
///
/// - [while-move-if-down] One takes a value that scf.condition passes twice
///   from the wrong branch of an scf.if.
/// - [for-cast] One fixes a loop's state at its first size.
/// - [index-cast-pair] Two drop a cast from index to a narrow integer and back.
/// - [slice-constant-size] Those that make the sizes of a slice static drop the
///   wrong dimension if one becomes 1.
/// - [empty-slice-at-end] They also make slices of no elements at the end of a
///   tensor, which the verifier refuses.
///
/// Run `defuseScalarFolders` first.
mlir::LogicalResult canonicalize(mlir::ModuleOp module);

/// Rewrites the ops whose folders give wrong values. It must come before any
/// greedy rewrite or dialect conversion, since both fold.
///
/// - [complex-folders] They apply the algebra of real numbers: log(exp(z)) and
///   (z - w) + w become z. Complex ops are expanded to real ones.
/// - [atan2-of-zeros] math.atan2 of two zeros becomes NaN.
mlir::LogicalResult defuseScalarFolders(mlir::ModuleOp module);

/// [expm1-precision] Upstream's exp(x) - 1 loses every digit of a small x.
/// This calls libm.
mlir::LogicalResult lowerExpm1(mlir::ModuleOp module);

/// Stands in for `expand-strided-metadata`, and makes a memref.reinterpret_cast
/// of each subview, expand_shape and collapse_shape. The module need not be
/// valid yet, as bufferization can leave an [empty-slice-at-end].
///
/// - [expand-two-dynamic] Upstream crashes on an expansion into two dynamic
///   sizes.
/// - [subview-unit-stride] It cannot tell which unit dimension a strided slice
///   drops.
mlir::LogicalResult lowerViews(mlir::ModuleOp module);

/// [unpack-as-slice] Upstream lowers a pack or an unpack of one tile as a plain
/// slice, also where the tile's dimension has to move.
mlir::LogicalResult lowerPack(mlir::RewriterBase &rewriter,
                              mlir::linalg::PackOp pack);
mlir::LogicalResult lowerUnPack(mlir::RewriterBase &rewriter,
                                mlir::linalg::UnPackOp unpack);

/// Copies the slices that `function` returns or passes to a callee, for the
/// sake of users who run `one-shot-bufferize` on what a front end gives.
///
/// [escaping-view] At a function's boundary it copies a view only if a static
/// stride or the offset is off. So x[:, :n] is cast from strided<[4, 1]> to
/// memref<3x?xf32>, and whatever copies or reshapes that reads the wrong
/// elements.
///
///   %0 = tensor.extract_slice ...        %0 = tensor.extract_slice ...
///   return %0 : tensor<3x?xf32>     =>   %1 = linalg.copy ins(%0) ...
///                                        return %1 : tensor<3x?xf32>
void copyEscapingViews(mlir::Operation *function);

} // namespace mlird::workarounds

#endif // MLIRD_PASSES_WORKAROUNDS_WORKAROUNDS_H
