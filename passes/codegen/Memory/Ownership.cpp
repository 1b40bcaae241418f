//===- Ownership.cpp - Decides which tensors share a buffer ---------------===//

#include "passes/codegen/Memory/Ownership.h"

#include "passes/codegen/Memory/Buffers.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace mlird::codegen {
namespace {

/// The uses that the regions of an op make of each buffer from outside.
using Captures = llvm::MapVector<Buffer *, SmallVector<OpOperand *>>;

class OwnershipAssigner {
public:
  OwnershipAssigner(bool insertsFrees, const SymbolTable &symbols,
                    const BufferizationOptions &options)
      : insertsFrees(insertsFrees), symbols(symbols), state(options) {}

  LogicalResult assign(func::FuncOp function);

private:
  LogicalResult visitRegion(Region &region);
  LogicalResult visitOp(Operation *op);
  LogicalResult visitFor(scf::ForOp loop);
  LogicalResult visitOwningRegions(Operation *op, const Captures &captures);
  LogicalResult visitPlainOp(Operation *op);
  LogicalResult visitTerminator(Operation *op);

  LogicalResult prepareOperand(OpOperand &operand);
  LogicalResult makeWritable(OpOperand &operand);
  bool needsDenseCopy(OpOperand &operand);
  void defineResult(OpResult result);
  void defineOwned(ValueRange values);
  void freeUnused(Block *block, Block::iterator position, Location loc);
  void eraseNeedlessCopies();

  bool insertsFrees;
  const SymbolTable &symbols;
  /// Answers what single ops read, write and alias.
  AnalysisState state;
  Buffers buffers;
  /// The inserts of tiles that were computed where they belong.
  SmallVector<tensor::InsertSliceOp> needlessInserts;
  /// For each loop, the state that it updates in the buffer that it was given.
  llvm::MapVector<Operation *, BitVector> needlessState;
  /// The arguments of scf.for bodies whose buffer is yielded in their place.
  DenseSet<Value> keptState;
};

} // namespace

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static auto getTensorOperands(Operation *op) {
  return llvm::make_filter_range(op->getOpOperands(), [](OpOperand &operand) {
    return isTensor(operand.get());
  });
}

/// Whether at most one region of `op` runs, and only once.
static bool isBranch(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op);
}

/// Whether the op of `operand` replaces every element without reading one. A
/// reduction does not, whatever its body: it may have no terms.
static bool isOverwrittenWhole(OpOperand &operand) {
  auto op = dyn_cast<linalg::LinalgOp>(operand.getOwner());
  return op && !op.payloadUsesValueFromOperand(&operand) &&
         op.getMatchingIndexingMap(&operand).isPermutation();
}

bool isAdopted(Value buffer) {
  if (!buffer.getDefiningOp<func::CallOp>() || !buffer.hasOneUse())
    return false;
  auto tensor = dyn_cast<ToTensorOp>(*buffer.user_begin());
  return tensor && tensor.getWritable() &&
         tensor->getBlock() == buffer.getParentBlock();
}

void OwnershipAssigner::defineOwned(ValueRange values) {
  for (Value value : llvm::make_filter_range(values, isTensor))
    buffers.defineBuffer(value, /*isWritable=*/true, /*isOwned=*/true);
}

void OwnershipAssigner::freeUnused(Block *block, Block::iterator position,
                                   Location loc) {
  OpBuilder b(loc.getContext());
  b.setInsertionPoint(block, position);
  for (Value owner : buffers.takeUnused(block))
    if (insertsFrees)
      DeallocTensorOp::create(b, loc, owner);
}

LogicalResult OwnershipAssigner::makeWritable(OpOperand &operand) {
  auto op = cast<BufferizableOpInterface>(operand.getOwner());
  // x[i] = f(x[i]) reads each element before it writes it.
  auto isSameElement = [&](OpOperand &use) {
    return use.getOwner() == op && use.get() == operand.get() &&
           isa<linalg::LinalgOp>(*op) && !state.bufferizesToMemoryWrite(use) &&
           op.bufferizesToElementwiseAccess(state, {&operand, &use});
  };
  if (buffers.canWrite(operand, isSameElement))
    return success();
  if (isOverwrittenWhole(operand))
    return buffers.copy(operand, /*needsElements=*/false);
  // The regions' uses have been counted for the buffers that they had.
  if (op->getNumRegions() == 0)
    buffers.moveSlicesAway(operand);
  if (buffers.canWrite(operand))
    return success();
  if (isa<MaterializeInDestinationOp>(*op) &&
      operand.get().getDefiningOp<ToTensorOp>())
    return op->emitOpError("cannot write to its destination, which is not "
                           "writable here or is read afterwards");
  return buffers.copy(operand);
}

/// These ops cannot take any strides. Bufferization would make a copy that
/// nothing frees, or none.
bool OwnershipAssigner::needsDenseCopy(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (!isa<func::CallOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
           tensor::ReshapeOp>(op))
    return false;
  View view = buffers.getView(operand.get());
  view.buffer->mustBeDense = true;
  if (view.isDense || isa<tensor::ExpandShapeOp>(op))
    return false;
  auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
  auto slice = operand.get().getDefiningOp<tensor::ExtractSliceOp>();
  if (!collapse || !slice || !buffers.getView(slice.getSource()).isDense)
    return true;
  RankedTensorType whole = slice.getSourceType();
  return !memref::CollapseShapeOp::isGuaranteedCollapsible(
      memref::SubViewOp::inferRankReducedResultType(
          slice.getType().getShape(),
          MemRefType::get(whole.getShape(), whole.getElementType()),
          slice.getMixedOffsets(), slice.getMixedSizes(),
          slice.getMixedStrides()),
      collapse.getReassociationIndices());
}

LogicalResult OwnershipAssigner::prepareOperand(OpOperand &operand) {
  if (needsDenseCopy(operand))
    return buffers.copy(operand);
  auto call = dyn_cast<func::CallOp>(operand.getOwner());
  if (!call)
    return state.bufferizesToMemoryWrite(operand) ? makeWritable(operand)
                                                  : success();
  auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
  auto access = callee.getArgAttrOfType<StringAttr>(
      operand.getOperandNumber(), BufferizationDialect::kBufferAccessAttrName);
  if (!callee.isExternal() || (access && access == "read"))
    return success();
  return makeWritable(operand);
}

void OwnershipAssigner::defineResult(OpResult result) {
  Operation *op = result.getOwner();
  if (auto given = dyn_cast<ToTensorOp>(op)) {
    Value memory = given.getBuffer();
    auto type = dyn_cast<MemRefType>(memory.getType());
    buffers.defineBuffer(result, given.getWritable(), isAdopted(memory))
        .isDense = type && type.getLayout().isIdentity();
    return;
  }
  if (isa<func::CallOp>(op))
    return defineOwned(result);
  AliasingOpOperandList sources = state.getAliasingOpOperands(result);
  if (sources.getNumAliases() == 0) {
    bool isNew =
        cast<BufferizableOpInterface>(op).bufferizesToAllocation(result);
    buffers.defineBuffer(result, /*isWritable=*/isNew, /*isOwned=*/isNew)
        .isUndefined = isa<tensor::EmptyOp>(op);
    return;
  }

  OpOperand &source = *sources.begin()->opOperand;
  View view = buffers.getView(source.get());
  view.isUndefined &= !state.bufferizesToMemoryWrite(source);
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op)) {
    view.isWhole = view.isDense = false;
    view.slice = slice;
  } else if (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                 tensor::ReshapeOp>(op)) {
    view.slice = nullptr;
  } else if (isa<UnrankedTensorType>(source.get().getType())) {
    view.isWhole = view.isDense = false;
  }
  buffers.defineView(result, view);
}

LogicalResult OwnershipAssigner::visitPlainOp(Operation *op) {
  bool hasTensors = !getTensorOperands(op).empty() ||
                    llvm::any_of(op->getResults(), isTensor);
  auto carriesTensors = [](Region &region) {
    return llvm::any_of(region, [](Block &block) {
      return llvm::any_of(block.getArguments(), isTensor) ||
             (!block.empty() && !getTensorOperands(&block.back()).empty());
    });
  };
  if ((hasTensors && !isa<BufferizableOpInterface>(op)) ||
      llvm::any_of(op->getRegions(), carriesTensors))
    return op->emitOpError("on tensors cannot be made into native code");
  // Its result would have two owners.
  if (auto select = dyn_cast<arith::SelectOp>(op);
      select && hasTensors && !isTensor(select.getCondition()))
    return op->emitOpError("on tensors needs codegen-normalize-control-flow");
  if (auto given = dyn_cast<ToTensorOp>(op); given && !given.getRestrict())
    return op->emitOpError("needs 'restrict' to be made into native code");

  auto insert = dyn_cast<tensor::InsertSliceOp>(op);
  if (View tile = insert ? buffers.getView(insert.getSource()) : View();
      tile.slice && putsBack(insert, tile.slice)) {
    needlessInserts.push_back(insert);
  } else {
    for (OpOperand &operand : getTensorOperands(op))
      if (failed(prepareOperand(operand)))
        return failure();
  }
  for (Region &region : op->getRegions())
    if (failed(visitRegion(region)))
      return failure();
  for (OpResult result : op->getResults())
    if (isTensor(result))
      defineResult(result);
  return success();
}

/// The body owns its state. If it yields the buffer that it was given, the loop
/// is an update in place, which also works on a slice.
LogicalResult OwnershipAssigner::visitFor(scf::ForOp loop) {
  defineOwned(loop.getRegionIterArgs());
  if (failed(visitRegion(loop.getRegion())))
    return failure();
  BitVector isNeedless(loop.getNumResults());
  for (OpOperand &init : getTensorOperands(loop)) {
    Value argument = loop.getTiedLoopRegionIterArg(&init);
    OpResult result = loop.getTiedLoopResult(&init);
    if (!keptState.contains(argument)) {
      if (failed(buffers.handOver(init)))
        return failure();
      defineOwned(result);
      continue;
    }
    bool mustBeDense = buffers.getView(argument).buffer->mustBeDense;
    bool fits = !mustBeDense || buffers.getView(init.get()).isDense;
    if (!(fits && buffers.canWrite(init)) && failed(buffers.copy(init)))
      return failure();
    View view = buffers.getView(init.get());
    view.isUndefined = false;
    view.buffer->mustBeDense |= mustBeDense;
    buffers.defineView(result, view);
    // Otherwise the body may yield the buffer in another shape.
    isNeedless[result.getResultNumber()] = !mustBeDense;
  }
  if (isNeedless.any())
    needlessState[loop] = isNeedless;
  return success();
}

/// For scf.while and branches.
LogicalResult OwnershipAssigner::visitOwningRegions(Operation *op,
                                                    const Captures &captures) {
  for (OpOperand &operand : getTensorOperands(op))
    if (failed(buffers.handOver(operand)))
      return failure();
  SmallVector<std::pair<Buffer *, Value>> moved;
  if (isBranch(op) && llvm::any_of(op->getResults(), isTensor) &&
      llvm::all_of(op->getRegions(),
                   [](Region &region) { return region.hasOneBlock(); }))
    for (const auto &[buffer, uses] : captures)
      if (buffer->home == op->getBlock() &&
          buffer->pending.size() == uses.size())
        moved.emplace_back(buffer, buffer->owner);

  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    for (auto [buffer, owner] : moved)
      buffers.moveInto(buffer, owner, &region.front(),
                       llvm::filter_to_vector(
                           captures.find(buffer)->second, [&](OpOperand *use) {
                             return region.findAncestorOpInRegion(
                                        *use->getOwner()) != nullptr;
                           }));
    defineOwned(region.getArguments());
    if (failed(visitRegion(region)))
      return failure();
  }
  defineOwned(op->getResults());
  return success();
}

LogicalResult OwnershipAssigner::visitTerminator(Operation *op) {
  // A buffer that goes to another block keeps its pending use for good.
  if (op->hasSuccessors())
    return success();
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  for (OpOperand &operand : getTensorOperands(op)) {
    if (failed(buffers.handOver(operand)))
      return failure();
    if (!loop)
      continue;
    Value argument = loop.getRegionIterArg(operand.getOperandNumber());
    if (buffers.getView(operand.get()).buffer ==
        buffers.getView(argument).buffer)
      keptState.insert(argument);
  }
  return success();
}

LogicalResult OwnershipAssigner::visitOp(Operation *op) {
  Captures captures;
  for (Region &region : op->getRegions())
    region.walk([&](Operation *inner) {
      for (OpOperand &use : getTensorOperands(inner))
        if (Buffer *buffer = buffers.getView(use.get()).buffer;
            buffer && buffer->pending.contains(&use))
          captures[buffer].push_back(&use);
    });

  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (failed(visitFor(loop)))
      return failure();
  } else if (failed(isBranch(op) || isa<scf::WhileOp>(op)
                        ? visitOwningRegions(op, captures)
                        : visitPlainOp(op))) {
    return failure();
  }

  for (OpOperand &use : getTensorOperands(op)) {
    Buffer *buffer = buffers.getView(use.get()).buffer;
    buffers.release(buffer, use, op->getBlock());
    // The uses of a memref are not tracked, so no later write is safe.
    if (isa<ToBufferOp>(op))
      buffer->home = nullptr;
  }
  for (const auto &[buffer, uses] : captures)
    for (OpOperand *use : uses)
      buffers.release(buffer, *use, op->getBlock());
  return success();
}

LogicalResult OwnershipAssigner::visitRegion(Region &region) {
  if (region.empty())
    return success();
  // Each block comes after those that define its operands.
  for (Block *block : getBlocksSortedByDominance(region)) {
    for (BlockArgument argument : block->getArguments())
      if (isTensor(argument) && !buffers.getView(argument).buffer)
        buffers.defineBuffer(argument, /*isWritable=*/false, /*isOwned=*/false)
            .isDense = false;
    freeUnused(block, block->begin(), region.getLoc());
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      if (isa<DeallocTensorOp>(op))
        continue;
      bool isLast = op.hasTrait<OpTrait::IsTerminator>();
      if (failed(isLast ? visitTerminator(&op) : visitOp(&op)))
        return failure();
      freeUnused(block, std::next(op.getIterator(), isLast ? 0 : 1),
                 op.getLoc());
    }
  }
  return success();
}

///   %r = scf.for ... iter_args(%a = %x) {      scf.for ... {
///     %t = tensor.extract_slice %a[%i]           %t = tensor.extract_slice %x
///     %u = linalg.fill outs(%t)           =>     %u = linalg.fill outs(%t)
///     %b = tensor.insert_slice %u into %a[%i]  }
///     scf.yield %b
///   }
void OwnershipAssigner::eraseNeedlessCopies() {
  for (tensor::InsertSliceOp insert : needlessInserts) {
    insert.replaceAllUsesWith(insert.getDest());
    insert.erase();
  }
  for (const auto &[op, isNeedless] : needlessState) {
    auto loop = cast<scf::ForOp>(op);
    BitVector operands(loop->getNumOperands());
    BitVector arguments(loop.getBody()->getNumArguments());
    for (unsigned index : isNeedless.set_bits()) {
      OpOperand &init = loop.getInitArgsMutable()[index];
      BlockArgument argument = loop.getRegionIterArg(index);
      argument.replaceAllUsesWith(init.get());
      loop.getResult(index).replaceAllUsesWith(init.get());
      operands.set(init.getOperandNumber());
      arguments.set(argument.getArgNumber());
    }
    loop.getBody()->getTerminator()->eraseOperands(isNeedless);
    loop.getBody()->eraseArguments(arguments);
    loop->eraseOperands(operands);
    IRRewriter(op).eraseOpResults(op, isNeedless);
  }
}

LogicalResult OwnershipAssigner::assign(func::FuncOp function) {
  for (BlockArgument argument : function.getArguments())
    if (isTensor(argument))
      buffers.defineBuffer(argument, /*isWritable=*/false, /*isOwned=*/false)
          .isDense = !function.getArgAttr(
          argument.getArgNumber(), BufferizationDialect::kBufferLayoutAttrName);
  if (failed(visitRegion(function.getBody())))
    return failure();
  eraseNeedlessCopies();
  return success();
}

LogicalResult assignOwnership(func::FuncOp function, bool insertsFrees,
                              const SymbolTable &symbols,
                              const BufferizationOptions &options) {
  // The input's own would free a buffer twice.
  function.walk([](DeallocTensorOp op) { op.erase(); });
  return OwnershipAssigner(insertsFrees, symbols, options).assign(function);
}

} // namespace mlird::codegen
