//===- ControlFlow.cpp - Control flow that lowers wrongly -----------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::workarounds {

///   index_switch %x case 7, 9   =>   index_switch (x == 7 ? 0 : x == 9 ? 1 :
///   2)
///                                    case 0, 1
static void numberCases(scf::IndexSwitchOp choice) {
  ImplicitLocOpBuilder b(choice.getLoc(), choice);
  int64_t count = choice.getNumCases();
  Value position = arith::ConstantIndexOp::create(b, count);
  for (auto [number, value] : llvm::enumerate(choice.getCases())) {
    Value matches =
        arith::CmpIOp::create(b, arith::CmpIPredicate::eq, choice.getArg(),
                              arith::ConstantIndexOp::create(b, value));
    position = arith::SelectOp::create(
        b, matches,
        arith::ConstantIndexOp::create(b, static_cast<int64_t>(number)),
        position);
  }
  choice.getArgMutable().set(position);
  choice.setCases(llvm::to_vector(llvm::seq(count)));
}

///   scf.for %i = ... : i8   =>   scf.for %wide = ... : i64 { %i = trunci %wide
static void widenCounter(scf::ForOp loop) {
  Value counter = loop.getInductionVar();
  auto narrow = dyn_cast<IntegerType>(counter.getType());
  if (!narrow || narrow.getWidth() >= 64 || isOneInteger(loop.getStep()))
    return;
  ImplicitLocOpBuilder b(loop.getLoc(), loop);
  Type wide = b.getI64Type();
  for (OpOperand &bound :
       loop->getOpOperands().take_front(loop.getNumControlOperands())) {
    if (loop.getUnsignedCmp())
      bound.set(arith::ExtUIOp::create(b, wide, bound.get()));
    else
      bound.set(arith::ExtSIOp::create(b, wide, bound.get()));
  }
  counter.setType(wide);
  b.setInsertionPointToStart(loop.getBody());
  auto cut = arith::TruncIOp::create(b, narrow, counter);
  counter.replaceAllUsesExcept(cut, cut);
}

static bool allocatesOnStack(memref::AllocaScopeOp scope) {
  auto findAlloca = [](Operation *op) {
    return isa<memref::AllocaOp, LLVM::AllocaOp>(op) ? WalkResult::interrupt()
                                                     : WalkResult::advance();
  };
  return scope.walk(findAlloca).wasInterrupted();
}

static void inlineScope(memref::AllocaScopeOp scope) {
  IRRewriter rewriter(scope);
  Block &body = scope.getBodyRegion().front();
  Operation *exit = body.getTerminator();
  rewriter.inlineBlockBefore(&body, scope);
  rewriter.replaceOp(scope, exit->getOperands());
  rewriter.eraseOp(exit);
}

///   memref.alloca_scope { ops }   =>   stacksave   ops   stackrestore
LogicalResult lowerAllocaScopes(ModuleOp module) {
  module.walk([](memref::AllocaScopeOp scope) {
    ImplicitLocOpBuilder b(scope.getLoc(), scope);
    Value top =
        LLVM::StackSaveOp::create(b, b.getType<LLVM::LLVMPointerType>());
    b.setInsertionPoint(scope.getBodyRegion().front().getTerminator());
    LLVM::StackRestoreOp::create(b, top);
    inlineScope(scope);
  });
  return success();
}

LogicalResult repairControlFlow(ModuleOp module) {
  module.walk([](Operation *op) {
    if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
      numberCases(choice);
    else if (auto loop = dyn_cast<scf::ForOp>(op))
      widenCounter(loop);
    else if (auto scope = dyn_cast<memref::AllocaScopeOp>(op);
             scope && !allocatesOnStack(scope))
      inlineScope(scope);
  });
  return success();
}

} // namespace mlird::workarounds
