//===- Reduction.h - Reductions over any set of axes ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_REDUCTION_H
#define MLIRD_PASSES_LOWERING_BUILDERS_REDUCTION_H

#include "passes/lowering/Builders/Axes.h"

namespace mlird::lowering {

/// Gives the next accumulators from the present ones, one element of each
/// input, and the position of those elements.
using Combiner = llvm::function_ref<Scalars(llvm::ArrayRef<Scalar> accumulators,
                                            llvm::ArrayRef<Scalar> elements,
                                            llvm::ArrayRef<Dim> position)>;

/// Reduces `inputs`, which have one shape, to a result for each initial value.
Tensors reduce(Emitter &b, llvm::ArrayRef<Tensor> inputs, const Axes &axes,
               llvm::ArrayRef<Scalar> initial, Combiner combine);

enum class Reduction {
  Sum,
  Prod,
  Max,
  Min,
  Mean,
  L1,
  L2,
  SumSquare,
  LogSum,
  LogSumExp
};

/// The result has the element type of `x`. Narrow floats accumulate in f32.
/// NaN wins in any position. On bool, Max is "any" and Min is "all".
Tensor reduce(Emitter &b, Reduction kind, const Tensor &x, const Axes &axes);

enum class Extreme { Max, Min };
enum class Tie { First, Last };
enum class NaNRule { Wins, Skipped };

/// The position along `axis` of the greatest or least element.
Tensor argExtreme(Emitter &b, Extreme extreme, Tie tie, const Tensor &x,
                  Dim axis, bool keepDims, mlir::Type indexType,
                  NaNRule nanRule = NaNRule::Wins);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_REDUCTION_H
