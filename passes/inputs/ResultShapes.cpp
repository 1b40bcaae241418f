//===- ResultShapes.cpp - Static results for upstream ops -----------------===//

// Upstream's patterns carry static sizes through a function, but some of them
// change values. So they run on a copy, and only the sizes are taken from it:
//
//   return %0 : tensor<?xf32>   =>   %1 = tensor.cast %0 to tensor<8xf32>
//                                    return %1 : tensor<8xf32>

#include "passes/inputs/ResultShapes.h"

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace mlird::inputs {

static LogicalResult propagateSizes(ModuleOp module) {
  if (failed(workarounds::checkDimOps(module, ErrorCode::CannotLower)) ||
      failed(workarounds::defuseScalarFolders(module)))
    return failure();
  MLIRContext *context = module.getContext();
  RewritePatternSet patterns(context);
  for (StringRef dialect : {"linalg", "tensor"}) {
    context->getLoadedDialect(dialect)->getCanonicalizationPatterns(patterns);
    for (RegisteredOperationName name :
         context->getRegisteredOperationsByDialect(dialect))
      name.getCanonicalizationPatterns(patterns, context);
  }
  scf::IfOp::getCanonicalizationPatterns(patterns, context);
  // The sizes are as true if the patterns do not converge.
  (void)applyPatternsGreedily(module, std::move(patterns),
                              GreedyRewriteConfig().setUseTopDownTraversal());

  std::string reason;
  {
    ScopedDiagnosticHandler capture(
        context, [&](Diagnostic &error) { reason = error.str(); });
    if (succeeded(verify(module)))
      return success();
  }
  return emitError(module.getLoc())
         << "the fixed inputs do not fit the module: " << reason;
}

static Operation *findOnlyReturn(func::FuncOp function) {
  return function.getBody().hasOneBlock() &&
                 isa<func::ReturnOp>(function.front().back())
             ? &function.front().back()
             : nullptr;
}

static void takeSizes(func::FuncOp function, func::FuncOp copy) {
  Operation *exit = findOnlyReturn(function), *inferred = findOnlyReturn(copy);
  if (!exit || !inferred)
    return;
  OpBuilder b(exit);
  for (auto [result, known] :
       llvm::zip_equal(exit->getOpOperands(), inferred->getOperands())) {
    auto cast = known.getDefiningOp<tensor::CastOp>();
    if (cast && tensor::canFoldIntoConsumerOp(cast))
      result.set(tensor::CastOp::create(
          b, exit->getLoc(), cast.getSource().getType(), result.get()));
  }
  function.setFunctionType(
      b.getFunctionType(function.getArgumentTypes(), exit->getOperandTypes()));
}

LogicalResult narrowResults(ModuleOp module, ArrayRef<func::FuncOp> functions) {
  // The copy shares the weights, which are attributes.
  OwningOpRef<ModuleOp> copy = module.clone();
  if (failed(propagateSizes(*copy)))
    return failure();
  SymbolTable copies(*copy);
  for (func::FuncOp function : functions)
    takeSizes(function, copies.lookup<func::FuncOp>(function.getName()));
  return success();
}

} // namespace mlird::inputs
