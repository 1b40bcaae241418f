//===- State.h - Moves mutable globals into one block -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_STATE_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_STATE_H

#include "passes/codegen/Library/RuntimeLinker.h"

namespace mlird::codegen {

/// The block that holds a model's variables. Each instance has one.
struct State {
  int64_t bytes = 0, alignment = 1;
  /// The block of the PREFIX_NAME functions. Null if there are no variables.
  mlir::LLVM::GlobalOp own;
  /// Writes the first values into a block of zeros.
  mlir::LLVM::LLVMFuncOp initializer;
};

/// Gives the instance that the code at the builder's position works for.
using InstanceGetter =
    llvm::function_ref<mlir::Value(mlir::ImplicitLocOpBuilder &)>;

///   %0 = llvm.mlir.addressof @counter
///   =>   %state = llvm.call @mlird.runtime.changeState(%instance,
///   @mlird.state)
///        %0 = llvm.getelementptr %state[64]
mlir::FailureOr<State> gatherState(mlir::ModuleOp module,
                                   RuntimeLinker &runtime,
                                   InstanceGetter getInstance);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_STATE_H
