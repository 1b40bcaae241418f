//===- Workarounds.h - For bugs in upstream MLIR ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_WORKAROUNDS_WORKAROUNDS_H
#define MLIRD_PASSES_WORKAROUNDS_WORKAROUNDS_H

// This file lists every bug of upstream that mlird works around, each under a
// name in brackets. tests/passes/workarounds/upstream-bugs.py shows under the
// same name that upstream still has it, and so fails when a workaround can go.
//
// Most have a function below. These are avoided by how other code works:
//
// - [scalar-transpose] See ScalarTranspose.h.
// - [loop-yields-twice] One-shot bufferization lets two results of a loop share
//   a buffer, and then writes to one. codegen/Memory has its own analysis.
// - [while-writes-input] It lets an scf.while write to a buffer that the body
//   only borrowed. Likewise.
// - [empty-reduction] It does not copy the first value of a reduction whose
//   body ignores it, though there may be no terms. Likewise.
// - [lost-assertion] A failed cf.assert prints to the buffer of standard
//   output, which the abort loses. codegen/ToLLVM/Assertions.cpp lowers it.
// - [log1p-precision] convert-math-to-llvm takes log(1 + x) for log1p. The
//   pipeline turns that off.
// - [tiled-pad-type] Tiling a pad by constants gives a result of another type.
//   tiling/Tiling.cpp casts it back.
// - [tiled-falling-index] A tile's operands are sliced from the index of its
//   first iteration to that of its last. tiling/Legality.cpp declines an op
//   with an index that falls.
// - [tiled-empty-loop] A size of 0 is taken for a loop that is not tiled.
//   tiling/Legality.cpp declines an op without elements.
// - [sum-by-halves] LLVM's x86 back end takes an integer sum of ever shorter
//   halves for vpdpbusd or psadbw, and then adds too few of their lanes.
//   codegen/Kernels/SplitReduction.cpp uses vector.reduction.

#include "support/DiagnosticCode.h"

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
/// [masked-transfer] It leaves out the folder of vector.transfer_write, which
/// ignores masks. It also lowers vector.mask, as that pass would fold.
///
/// Run `defuseScalarFolders` first.
mlir::LogicalResult canonicalize(mlir::ModuleOp module);

/// Rewrites the ops whose folders give wrong values. It must come before any
/// greedy rewrite or dialect conversion, since both fold.
///
/// - [complex-folders] They apply the algebra of real numbers: log(exp(z)),
///   (z - w) + w, z + 0 and z * 1 become z. Complex ops are expanded to real
///   ones.
/// - [atan2-of-zeros] math.atan2 of two zeros becomes NaN.
/// - [int-to-bf16] A constant integer is rounded to bf16 at once, and any other
///   by way of f32. Both now go through f32, as they do in the frameworks.
///
/// lowering/Core emits forms that these folders do not match, for the sake of
/// users who run upstream's passes on what a front end gives.
mlir::LogicalResult defuseScalarFolders(mlir::ModuleOp module);

/// Whether the folder of `op` may be used. It is false where [complex-folders],
/// [atan2-of-zeros] or [masked-transfer] would apply.
bool foldsExactly(mlir::Operation *op);

/// Rewrites these ops in terms of arith:
///
/// - [isnormal-widened] math-extend-to-supported-types asks whether a narrow
///   float is normal after it has widened it.
/// - [clampf-bounds] math-expand-ops swaps the bounds of math.clampf.
/// - [ceildivs-least] The lowering of index.ceildivs negates its dividend,
///   which gives the wrong sign for the least one.
mlir::LogicalResult expandScalarOps(mlir::ModuleOp module);

/// - [switch-32-bits] The lowering of scf.index_switch compares 32 bits. This
///   numbers the cases from 0.
/// - [for-overflow] If the variable of an scf.for overflows, the folders stop
///   the loop and the lowering runs on. This widens a narrow variable, and
///   loops/Analysis gives such a loop no trip count.
/// - [scope-blocks] A memref.alloca_scope that holds a loop becomes invalid
///   when the loop is lowered. This inlines those that allocate nothing.
mlir::LogicalResult repairControlFlow(mlir::ModuleOp module);

/// Inlines the other scopes, which upstream's deallocation must still see.
mlir::LogicalResult lowerAllocaScopes(mlir::ModuleOp module);

/// [liveness-escape] Stands in for `optimize-allocation-liveness`, which
/// crashes if an alias of a buffer leaves its block. Moves a memref.dealloc up
/// to the buffer's last use, if all its uses are plain.
mlir::LogicalResult freeBuffersEarly(mlir::ModuleOp module);

/// [free-memory-space] The lowering hands `free` a pointer into another memory
/// space, which is invalid. This casts it first.
mlir::LogicalResult freeInDefaultSpace(mlir::ModuleOp module);

/// Gives an error for the first of these:
///
/// - [truncf-rounding] The rounding mode of an arith.truncf becomes a promise
///   about the processor's mode, which nothing sets.
/// - [packed-vectors] A vector of i1 is loaded as bits, from a memref that has
///   a byte for each.
mlir::LogicalResult refuseMiscompiledOps(mlir::ModuleOp module);

/// [unknown-dialect] The inliner and math-extend-to-supported-types crash on an
/// op of an unregistered dialect. This gives an error for the first.
mlir::LogicalResult refuseUnknownDialects(mlir::ModuleOp module);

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

/// [tiled-pad-constant] Tiling crashes on a pad whose value is a constant in
/// its own region. This moves the constant in front of the pad.
void hoistPaddingValue(mlir::RewriterBase &rewriter, mlir::tensor::PadOp pad);

/// [softmax-types] The parts of a linalg.softmax take their sizes from its
/// input and their type from its output. This casts the output to the input's
/// type first.
mlir::LogicalResult decomposeSoftmax(mlir::RewriterBase &rewriter,
                                     mlir::linalg::SoftmaxOp softmax);

/// [dim-out-of-range] A `dim` op with a constant index outside the rank
/// verifies, and then crashes the code that works out sizes. This reports each
/// in `scope`.
mlir::LogicalResult checkDimOps(mlir::Operation *scope, ErrorCode code);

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
