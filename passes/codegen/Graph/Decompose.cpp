//===- Decompose.cpp - Ops with no stock way down -------------------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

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

/// Upstream makes each dynamic offset one sum of all the sizes before it, which
/// takes cubic time.
///
///   concat %a, %b   =>   %0 = insert_slice %a into %empty[0]
///                        %1 = insert_slice %b into %0[size of %a]
static void replaceWithInserts(RewriterBase &rewriter,
                               tensor::ConcatOp concat) {
  Location loc = concat.getLoc();
  RankedTensorType type = concat.getType();
  uint64_t axis = concat.getDim();
  auto getSize = [&](Value part, int64_t dim) {
    return rewriter.createOrFold<tensor::DimOp>(loc, part, dim);
  };
  SmallVector<Value> starts = {
      arith::ConstantIndexOp::create(rewriter, loc, 0)};
  for (Value part : concat.getInputs())
    starts.push_back(arith::AddIOp::create(rewriter, loc, starts.back(),
                                           getSize(part, axis)));
  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(std::cmp_equal(dim, axis)
                          ? starts.back()
                          : getSize(concat.getInputs()[0], dim));

  Value whole = tensor::EmptyOp::create(rewriter, loc, type, sizes);
  SmallVector<OpFoldResult> offsets(type.getRank(), starts.front());
  SmallVector<OpFoldResult> strides(type.getRank(), rewriter.getIndexAttr(1));
  for (auto [part, start] : llvm::zip(concat.getInputs(), starts)) {
    offsets[axis] = start;
    whole = tensor::InsertSliceOp::create(
        rewriter, loc, part, whole, offsets,
        tensor::getMixedSizes(rewriter, loc, part), strides);
  }
  rewriter.replaceOp(concat, whole);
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
  else if (auto concat = dyn_cast<tensor::ConcatOp>(op))
    replaceWithInserts(rewriter, concat);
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

} // namespace mlird::codegen
