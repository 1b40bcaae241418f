//===- ControlFlow.h - Where ops send their operands ------------*- C++ -*-===//
//
// The handle analysis and the rewrite must agree on every edge, so both take
// them from here. MLIR's region and call interfaces would not do: they know
// neither tf.If nor tf.While, nor unregistered ops such as tf.Identity.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_ANALYSIS_CONTROLFLOW_H
#define MLIRD_PASSES_TF_ANALYSIS_CONTROLFLOW_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::tf {

/// A handle that is passed on unchanged, within one function.
struct Flow {
  mlir::OpOperand *from;
  mlir::Value to;
};

/// The flows that `op` makes, those through its regions' terminators included.
/// Values that share a position in a loop get the same incoming flows.
llvm::SmallVector<Flow> getFlows(mlir::Operation *op);

/// Whether `op` is an identity, a cast or a select: it does nothing but give
/// some of its operands as its results.
bool isForwarding(mlir::Operation *op);

/// One function that an op may run.
struct Call {
  mlir::func::FuncOp callee;
  /// What the callee's arguments stand for. A loop calls its functions with
  /// the values of any trip, and its results are just such values.
  mlir::ValueRange arguments;
  /// What the callee's results become. None for a loop's condition.
  mlir::ValueRange results;
};

/// The calls that `op` makes. None, if the body of any callee is missing.
llvm::SmallVector<Call, 2> getCalls(mlir::Operation *op,
                                    const mlir::SymbolTable &symbols);

/// Makes `op` call other functions, given in the order of `getCalls`.
void setCallees(mlir::Operation *op, llvm::ArrayRef<mlir::Attribute> callees);

/// Calls `visit` on each handle that is defined in `op` or under it.
void forEachHandle(mlir::Operation *op,
                   llvm::function_ref<void(mlir::Value)> visit);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_ANALYSIS_CONTROLFLOW_H
