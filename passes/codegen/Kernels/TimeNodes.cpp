//===- TimeNodes.cpp - Tells the host which node is running ---------------===//

//   linalg.exp ... loc("act")   =>   llvm.call @mlird_enter_node("act")
//                                    linalg.exp ...

#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Nodes/NodeName.h"
#include "passes/codegen/Nodes/Strings.h"
#include "passes/codegen/Target/Settings.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

/// Whether `op` works on whole buffers, so that a call costs little beside it.
static bool isBulk(Operation *op) {
  return isa<linalg::LinalgOp, memref::CopyOp, CallOpInterface>(op) ||
         op->hasAttr(groupAttribute);
}

static bool isWork(Operation *op) {
  return isBulk(op) || isa<LoopLikeOpInterface>(op);
}

/// Whether `op` is the model's own control flow, and not the loops of one node.
static bool holdsOtherNodes(Operation *op, StringRef node) {
  auto stopAtOther = [&](Operation *inner) {
    if (!isBulk(inner))
      return WalkResult::advance();
    return getNodeName(inner->getLoc()) == node ? WalkResult::skip()
                                                : WalkResult::interrupt();
  };
  return !isBulk(op) &&
         op->walk<WalkOrder::PreOrder>(stopAtOther).wasInterrupted();
}

static void announceNodes(Block &block, LLVM::LLVMFuncOp enter,
                          StringPool &names) {
  // The node that the host has last heard of, where that is certain.
  std::optional<std::string> current;
  for (Operation &op : block) {
    if (!isWork(&op) && op.getNumRegions() == 0)
      continue;
    std::string node = getNodeName(op.getLoc());
    if (isWork(&op) && current != node) {
      ImplicitLocOpBuilder b(op.getLoc(), &op);
      LLVM::CallOp::create(
          b, enter, names.getAddress(b, node.empty() ? "(unnamed)" : node));
      current = node;
    }
    if (!isWork(&op) || holdsOtherNodes(&op, node)) {
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          announceNodes(inner, enter, names);
      current.reset();
    } else if (isa<CallOpInterface>(op)) {
      current.reset();
    }
  }
}

LogicalResult timeNodes(ModuleOp module) {
  if (!getSettings(module).timesNodes)
    return success();
  OpBuilder b(module.getContext());
  FailureOr<LLVM::LLVMFuncOp> enter = LLVM::lookupOrCreateFn(
      b, module, "mlird_enter_node", {b.getType<LLVM::LLVMPointerType>()},
      b.getType<LLVM::LLVMVoidType>());
  if (failed(enter))
    return failure();
  StringPool names(module, "mlird.node.");
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    for (Block &block : function)
      announceNodes(block, *enter, names);
  return success();
}

} // namespace mlird::codegen
