//===- FactorCasts.cpp - Lets a product widen its weights -----------------===//

#include "passes/codegen/Graph/FactorCasts.h"

#include "passes/codegen/Kernels/Product.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace mlird::codegen {

static bool isPanel(OpOperand &use) {
  auto user = dyn_cast<linalg::LinalgOp>(use.getOwner());
  std::optional<Product> product = user ? Product::match(user) : std::nullopt;
  return product && user.hasPureTensorSemantics() &&
         product->panel.operand == &use && product->panel.casts.empty();
}

bool isWidenedFactor(Operation *op) {
  auto widening = dyn_cast<linalg::LinalgOp>(op);
  if (!widening || widening.getNumDpsInputs() != 1 ||
      op->getNumResults() != 1 || !isa<TensorType>(op->getOperandTypes()[0]))
    return false;
  Block &body = *widening.getBlock();
  auto cast = dyn_cast<arith::ExtFOp>(body.front());
  return cast && cast->getNextNode() == &body.back() &&
         cast.getIn() == body.getArgument(0) &&
         body.back().getOperand(0) == cast.getOut() &&
         llvm::all_of(widening.getIndexingMapsArray(),
                      std::mem_fn(&AffineMap::isIdentity)) &&
         llvm::all_of(op->getUses(), isPanel);
}

void moveIntoProducts(Operation *widening) {
  Operation &cast = widening->getRegion(0).front().front();
  IRRewriter rewriter(widening->getContext());
  while (!widening->use_empty()) {
    OpOperand &use = *widening->use_begin();
    auto product = dyn_cast<linalg::GenericOp>(use.getOwner());
    if (!product) {
      rewriter.setInsertionPoint(use.getOwner());
      if (failed(linalg::generalizeNamedOp(
              rewriter, llvm::cast<linalg::LinalgOp>(use.getOwner()))))
        return;
      continue;
    }
    BlockArgument element = product.getMatchingBlockArgument(&use);
    rewriter.setInsertionPointToStart(product.getBody());
    Operation *copy = rewriter.clone(cast);
    element.replaceAllUsesWith(copy->getResult(0));
    element.setType(cast.getOperand(0).getType());
    copy->setOperand(0, element);
    use.set(widening->getOperand(0));
  }
  widening->erase();
}

} // namespace mlird::codegen
