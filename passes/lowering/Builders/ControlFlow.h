//===- ControlFlow.h - Branches and loops over tensors ----------*- C++ -*-===//
//
// A front end's control-flow operator passes callbacks that lower its regions
// or functions. The types of the results follow from what they return.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_CONTROLFLOW_H
#define MLIRD_PASSES_LOWERING_BUILDERS_CONTROLFLOW_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// An `scf.if`. A size that the two arms disagree on becomes dynamic. With a
/// known condition, only that arm is lowered.
Tensors branch(Emitter &b, Scalar condition,
               llvm::function_ref<Tensors()> ifTrue,
               llvm::function_ref<Tensors()> ifFalse);

/// Builds a choice between two arms, as `branch` does.
using Brancher = llvm::function_ref<Tensors(
    Emitter &, Scalar condition, llvm::function_ref<Tensors()> ifTrue,
    llvm::function_ref<Tensors()> ifFalse)>;

/// Takes the arm with the number `index`, or the last of the `count` arms if
/// there is none such. The arms are halved, so that many do not nest deeply.
Tensors chooseArm(Emitter &b, Scalar index, size_t count,
                  llvm::function_ref<Tensors(size_t)> arm,
                  Brancher choose = branch);

/// An `scf.while` that runs `body` as long as `condition` holds, and gives the
/// final state.
///
/// It starts from the guess that nothing in the state changes, and lowers the
/// body again each time that proves wrong. So the callbacks run several times,
/// and must not keep what they build. State that the body hands on unchanged
/// is not carried, and stays constant if it was.
Tensors loop(Emitter &b, llvm::ArrayRef<Tensor> initial,
             llvm::function_ref<Scalar(llvm::ArrayRef<Tensor>)> condition,
             llvm::function_ref<Tensors(llvm::ArrayRef<Tensor>)> body);

/// The types that `build` gives, with source element types. What it emits is
/// dropped. This is for loop state whose shape only the body can tell.
llvm::SmallVector<mlir::RankedTensorType>
probe(Emitter &b, llvm::function_ref<Tensors()> build);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_CONTROLFLOW_H
