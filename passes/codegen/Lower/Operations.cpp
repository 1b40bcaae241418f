//===- Operations.cpp - Ops with no stock way down ------------------------===//

#include "passes/codegen/Lower/Steps.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/FloatingPointMode.h"

using namespace mlir;

namespace mlird::codegen {

/// An empty tensor is as undefined as a poisoned one, and has a buffer.
static void replaceWithEmpty(RewriterBase &rewriter, ub::PoisonOp poison) {
  auto type = dyn_cast<RankedTensorType>(poison.getType());
  if (!type)
    return;
  Value zero = arith::ConstantIndexOp::create(rewriter, poison.getLoc(), 0);
  rewriter.replaceOpWithNewOp<tensor::EmptyOp>(
      poison, type, SmallVector<Value>(type.getNumDynamicDims(), zero));
}

/// A negative amount would put the source outside of the result's buffer.
static LogicalResult checkAmounts(tensor::PadOp pad) {
  constexpr StringLiteral problem =
      "pads by a negative amount; use tensor.extract_slice to cut";
  ImplicitLocOpBuilder b(pad.getLoc(), pad);
  SmallVector<OpFoldResult> amounts = pad.getMixedLowPad();
  amounts.append(pad.getMixedHighPad());
  for (OpFoldResult amount : amounts) {
    if (std::optional<int64_t> known = getConstantIntValue(amount)) {
      if (*known < 0)
        return pad.emitOpError(problem);
      continue;
    }
    Value isValid =
        arith::CmpIOp::create(b, arith::CmpIPredicate::sge, cast<Value>(amount),
                              arith::ConstantIndexOp::create(b, 0));
    cf::AssertOp::create(b, isValid, ("tensor.pad: " + problem).str());
  }
  return success();
}

/// Fails if `op` has to be decomposed and cannot be.
static LogicalResult decompose(RewriterBase &rewriter, Operation *op) {
  if (auto poison = dyn_cast<ub::PoisonOp>(op))
    replaceWithEmpty(rewriter, poison);
  else if (auto cast = dyn_cast<tensor::BitcastOp>(op))
    rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, cast.getType(),
                                                  cast.getSource());
  else if (auto pack = dyn_cast<linalg::PackOp>(op))
    return workarounds::lowerPack(rewriter, pack);
  else if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
    return workarounds::lowerUnPack(rewriter, unpack);
  else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return workarounds::decomposeSoftmax(rewriter, softmax);
  return success();
}

LogicalResult decomposeTensorOps(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    rewriter.setInsertionPoint(op);
    if (op->getName().getStringRef() == "vector.print")
      return op->emitOpError("needs MLIR's runtime library, which native code "
                             "does not link");
    if (auto pad = dyn_cast<tensor::PadOp>(op))
      return checkAmounts(pad);
    if (failed(decompose(rewriter, op)))
      return op->emitOpError("cannot be made into native code in this form");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

LogicalResult lowerSpecialMath(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](math::IsInfOp op) {
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<LLVM::IsFPClass>(op, op.getType(),
                                                 op.getOperand(), llvm::fcInf);
  });
  return success();
}

} // namespace mlird::codegen
