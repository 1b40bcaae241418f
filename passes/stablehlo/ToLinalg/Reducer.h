//===- Reducer.h - The region of reduce and reduce_window -------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_REDUCER_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_REDUCER_H

#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::stablehlo {

/// Builds the loops of a reduction, from its initial values and its step.
using ReductionBuilder = llvm::function_ref<lowering::Tensors(
    llvm::ArrayRef<lowering::Scalar>, lowering::Combiner)>;

/// Reduces with the node's region. A bf16 sum stops growing after 256 terms, so
/// narrow floats accumulate in f32 and are rounded once:
///
///   %sum = stablehlo.add %total, %x : tensor<bf16>
///
/// becomes
///
///   %term = arith.extf %x : bf16 to f32
///   %sum = arith.addf %total, %term : f32
lowering::Tensors reduceWithBody(lowering::Emitter &b, lowering::Node &node,
                                 llvm::ArrayRef<lowering::Scalar> initial,
                                 ReductionBuilder build);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_REDUCER_H
