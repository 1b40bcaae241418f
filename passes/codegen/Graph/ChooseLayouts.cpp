//===- ChooseLayouts.cpp - Orders the dimensions of tensors ---------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Layouts/Rewrites.h"
#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mlird::codegen {

/// Spells a pad by one value as the front ends do: a fill and an insert.
static void expandPad(tensor::PadOp pad) {
  // Dynamic amounts are negative too.
  auto isUnusual = [](int64_t amount) { return amount < 0; };
  Value element = pad.getConstantPaddingValue();
  if (!element || !layouts::hasPlainTensors(pad) ||
      llvm::any_of(pad.getStaticLow(), isUnusual) ||
      llvm::any_of(pad.getStaticHigh(), isUnusual))
    return;
  ImplicitLocOpBuilder b(pad.getLoc(), pad);
  if (element.getParentBlock() == pad.getBody())
    element = b.clone(*element.getDefiningOp())->getResult(0);
  SmallVector<OpFoldResult> sizes = layouts::getSizes(b, pad.getSource());
  SmallVector<Value> padded;
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (pad.getType().isDynamicDim(dim))
      padded.push_back(b.createOrFold<arith::AddIOp>(
          getValueOrCreateConstantIndexOp(b, b.getLoc(), size),
          arith::ConstantIndexOp::create(b, pad.getStaticLow()[dim] +
                                                pad.getStaticHigh()[dim])));
  Value empty = tensor::EmptyOp::create(b, pad.getType(), padded);
  pad->replaceAllUsesWith(tensor::InsertSliceOp::create(
      b, pad.getSource(),
      linalg::FillOp::create(b, element, empty).getResult(0),
      pad.getMixedLowPad(), sizes,
      SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(1))));
  pad.erase();
}

/// Each op comes after those that define its operands, which is why regions of
/// several blocks are left out.
static SmallVector<Operation *> findOpsOnTensors(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (llvm::any_of(op->getRegions(), [](Region &region) {
          return !region.empty() && !region.hasOneBlock();
        }))
      return WalkResult::skip();
    if ((isa<linalg::LinalgOp>(op) ||
         isa_and_present<tensor::TensorDialect>(op->getDialect())) &&
        layouts::hasPlainTensors(op))
      ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

LogicalResult chooseLayouts(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    function.walk(expandPad);
    SmallVector<Operation *> ops = findOpsOnTensors(function);
    if (ops.empty())
      continue;
    layouts::Views views;
    for (Operation *op : ops) {
      if (auto nest = dyn_cast<linalg::LinalgOp>(op))
        layouts::rewriteNest(views, nest);
      else
        layouts::rewriteTensorOp(views, op);
    }
    views.finish();
    layouts::eraseDeadOps(function);
  }
  return success();
}

} // namespace mlird::codegen
