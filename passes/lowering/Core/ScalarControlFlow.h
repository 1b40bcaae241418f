//===- ScalarControlFlow.h - Branches and loops over scalars ----*- C++ -*-===//
//
// For the body of a LoopNest, where each element takes its own way.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_CORE_SCALARCONTROLFLOW_H
#define MLIRD_PASSES_LOWERING_CORE_SCALARCONTROLFLOW_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// Like `select`, but computes only the side that is taken. Both give one type.
Scalar choose(Emitter &b, Scalar condition, llvm::function_ref<Scalar()> ifTrue,
              llvm::function_ref<Scalar()> ifFalse);

/// Applies `step` as long as `condition` holds, and gives the final state. The
/// values keep the types that they have in `initial`.
Scalars
repeatWhile(Emitter &b, llvm::ArrayRef<Scalar> initial,
            llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> condition,
            llvm::function_ref<Scalars(llvm::ArrayRef<Scalar>)> step);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_SCALARCONTROLFLOW_H
