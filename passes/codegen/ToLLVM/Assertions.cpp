//===- Assertions.cpp - Lowers cf.assert ----------------------------------===//

#include "passes/codegen/ToLLVM/Steps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace mlird::codegen {

/// Avoids a [lost-assertion].
LogicalResult lowerAssertions(ModuleOp module) {
  SmallVector<cf::AssertOp> assertions;
  module.walk([&](cf::AssertOp op) { assertions.push_back(op); });
  if (assertions.empty())
    return success();
  for (cf::AssertOp assertion : assertions)
    if (!assertion->getParentOfType<FunctionOpInterface>())
      return assertion.emitOpError("must be in a function in native code");

  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  Type i32 = b.getI32Type(), i64 = b.getI64Type();
  FailureOr<LLVM::LLVMFuncOp> write = LLVM::lookupOrCreateFn(
      b, module, "write", {i32, b.getType<LLVM::LLVMPointerType>(), i64}, i64);
  FailureOr<LLVM::LLVMFuncOp> abort = LLVM::lookupOrCreateFn(
      b, module, "abort", {}, b.getType<LLVM::LLVMVoidType>());
  if (failed(write) || failed(abort))
    return failure();

  for (auto [number, assertion] : llvm::enumerate(assertions)) {
    b.setLoc(assertion.getLoc());
    Block *before = assertion->getBlock();
    Block *after = before->splitBlock(assertion);
    Block *failing = b.createBlock(after);
    std::string line = (assertion.getMsg() + "\n").str();
    Value text = LLVM::createGlobalString(
        b.getLoc(), b, "mlird.message." + std::to_string(number), line,
        LLVM::Linkage::Private);
    Value standardError = LLVM::ConstantOp::create(b, i32, 2);
    Value size = LLVM::ConstantOp::create(b, i64, std::ssize(line));
    LLVM::CallOp::create(b, *write, ValueRange{standardError, text, size});
    LLVM::CallOp::create(b, *abort, ValueRange());
    LLVM::UnreachableOp::create(b);
    b.setInsertionPointToEnd(before);
    cf::CondBranchOp::create(b, assertion.getArg(), after, failing);
    assertion.erase();
  }
  return success();
}

} // namespace mlird::codegen
