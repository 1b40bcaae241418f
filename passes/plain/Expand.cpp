//===- Expand.cpp - Leaves the later steps fewer kinds of ops -------------===//

#include "passes/plain/Builder.h"
#include "passes/plain/Conversion.h"
#include "passes/plain/Steps.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace mlird::plain {

/// Allocates a dense memref with the sizes and the values of `source`.
static Value copyToMemref(ImplicitLocOpBuilder &b, Value source,
                          Attribute space) {
  auto type = cast<ShapedType>(source.getType());
  SmallVector<Value> sizes;
  for (int64_t axis : llvm::seq(type.getRank()))
    if (type.isDynamicDim(axis))
      sizes.push_back(isa<TensorType>(type)
                          ? Value(tensor::DimOp::create(b, source, axis))
                          : memref::DimOp::create(b, source, axis));
  Value copy = memref::AllocOp::create(
      b,
      MemRefType::get(type.getShape(), type.getElementType(),
                      MemRefLayoutAttrInterface(), space),
      sizes);
  if (isa<TensorType>(type))
    bufferization::MaterializeInDestinationOp::create(
        b, Type(), source, copy, /*restrict=*/false, /*writable=*/true);
  else
    memref::CopyOp::create(b, source, copy);
  return copy;
}

static LogicalResult replaceWithCopy(RewriterBase &rewriter, Operation *op) {
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (!type || !hasOnlyBuffers(op))
    return failure();
  ImplicitLocOpBuilder b(op->getLoc(), rewriter);
  Value copy = copyToMemref(b, op->getOperand(0), type.getMemorySpace());
  if (!memref::CastOp::areCastCompatible(copy.getType(), type))
    return failure();
  rewriter.replaceOpWithNewOp<memref::CastOp>(op, type, copy);
  return success();
}

///   scf.parallel (%i) init(%a) {          scf.for %i iter_args(%s = %a) {
///     scf.reduce(%x) { %p + %q } }   =>     yield %s + %x }
static void makeSequential(RewriterBase &rewriter, scf::ParallelOp loop) {
  auto buildBody = [&](OpBuilder &b, Location, ValueRange indices,
                       ValueRange state) {
    IRMapping mapping;
    mapping.map(loop.getInductionVars(), indices);
    auto cloneBlock = [&](Block &block) {
      for (Operation &op : block.without_terminator())
        b.clone(op, mapping);
      return block.getTerminator();
    };
    Operation *reduce = cloneBlock(*loop.getBody());
    scf::ValueVector next;
    for (auto [total, term, region] :
         llvm::zip(state, reduce->getOperands(), reduce->getRegions())) {
      mapping.map(region.getArgument(0), total);
      mapping.map(region.getArgument(1), mapping.lookupOrDefault(term));
      next.push_back(
          mapping.lookupOrDefault(cloneBlock(region.front())->getOperand(0)));
    }
    return next;
  };
  scf::LoopNest nest = scf::buildLoopNest(
      rewriter, loop.getLoc(), loop.getLowerBound(), loop.getUpperBound(),
      loop.getStep(), loop.getInitVals(), buildBody);
  rewriter.replaceOp(loop, nest.results);
}

/// Leaves no tensor inside a vector.mask, where its references could not be
/// counted.
static void unmask(RewriterBase &rewriter, vector::MaskOp masking) {
  Operation *op = masking.getMaskableOp();
  if (!op || masking.getPassthru())
    return;
  if (auto read = dyn_cast<vector::TransferReadOp>(op); read && !read.getMask())
    read.getMaskMutable().assign(masking.getMask());
  else if (auto write = dyn_cast<vector::TransferWriteOp>(op);
           write && !write.getMask())
    write.getMaskMutable().assign(masking.getMask());
  else if (auto gather = dyn_cast<vector::GatherOp>(op))
    gather.getMaskMutable().set(arith::AndIOp::create(
        rewriter, op->getLoc(), gather.getMask(), masking.getMask()));
  else
    return;
  op->moveBefore(masking);
  rewriter.replaceOp(masking, op->getResults());
}

static LogicalResult expand(RewriterBase &rewriter, Operation *op) {
  using namespace bufferization;
  if (isa<ToBufferOp, CloneOp>(op))
    return replaceWithCopy(rewriter, op);
  if (auto pack = dyn_cast<linalg::PackOp>(op))
    return workarounds::lowerPack(rewriter, pack);
  if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
    return workarounds::lowerUnPack(rewriter, unpack);
  if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
    return workarounds::decomposeSoftmax(rewriter, softmax);
  if (auto alloc = dyn_cast<AllocTensorOp>(op)) {
    if (alloc.getCopy())
      rewriter.replaceOp(op, alloc.getCopy());
    else
      rewriter.replaceOpWithNewOp<tensor::EmptyOp>(op, alloc.getType(),
                                                   alloc.getDynamicSizes());
  } else if (isa<MaterializeInDestinationOp>(op) && op->getNumResults()) {
    rewriter.replaceOpWithNewOp<tensor::CastOp>(op, op->getResultTypes()[0],
                                                op->getOperand(0));
  } else if (isa<DeallocTensorOp>(op)) {
    rewriter.eraseOp(op);
  } else if (auto loop = dyn_cast<scf::ParallelOp>(op)) {
    makeSequential(rewriter, loop);
  } else if (auto masking = dyn_cast<vector::MaskOp>(op)) {
    unmask(rewriter, masking);
  }
  return success();
}

static LogicalResult expandEach(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    rewriter.setInsertionPoint(op);
    if (failed(expand(rewriter, op)))
      return op->emitOpError("cannot be made into native code in this form");
    return WalkResult::advance();
  });
  module.walk([](vector::GatherOp gather) {
    ImplicitLocOpBuilder b(gather.getLoc(), gather);
    if (isa<RankedTensorType>(gather.getBase().getType()))
      gather.getBaseMutable().set(copyToMemref(b, gather.getBase(), nullptr));
  });
  return failure(result.wasInterrupted());
}

static LogicalResult convertWithUpstream(ModuleOp module) {
  bufferization::DeallocHelperMap helpers;
  module.walk([&](bufferization::DeallocOp op) {
    if (op.getMemrefs().size() > 1)
      helpers[module] = nullptr;
  });
  if (!helpers.empty()) {
    OpBuilder b(module.getContext());
    SymbolTable symbols(module);
    helpers[module] = bufferization::buildDeallocationLibraryFunction(
        b, module.getLoc(), symbols);
  }
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  bufferization::populateBufferizationDeallocLoweringPattern(patterns, helpers);
  memref::populateExpandReallocPatterns(patterns);
  return convertOps(module, std::move(patterns), [](Operation *op) {
    return isa_and_present<affine::AffineDialect>(op->getDialect()) ||
           isa<bufferization::DeallocOp, memref::ReallocOp>(op);
  });
}

/// Makes the results of `op` poison unless each index is below its bound. A
/// null bound is none.
static void poisonOutOfBounds(Builder &b, Operation *op, ValueRange indices,
                              ArrayRef<OpFoldResult> bounds) {
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(op->getUses()));
  b.startAt(op);
  b.setInsertionPointAfter(op);
  Value fits;
  for (auto [index, bound] : llvm::zip(indices, bounds))
    if (bound)
      fits = b.both(fits,
                    b.test(Predicate::ult, b.toWord(index), b.toWord(bound)));
  if (!fits)
    return;
  Value poison = b.toIndex(Value(LLVM::PoisonOp::create(b, b.getI64Type())));
  auto guarded = llvm::map_to_vector(op->getResults(), [&](Value result) {
    return Value(arith::SelectOp::create(b, fits, result, poison));
  });
  for (OpOperand *use : uses)
    use->set(guarded[cast<OpResult>(use->get()).getResultNumber()]);
}

/// The folders count on these bounds, and the conversion forgets them.
static void keepIndexPromises(ModuleOp module) {
  Builder b(module);
  module.walk([&](Operation *op) {
    if (auto join = dyn_cast<affine::AffineLinearizeIndexOp>(op);
        join && join.getDisjoint())
      poisonOutOfBounds(b, op, join.getMultiIndex(), join.getPaddedBasis());
    if (auto split = dyn_cast<affine::AffineDelinearizeIndexOp>(op))
      poisonOutOfBounds(b, op, op->getResults().take_front(),
                        split.getPaddedBasis());
  });
}

static WalkResult refuseThreads(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  auto function = dyn_cast<FunctionOpInterface>(op);
  bool isAsync = dialect == "async" ||
                 (function && function.isExternal() &&
                  function.getName().starts_with("mlirAsyncRuntime"));
  if (!isAsync && dialect != "omp")
    return success();
  return op->emitOpError("needs the runtime of ")
         << (isAsync ? "async" : "OpenMP")
         << ", which the plain path lacks; check the passes before the one "
            "that brings it in";
}

/// Twice, since affine.parallel becomes scf.parallel, and a pack makes
/// affine.apply.
LogicalResult expandOps(ModuleOp module) {
  if (module.walk<WalkOrder::PreOrder>(refuseThreads).wasInterrupted())
    return failure();
  keepIndexPromises(module);
  for (int round = 0; round < 2; ++round)
    if (failed(convertWithUpstream(module)) || failed(expandEach(module)))
      return failure();
  return success();
}

} // namespace mlird::plain
