//===- Tensors.cpp - What is known about a tensor -------------------------===//

#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace mlird::codegen::layouts {

/// How many ops a question looks back through, which keeps the time linear.
constexpr int maxSteps = 6;

bool hasPlainTensors(Operation *op) {
  auto isPlain = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor)
      return !isa<TensorType, BaseMemRefType>(type);
    return !tensor.getEncoding() && !llvm::is_contained(tensor.getShape(), 0);
  };
  return llvm::all_of(op->getOperandTypes(), isPlain) &&
         llvm::all_of(op->getResultTypes(), isPlain);
}

OpFoldResult getUniformElement(Value tensor) {
  Type element = getElementTypeOrSelf(tensor);
  if (auto fill = tensor.getDefiningOp<linalg::FillOp>())
    return fill.value().getType() == element ? fill.value() : OpFoldResult();
  if (auto splat = tensor.getDefiningOp<tensor::SplatOp>())
    return splat.getInput();
  if (auto list = tensor.getDefiningOp<tensor::FromElementsOp>();
      list && !list.getElements().empty() &&
      llvm::all_equal(list.getElements()))
    return list.getElements().front();
  SplatElementsAttr splat;
  if (element.isSignlessIntOrIndexOrFloat() &&
      matchPattern(tensor, m_Constant(&splat)))
    return splat.getSplatValue<Attribute>();
  return {};
}

Value materializeElement(ImplicitLocOpBuilder &b, OpFoldResult element) {
  if (auto value = dyn_cast<Value>(element))
    return value;
  return arith::ConstantOp::create(b,
                                   cast<TypedAttr>(cast<Attribute>(element)));
}

bool isBlank(Value tensor) {
  if (auto fill = tensor.getDefiningOp<linalg::FillOp>();
      fill && !fill.output().getDefiningOp<tensor::EmptyOp>())
    return false;
  return tensor.getDefiningOp<tensor::EmptyOp>() || getUniformElement(tensor);
}

Value createBlankLike(ImplicitLocOpBuilder &b, Value blank,
                      ArrayRef<OpFoldResult> sizes) {
  Value empty = tensor::EmptyOp::create(b, sizes, getElementTypeOrSelf(blank));
  OpFoldResult element = getUniformElement(blank);
  if (!element)
    return empty;
  return linalg::FillOp::create(b, materializeElement(b, element), empty)
      .getResult(0);
}

bool isWeight(Value tensor) {
  for (int step = 0; step < maxSteps; ++step) {
    Operation *op = tensor.getDefiningOp();
    if (isa_and_present<arith::ConstantOp>(op))
      return true;
    if (auto nest = dyn_cast_if_present<linalg::LinalgOp>(op)) {
      // It may gather from other tensors.
      if (nest.getNumDpsInputs() == 0 || nest.hasIndexSemantics())
        return false;
      SmallVector<Value> inputs = nest.getDpsInputs();
      for (Value other : llvm::drop_begin(inputs))
        if (!matchPattern(other, m_Constant()))
          return false;
    } else if (!isa_and_present<tensor::ExpandShapeOp, tensor::CollapseShapeOp,
                                tensor::ExtractSliceOp>(op)) {
      return false;
    }
    tensor = op->getOperand(0);
  }
  return false;
}

static Value getDynamicSize(ImplicitLocOpBuilder &b, Value tensor, int64_t dim,
                            int steps) {
  Operation *op = steps > 0 ? tensor.getDefiningOp() : nullptr;
  if (auto empty = dyn_cast_if_present<tensor::EmptyOp>(op))
    return empty.getDynamicSize(dim);
  if (auto writer = dyn_cast_if_present<DestinationStyleOpInterface>(op))
    return getDynamicSize(
        b, writer.getTiedOpOperand(cast<OpResult>(tensor))->get(), dim,
        steps - 1);
  if (auto expand = dyn_cast_if_present<tensor::ExpandShapeOp>(op))
    return getValueOrCreateConstantIndexOp(b, b.getLoc(),
                                           expand.getMixedOutputShape()[dim]);
  auto collapse = dyn_cast_if_present<tensor::CollapseShapeOp>(op);
  if (!collapse)
    return b.createOrFold<tensor::DimOp>(tensor, dim);
  Value product = arith::ConstantIndexOp::create(b, 1);
  ReassociationIndices group = collapse.getReassociationIndices()[dim];
  for (int64_t part : group) {
    int64_t size = getShape(collapse.getSrc())[part];
    product = b.createOrFold<arith::MulIOp>(
        ShapedType::isDynamic(size)
            ? getDynamicSize(b, collapse.getSrc(), part, steps - 1)
            : arith::ConstantIndexOp::create(b, size),
        product);
  }
  return product;
}

SmallVector<OpFoldResult> getSizes(ImplicitLocOpBuilder &b, Value tensor,
                                   ArrayRef<int64_t> dims) {
  return llvm::map_to_vector(dims, [&](int64_t dim) -> OpFoldResult {
    int64_t size = getShape(tensor)[dim];
    if (ShapedType::isDynamic(size))
      return getDynamicSize(b, tensor, dim, maxSteps);
    return b.getIndexAttr(size);
  });
}

SmallVector<OpFoldResult> getSizes(ImplicitLocOpBuilder &b, Value tensor) {
  return getSizes(b, tensor,
                  llvm::to_vector(llvm::seq<int64_t>(getShape(tensor).size())));
}

SmallVector<tensor::InsertSliceOp> getInsertChain(tensor::InsertSliceOp first) {
  SmallVector<tensor::InsertSliceOp> chain = {first};
  while (chain.back()->hasOneUse()) {
    auto next = dyn_cast<tensor::InsertSliceOp>(*chain.back()->user_begin());
    if (!next || next.getDest() != chain.back().getResult() ||
        next->getBlock() != first->getBlock() || !hasPlainTensors(next))
      break;
    chain.push_back(next);
  }
  return chain;
}

void eraseDeadOps(Operation *scope) {
  scope->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() != 0 && isOpTriviallyDead(op))
      op->erase();
  });
}

} // namespace mlird::codegen::layouts
