//===- Cases.h - Ranks that depend on a condition ---------------*- C++ -*-===//
//
// Every tensor has a rank at compile time. An operator whose ranks depend on a
// condition asks for that condition. It then fails, and the driver runs it
// again for each answer, along with the ops that follow (Driver/Fork.h). So an
// operator must have no side effect before it asks.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_CASES_H
#define MLIRD_PASSES_LOWERING_BUILDERS_CASES_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// `condition`, as a constant if the driver has answered it.
Scalar recall(Emitter &b, Scalar condition);

/// Whether `condition` holds in the case that is being lowered. `problem` is
/// the error if the cases never come to agree.
bool decide(Emitter &b, Scalar condition, llvm::StringRef problem);

/// A `branch` between two arms of the model. They may differ in their ranks,
/// and one that cannot be lowered becomes a check that it is not taken.
Tensors conditional(Emitter &b, Scalar condition,
                    llvm::function_ref<Tensors()> ifTrue,
                    llvm::function_ref<Tensors()> ifFalse);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_CASES_H
