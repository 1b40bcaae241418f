//===- Assertions.cpp - Lowers cf.assert ----------------------------------===//

#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Nodes/Strings.h"
#include "passes/codegen/ToLLVM/Messages.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/lowering/Core/ShownValues.h"

#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"

using namespace mlir;

namespace mlird::codegen {

/// void mlird.fail(i64 status, ptr format, i64 x 6), which does not return.
static FailureOr<LLVM::LLVMFuncOp> declareFail(OpBuilder &b, ModuleOp module) {
  SmallVector<Type> parameters = {b.getI64Type(),
                                  b.getType<LLVM::LLVMPointerType>()};
  parameters.append(lowering::maxShownValues, b.getI64Type());
  return LLVM::lookupOrCreateFn(b, module, failName, parameters,
                                b.getType<LLVM::LLVMVoidType>());
}

/// Ends a block with the call that reports `assertion`.
static void callFail(ImplicitLocOpBuilder &b, LLVM::LLVMFuncOp fail,
                     cf::AssertOp assertion, StringPool &strings) {
  auto constant = [&](int64_t value) -> Value {
    return LLVM::ConstantOp::create(b, b.getI64Type(), value);
  };
  Message message = composeMessage(b, assertion);
  SmallVector<Value> arguments = {
      constant(assertion->hasAttr(badArgumentAttribute)
                   ? tables::StatusBadArgument
                   : tables::StatusCheckFailed),
      strings.getAddress(b, message.format)};
  arguments.append(message.values);
  arguments.resize(fail.getNumArguments(), constant(0));
  LLVM::CallOp::create(b, fail, arguments);
  LLVM::UnreachableOp::create(b);
}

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
  FailureOr<LLVM::LLVMFuncOp> fail = declareFail(b, module);
  StringPool strings(module, "mlird.message.");
  if (failed(fail))
    return failure();

  for (cf::AssertOp assertion : assertions) {
    b.setLoc(assertion.getLoc());
    Block *before = assertion->getBlock();
    Block *after = before->splitBlock(assertion);
    Block *failing = b.createBlock(after);
    callFail(b, *fail, assertion, strings);
    b.setInsertionPointToEnd(before);
    cf::CondBranchOp::create(b, assertion.getArg(), after, failing);
    assertion.erase();
  }
  return success();
}

} // namespace mlird::codegen
