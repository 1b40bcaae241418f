//===- Decompositions.cpp - Ops that upstream takes apart wrongly ---------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace mlird::workarounds {

LogicalResult lowerPack(RewriterBase &rewriter, linalg::PackOp pack) {
  return linalg::lowerPack(rewriter, pack,
                           /*lowerPadLikeWithInsertSlice=*/false);
}

LogicalResult lowerUnPack(RewriterBase &rewriter, linalg::UnPackOp unpack) {
  return linalg::lowerUnPack(rewriter, unpack,
                             /*lowerUnpadLikeWithExtractSlice=*/false);
}

void hoistPaddingValue(RewriterBase &rewriter, tensor::PadOp pad) {
  Value value = pad.getConstantPaddingValue();
  if (value && value.getParentRegion() == &pad.getRegion())
    rewriter.moveOpBefore(value.getDefiningOp(), pad);
}

LogicalResult decomposeSoftmax(RewriterBase &rewriter,
                               linalg::SoftmaxOp softmax) {
  if (!softmax.hasPureTensorSemantics())
    return failure();
  auto castLike = [&](Value model, Value value) {
    Type type = cast<ShapedType>(value.getType())
                    .clone(cast<ShapedType>(model.getType()).getShape());
    return rewriter.createOrFold<tensor::CastOp>(softmax.getLoc(), type, value);
  };
  softmax.getOutputMutable().set(
      castLike(softmax.getInput(), softmax.getOutput()));
  FailureOr<SmallVector<Value>> parts = softmax.decomposeOperation(rewriter);
  if (failed(parts))
    return failure();
  rewriter.replaceOp(softmax, castLike(softmax->getResult(0), parts->front()));
  return success();
}

} // namespace mlird::workarounds
