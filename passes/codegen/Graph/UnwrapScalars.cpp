//===- UnwrapScalars.cpp - Keeps single numbers out of memory -------------===//
//
// A front end's loop counts and indexes with tensors of one element, each of
// which would get a buffer on every trip. An op on such tensors becomes an op
// on scalars, and then a tensor.from_elements that the next op sees through:
//
//   %s = tensor.extract_slice %x[%i] [1] [1]     %e = tensor.extract %x[%i]
//   %t = linalg.exp ins(%s)                 =>   %f = math.exp %e
//   %y = tensor.insert_slice %t into %x[%j]      %y = tensor.insert %f into ...
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Graph/Steps.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/Iterators.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::codegen {

static bool holdsOneNumber(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || tensor.getEncoding() ||
      !llvm::all_of(tensor.getShape(), [](int64_t size) { return size == 1; }))
    return false;
  Type element = tensor.getElementType();
  return element.isSignlessIntOrIndex() ||
         isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element);
}

/// The scalar that `tensor` is made of, if any.
static Value findWrapped(Value tensor) {
  auto list = tensor.getDefiningOp<tensor::FromElementsOp>();
  return list && holdsOneNumber(list.getType()) ? list.getOperand(0) : Value();
}

namespace {

class Unwrapper {
public:
  explicit Unwrapper(MLIRContext *context) : rewriter(context) {}

  /// Ops come in the order of the program, each before those inside it.
  void visit(Operation *op);

private:
  Value read(Value tensor, ArrayRef<int64_t> position);
  Value unwrap(Value tensor);
  void replace(Operation *op, ValueRange scalars);
  void forward(tensor::ExtractOp extract);
  void retype(Value tensor);
  void unwrapOperands(Operation *op);
  void unwrapState(Operation *op);
  bool inlineBody(linalg::LinalgOp op);
  void captureInputs(linalg::GenericOp op);

  SmallVector<Value> getIndices(ArrayRef<OpFoldResult> position) {
    return getValueOrCreateConstantIndexOp(rewriter, *loc, position);
  }

  IRRewriter rewriter;
  std::optional<Location> loc;
};

} // namespace

Value Unwrapper::read(Value tensor, ArrayRef<int64_t> position) {
  if (Value scalar = findWrapped(tensor))
    return scalar;
  return rewriter.createOrFold<tensor::ExtractOp>(
      *loc, tensor,
      getIndices(getAsIndexOpFoldResult(rewriter.getContext(), position)));
}

Value Unwrapper::unwrap(Value tensor) {
  int64_t rank = cast<RankedTensorType>(tensor.getType()).getRank();
  return read(tensor, SmallVector<int64_t>(rank, 0));
}

void Unwrapper::replace(Operation *op, ValueRange scalars) {
  SmallVector<Value> tensors;
  for (auto [type, scalar] : llvm::zip_equal(op->getResultTypes(), scalars))
    tensors.push_back(
        tensor::FromElementsOp::create(rewriter, *loc, type, scalar));
  rewriter.replaceOp(op, tensors);
}

void Unwrapper::forward(tensor::ExtractOp extract) {
  if (Value scalar = findWrapped(extract.getTensor()))
    rewriter.replaceOp(extract, scalar);
}

void Unwrapper::retype(Value tensor) {
  Type type = tensor.getType();
  if (!holdsOneNumber(type))
    return;
  tensor.setType(getElementTypeOrSelf(type));
  Value wrapped = tensor::FromElementsOp::create(rewriter, *loc, type, tensor);
  tensor.replaceAllUsesExcept(wrapped, wrapped.getDefiningOp());
}

void Unwrapper::unwrapOperands(Operation *op) {
  for (OpOperand &operand : op->getOpOperands())
    if (holdsOneNumber(operand.get().getType()))
      operand.set(unwrap(operand.get()));
}

/// The terminators of `op` follow when their turn comes.
void Unwrapper::unwrapState(Operation *op) {
  unwrapOperands(op);
  rewriter.setInsertionPointAfter(op);
  for (Value result : op->getResults())
    retype(result);
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      rewriter.setInsertionPointToStart(&block);
      for (Value argument : block.getArguments())
        retype(argument);
    }
  }
}

/// Replaces an op that runs its body once with that body.
bool Unwrapper::inlineBody(linalg::LinalgOp op) {
  Block *body = op.getBlock();
  auto isPlain = [](AffineMap map) { return map.getNumSymbols() == 0; };
  if (!llvm::all_of(op->getResultTypes(), holdsOneNumber) ||
      !llvm::all_of(op.getIndexingMapsArray(), isPlain) ||
      !llvm::all_of(op.getStaticLoopRanges(),
                    [](int64_t trips) { return trips == 1; }))
    return false;
  SmallVector<int64_t> origin(op.getNumLoops(), 0);
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    Value argument = op.getMatchingBlockArgument(operand);
    if (argument.use_empty())
      continue;
    argument.replaceAllUsesWith(
        isa<TensorType>(operand->get().getType())
            ? read(operand->get(),
                   op.getMatchingIndexingMap(operand).compose(origin))
            : operand->get());
  }
  body->walk([&](linalg::IndexOp index) {
    if (index->getParentOfType<linalg::LinalgOp>() == op)
      rewriter.replaceOp(index,
                         arith::ConstantIndexOp::create(rewriter, *loc, 0));
  });
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body->getOperations(), body->begin(),
                                         std::prev(body->end()));
  replace(op, body->getTerminator()->getOperands());
  return true;
}

/// Lets the body of an elementwise op use the scalars that it broadcasts.
void Unwrapper::captureInputs(linalg::GenericOp op) {
  bool hasChanged = false;
  for (OpOperand *input : op.getDpsInputOperands()) {
    if (Value scalar = findWrapped(input->get())) {
      op.getMatchingBlockArgument(input).replaceAllUsesWith(scalar);
      hasChanged = true;
    }
  }
  if (hasChanged)
    (void)linalg::deduplicateOperandsAndRemoveDeadResults(
        rewriter, op, /*removeOutputs=*/false);
}

static bool hasState(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp>(op);
}

void Unwrapper::visit(Operation *op) {
  rewriter.setInsertionPoint(op);
  loc = op->getLoc();
  if (hasState(op))
    return unwrapState(op);
  if (op->hasTrait<OpTrait::IsTerminator>() && hasState(op->getParentOp()))
    return unwrapOperands(op);
  bool givesOne =
      op->getNumResults() == 1 && holdsOneNumber(op->getResult(0).getType());
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](linalg::LinalgOp structured) {
        op->walk([&](tensor::ExtractOp extract) { forward(extract); });
        if (!structured.hasPureTensorSemantics() || inlineBody(structured))
          return;
        auto generic = dyn_cast<linalg::GenericOp>(op);
        if (generic && generic.getNumReductionLoops() == 0)
          captureInputs(generic);
      })
      .Case([&](tensor::ExtractOp extract) { forward(extract); })
      .Case([&](tensor::InsertOp insert) {
        if (givesOne)
          replace(op, insert.getScalar());
      })
      .Case<tensor::CollapseShapeOp, tensor::ExpandShapeOp>([&](auto reshape) {
        if (givesOne && holdsOneNumber(reshape.getSrcType()))
          replace(op, unwrap(reshape.getSrc()));
      })
      .Case([&](tensor::ExtractSliceOp slice) {
        if (givesOne)
          replace(op, rewriter.createOrFold<tensor::ExtractOp>(
                          *loc, slice.getSource(),
                          getIndices(slice.getMixedOffsets())));
      })
      .Case([&](tensor::InsertSliceOp slice) {
        if (!holdsOneNumber(slice.getSourceType()))
          return;
        Value scalar = unwrap(slice.getSource());
        rewriter.replaceOpWithNewOp<tensor::InsertOp>(
            op, scalar, slice.getDest(), getIndices(slice.getMixedOffsets()));
      });
}

/// Lists the ops inside `op`, but not those in the bodies of linalg ops.
static void collect(Operation *op, SmallVectorImpl<Operation *> &ops) {
  op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
    ops.push_back(inner);
    return hasState(inner) ? WalkResult::advance() : WalkResult::skip();
  });
}

LogicalResult unwrapScalars(ModuleOp module) {
  SmallVector<Operation *> loops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<scf::ForOp, scf::WhileOp>(op))
      return WalkResult::advance();
    loops.push_back(op);
    return WalkResult::skip();
  });
  Unwrapper unwrapper(module.getContext());
  for (Operation *loop : loops) {
    SmallVector<Operation *> ops;
    collect(loop, ops);
    for (Operation *op : ops)
      unwrapper.visit(op);
  }
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<tensor::FromElementsOp, tensor::EmptyOp>(op) && op->use_empty())
      op->erase();
  });
  return success();
}

} // namespace mlird::codegen
