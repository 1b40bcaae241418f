//===- SpecialMath.cpp - Math ops with no stock way down ------------------===//

#include "passes/codegen/ToLLVM/Steps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/FloatingPointMode.h"

using namespace mlir;

namespace mlird::codegen {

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
