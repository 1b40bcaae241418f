//===- Calls.cpp - Which functions use which ------------------------------===//

#include "passes/stablehlo/Format/Calls.h"

#include "passes/stablehlo/IR/ControlOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

void mlird::stablehlo::walkCallees(
    Operation *root, function_ref<void(Operation *, StringAttr)> visit) {
  root->walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op))
      visit(op, call.getCalleeAttr().getAttr());
    else if (auto composite = dyn_cast<CompositeOp>(op))
      visit(op, composite.getDecompositionAttr().getAttr());
    else if (auto custom = dyn_cast<CustomCallOp>(op))
      if (ArrayAttr callees = custom.getCalledComputationsAttr())
        for (auto callee : callees.getAsRange<FlatSymbolRefAttr>())
          visit(op, callee.getAttr());
  });
}

void mlird::stablehlo::eraseUnusedFunctions(ModuleOp module) {
  DenseMap<StringAttr, Operation *> unused;
  SmallVector<Operation *> pending;
  for (Operation &op : module) {
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && function.isPrivate())
      unused[function.getSymNameAttr()] = function;
    else
      pending.push_back(&op);
  }
  while (!pending.empty())
    walkCallees(pending.pop_back_val(), [&](Operation *, StringAttr callee) {
      if (Operation *function = unused.lookup(callee)) {
        unused.erase(callee);
        pending.push_back(function);
      }
    });
  for (Operation *function : llvm::make_second_range(unused))
    function->erase();
}
