//===- EscapingViews.cpp - Keeps slices inside their function -------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mlird::workarounds {

/// Adds the values that may share the buffer of `value`, which `op` defines.
static void addSources(Operation *op, Value value, SetVector<Value> &sources) {
  if (auto update = dyn_cast<DestinationStyleOpInterface>(op)) {
    sources.insert_range(update.getDpsInits());
  } else if (isa<tensor::CastOp, tensor::CollapseShapeOp,
                 tensor::ExpandShapeOp>(op)) {
    sources.insert(op->getOperand(0));
  } else if (isa<RegionBranchOpInterface>(op)) {
    auto addOperands = [&](Operation *user) {
      for (Value operand : user->getOperands())
        if (operand.getType() == value.getType())
          sources.insert(operand);
    };
    addOperands(op);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        addOperands(block.getTerminator());
  }
}

/// `whole` has the values that were found not to be, which keeps this linear.
static bool mayBeView(Value value, DenseSet<Value> &whole) {
  SetVector<Value> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value source = sources[next];
    if (whole.contains(source))
      continue;
    Operation *op = source.getDefiningOp();
    if (isa_and_present<tensor::ExtractSliceOp>(op))
      return true;
    addSources(op ? op : source.getParentBlock()->getParentOp(), source,
               sources);
  }
  whole.insert_range(sources);
  return false;
}

void copyEscapingViews(Operation *function) {
  DenseSet<Value> whole;
  function->walk([&](Operation *op) {
    if (!isa<func::ReturnOp, func::CallOp>(op))
      return;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      auto type = dyn_cast<RankedTensorType>(value.getType());
      if (!type || type.getRank() < 2 ||
          ShapedType::isStaticShape(type.getShape().drop_front()) ||
          !mayBeView(value, whole))
        continue;
      Value empty = tensor::EmptyOp::create(
          b, tensor::getMixedSizes(b, b.getLoc(), value),
          type.getElementType());
      operand.set(linalg::CopyOp::create(b, value, empty).getResult(0));
    }
  });
}

} // namespace mlird::workarounds
