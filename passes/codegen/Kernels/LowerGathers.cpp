//===- LowerGathers.cpp - Reads an index once for its whole row -----------===//
//
// LLVM cannot tell that a store leaves the indices as they are. So it would
// read one again for each element, and not see that the row is contiguous.
//
//   for i, j:                           for i:
//     y[i, j] = x[rows[i], j]     =>      row = rows[i]
//                                         for j: y[i, j] = x[row, j]
//
// A dynamic size that may broadcast hides a contiguous row too:
//
//   for j: x[n == 1 ? 0 : j]     =>     if (n == 1) for j: x[n == 1 ? 0 : j]
//                                       else        for j: x[j]
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Kernels/Steps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace mlird::codegen {

/// The integer inputs of `op` that stay the same in its last loop, if its body
/// loads. As the loops are parallel, no trip may change them for another.
static SmallVector<Value> findRowIndices(linalg::GenericOp op) {
  if (!op.hasPureBufferSemantics() || op.getNumLoops() == 0 ||
      op.getNumReductionLoops() != 0 ||
      !op.getIndexingMapsArray().back().isIdentity() ||
      op.getBody()->getOps<memref::LoadOp>().empty())
    return {};
  SmallVector<Value> indices;
  for (OpOperand *input : op.getDpsInputOperands())
    if (isa<MemRefType>(input->get().getType()) &&
        getElementTypeOrSelf(input->get()).isIntOrIndex() &&
        op.getMatchingIndexingMap(input).isProjectedPermutation(
            /*allowZeroInResults=*/true) &&
        !op.getMatchingIndexingMap(input).isFunctionOfDim(op.getNumLoops() -
                                                          1) &&
        llvm::count(op->getOperands(), input->get()) == 1)
      indices.push_back(input->get());
  return indices;
}

/// The ops in `body` that choose between 0 and `trip` by a condition from
/// outside.
static SmallVector<arith::SelectOp> findBroadcasts(Block &body, Value trip) {
  return llvm::filter_to_vector(
      body.getOps<arith::SelectOp>(), [&](arith::SelectOp op) {
        return op.getFalseValue() == trip && isZeroInteger(op.getTrueValue()) &&
               op.getCondition().getParentBlock() != &body;
      });
}

static bool mayBroadcastRows(linalg::GenericOp op) {
  return op.hasPureBufferSemantics() && op.getNumReductionLoops() == 0 &&
         llvm::any_of(op.getBody()->getOps<linalg::IndexOp>(),
                      [&](linalg::IndexOp index) {
                        return index.getDim() + 1 == op.getNumLoops() &&
                               !findBroadcasts(*op.getBody(), index).empty();
                      });
}

/// Gives `loop` a copy for when nothing broadcasts along it.
static void splitByBroadcasts(scf::ForOp loop) {
  SmallVector<arith::SelectOp> choices =
      findBroadcasts(*loop.getBody(), loop.getInductionVar());
  if (choices.empty())
    return;
  ImplicitLocOpBuilder b(loop.getLoc(), loop);
  Value broadcasts = choices.front().getCondition();
  for (arith::SelectOp choice : llvm::drop_begin(choices))
    broadcasts = arith::OrIOp::create(b, broadcasts, choice.getCondition());
  auto branch = scf::IfOp::create(b, broadcasts, /*withElseRegion=*/true);
  b.setInsertionPoint(branch.thenYield());
  b.clone(*loop);
  loop->moveBefore(branch.elseYield());
  for (arith::SelectOp choice : choices) {
    choice.replaceAllUsesWith(loop.getInductionVar());
    choice.erase();
  }
}

LogicalResult lowerGathers(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](linalg::GenericOp op) {
    SmallVector<Value> indices = findRowIndices(op);
    if (indices.empty() && !mayBroadcastRows(op))
      return;
    rewriter.setInsertionPoint(op);
    FailureOr<linalg::LinalgLoops> loops =
        linalg::linalgOpToLoops(rewriter, op);
    if (failed(loops))
      return;
    rewriter.eraseOp(op);
    auto inner = cast<scf::ForOp>(loops->back());
    // The first load of each is the op's own, and any other is the body's.
    for (Operation &step : llvm::make_early_inc_range(*inner.getBody())) {
      auto load = dyn_cast<memref::LoadOp>(step);
      bool isIndex = load && llvm::is_contained(indices, load.getMemRef());
      if (isIndex)
        llvm::erase(indices, load.getMemRef());
      if ((isIndex || isa<affine::AffineApplyOp>(step)) &&
          llvm::all_of(step.getOperands(), [&](Value operand) {
            return inner.isDefinedOutsideOfLoop(operand);
          }))
        step.moveBefore(inner);
    }
    splitByBroadcasts(inner);
  });
  return success();
}

} // namespace mlird::codegen
