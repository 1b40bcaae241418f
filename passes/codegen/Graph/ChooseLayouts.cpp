//===- ChooseLayouts.cpp - Orders the dimensions of tensors ---------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Layouts/Rewrites.h"
#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mlird::codegen {

/// Each op comes after those that define its operands, which is why regions of
/// several blocks are left out.
static SmallVector<Operation *> findOpsOnTensors(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (llvm::any_of(op->getRegions(), [](Region &region) {
          return !region.empty() && !region.hasOneBlock();
        }))
      return WalkResult::skip();
    if ((isa<linalg::LinalgOp>(op) ||
         isa_and_present<tensor::TensorDialect>(op->getDialect())) &&
        layouts::hasPlainTensors(op))
      ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

LogicalResult chooseLayouts(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    SmallVector<Operation *> ops = findOpsOnTensors(function);
    if (ops.empty())
      continue;
    layouts::Views views;
    for (Operation *op : ops) {
      if (auto nest = dyn_cast<linalg::LinalgOp>(op))
        layouts::rewriteNest(views, nest);
      else
        layouts::rewriteTensorOp(views, op);
    }
    views.finish();
    layouts::eraseDeadOps(function);
  }
  return success();
}

} // namespace mlird::codegen
