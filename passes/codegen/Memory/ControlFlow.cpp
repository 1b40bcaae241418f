//===- ControlFlow.cpp - Leaves few kinds of control flow -----------------===//

#include "passes/codegen/Memory/Steps.h"

using namespace mlir;

namespace mlird::codegen {

///   scf.forall (%i) shared_outs(%o = %x) {     scf.for %i iter_args(%o = %x) {
///     %t = ...                            =>     %t = ...
///     parallel_insert_slice %t into %o           yield insert_slice %t into %o
///   }                                          }
static LogicalResult makeSequential(RewriterBase &rewriter,
                                    scf::ForallOp forall) {
  for (Operation &op : forall.getTerminator().getYieldingOps())
    if (!isa<tensor::ParallelInsertSliceOp>(op))
      return op.emitOpError("cannot be made into native code");
  auto buildBody = [&](OpBuilder &b, Location, ValueRange indices,
                       ValueRange state) {
    IRMapping mapping;
    mapping.map(forall.getInductionVars(), indices);
    mapping.map(forall.getRegionOutArgs(), state);
    for (Operation &op : forall.getBody()->without_terminator())
      b.clone(op, mapping);
    scf::ValueVector next(state.begin(), state.end());
    for (Operation &op : forall.getTerminator().getYieldingOps()) {
      auto output = cast<BlockArgument>(
          cast<tensor::ParallelInsertSliceOp>(op).getDest());
      Value &whole = next[output.getArgNumber() - indices.size()];
      for (OpOperand &operand : op.getOpOperands())
        operand.set(mapping.lookupOrDefault(operand.get()));
      auto insert = cast<tensor::ParallelInsertSliceOp>(op);
      whole = tensor::InsertSliceOp::create(
          b, op.getLoc(), insert.getSource(), whole, insert.getMixedOffsets(),
          insert.getMixedSizes(), insert.getMixedStrides());
    }
    return next;
  };
  SmallVector<Value> begins = forall.getLowerBound(rewriter);
  SmallVector<Value> ends = forall.getUpperBound(rewriter);
  SmallVector<Value> steps = forall.getStep(rewriter);
  scf::LoopNest nest =
      scf::buildLoopNest(rewriter, forall.getLoc(), begins, ends, steps,
                         forall.getOutputs(), buildBody);
  rewriter.replaceOp(forall, nest.results);
  return success();
}

///   arith.select %c, %a, %b   =>   scf.if %c { yield %a } else { yield %b }
static void makeBranch(RewriterBase &rewriter, arith::SelectOp select) {
  auto yield = [](Value value) {
    return [value](OpBuilder &b, Location loc) {
      scf::YieldOp::create(b, loc, value);
    };
  };
  rewriter.replaceOpWithNewOp<scf::IfOp>(select, select.getCondition(),
                                         yield(select.getTrueValue()),
                                         yield(select.getFalseValue()));
}

LogicalResult normalizeControlFlow(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    rewriter.setInsertionPoint(op);
    if (auto forall = dyn_cast<scf::ForallOp>(op))
      return makeSequential(rewriter, forall);
    if (auto select = dyn_cast<arith::SelectOp>(op);
        select && isa<TensorType>(select.getType()) &&
        !isa<TensorType>(select.getCondition().getType()))
      makeBranch(rewriter, select);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

} // namespace mlird::codegen
