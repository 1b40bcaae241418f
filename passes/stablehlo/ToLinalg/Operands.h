//===- Operands.h - What StableHLO's operators have in common ---*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_OPERANDS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_OPERANDS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::stablehlo {

/// The declared element type of the first result; `none` after an error.
mlir::Type getResultElementType(lowering::Emitter &b, lowering::Node &node);

/// The declared shape of the first result, which must be static.
lowering::Shape getResultShape(lowering::Emitter &b, lowering::Node &node);

/// A required list of integers.
llvm::SmallVector<int64_t> getIntegerList(lowering::Emitter &b,
                                          lowering::Node &node,
                                          llvm::StringRef name);

/// Checks that `dimensions` are distinct and in [0, rank).
bool checkDimensions(lowering::Emitter &b, llvm::ArrayRef<int64_t> dimensions,
                     int64_t rank, llvm::StringRef name);

/// Checks `dimensions` in that way, and gives the others, in order.
llvm::SmallVector<int64_t>
getOtherDimensions(lowering::Emitter &b, llvm::ArrayRef<int64_t> dimensions,
                   int64_t rank, llvm::StringRef name);

/// Checks that `inputs` have one shape, and gives them with the same sizes.
lowering::Tensors requireSameShape(lowering::Emitter &b,
                                   llvm::ArrayRef<lowering::Tensor> inputs);

/// The two inputs of an elementwise op, which must have one shape. Those of a
/// chlo.broadcast_* op need not, and come ready to broadcast as in numpy.
lowering::Tensors getBinaryInputs(lowering::Emitter &b, lowering::Node &node);

/// The element of a tensor that must have rank 0.
lowering::Scalar getOnlyElement(lowering::Emitter &b,
                                const lowering::Tensor &x);

/// A start index of any integer type, clamped to [0, last].
lowering::Dim clampStart(lowering::Emitter &b, lowering::Scalar start,
                         lowering::Dim last);

/// Region `index`, which has one block. The regions of a custom call are the
/// bodies of its `called_computations`. Null after an error.
mlir::Region *getBody(lowering::Emitter &b, lowering::Node &node,
                      unsigned index);

/// Lowers region `index` in place. There are `resultCount` results, also after
/// an error.
lowering::Tensors lowerBody(lowering::Emitter &b, lowering::Node &node,
                            unsigned index,
                            llvm::ArrayRef<lowering::Tensor> arguments,
                            size_t resultCount);

/// The same for a region over tensors of rank 0, as a function of scalars.
lowering::Scalars applyBody(lowering::Emitter &b, lowering::Node &node,
                            unsigned index,
                            llvm::ArrayRef<lowering::Scalar> arguments,
                            size_t resultCount);

/// `x` in the element type of argument `argument` of region `index`. A reducer
/// may compute in a wider type than its inputs have.
lowering::Scalar promoteForBody(lowering::Emitter &b, lowering::Node &node,
                                unsigned index, unsigned argument,
                                lowering::Scalar x);

/// The next accumulators, from the reducer in region `index`. The elements are
/// promoted for it.
lowering::Scalars combineWithBody(lowering::Emitter &b, lowering::Node &node,
                                  unsigned index,
                                  llvm::ArrayRef<lowering::Scalar> accumulators,
                                  llvm::ArrayRef<lowering::Scalar> elements);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_OPERANDS_H
