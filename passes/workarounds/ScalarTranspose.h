//===- ScalarTranspose.h - Reading a transpose of rank 0 --------*- C++ -*-===//

#ifndef MLIRD_PASSES_WORKAROUNDS_SCALARTRANSPOSE_H
#define MLIRD_PASSES_WORKAROUNDS_SCALARTRANSPOSE_H

#include "mlir/IR/Builders.h"

namespace mlird::workarounds {

/// [scalar-transpose] The verifier crashes on a linalg.transpose with an empty
/// permutation, so this runs between parsing and verifying. It needs no
/// library, since every worker reads modules.
///
///   linalg.transpose ins(%x) outs(%y) permutation = []
///   =>   linalg.copy ins(%x) outs(%y)
inline mlir::LogicalResult replaceScalarTransposes(mlir::Operation *root) {
  using namespace mlir;
  WalkResult result = root->walk([](Operation *op) -> WalkResult {
    if (!op->isRegistered() ||
        op->getName().getStringRef() != "linalg.transpose")
      return WalkResult::advance();
    auto order = op->getAttrOfType<DenseI64ArrayAttr>("permutation");
    if (!order || !order.empty())
      return WalkResult::advance();
    auto isScalar = [](Type type) {
      auto shaped = dyn_cast<ShapedType>(type);
      return shaped && shaped.hasRank() && shaped.getRank() == 0;
    };
    if (op->getNumOperands() != 2 || op->getNumRegions() != 1 ||
        !llvm::all_of(op->getOperandTypes(), isScalar))
      return emitError(op->getLoc(),
                       "'linalg.transpose' op with an empty "
                       "permutation needs two operands of rank 0");
    OpBuilder b(op);
    OperationState copy(op->getLoc(), "linalg.copy", op->getOperands(),
                        op->getResultTypes(),
                        llvm::to_vector(op->getDiscardableAttrs()));
    copy.addAttribute("operandSegmentSizes", b.getDenseI32ArrayAttr({1, 1}));
    copy.addRegion()->takeBody(op->getRegion(0));
    op->replaceAllUsesWith(b.create(copy));
    op->erase();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

} // namespace mlird::workarounds

#endif // MLIRD_PASSES_WORKAROUNDS_SCALARTRANSPOSE_H
