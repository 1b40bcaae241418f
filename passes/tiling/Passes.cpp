//===- Passes.cpp - Tiling without a script -------------------------------===//

#include "passes/tiling/Passes.h"

#include "passes/tiling/Legality.h"
#include "passes/tiling/Tiling.h"
#include "passes/workarounds/Workarounds.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace mlir;

namespace mlird::tiling {

#define GEN_PASS_DEF_TILEANDFUSEPASS
#define GEN_PASS_DEF_TILETOFORALLPASS
#include "passes/tiling/Passes.h.inc"

namespace {

/// The tileable ops that compute something, in order.
SmallVector<Operation *> collectOps(Operation *scope) {
  SmallVector<Operation *> ops;
  scope->walk<WalkOrder::PreOrder>([&](TilingInterface op) {
    if (op != scope && !isOpTriviallyDead(op) && !hasEmptyLoop(op))
      ops.push_back(op);
    return WalkResult::skip();
  });
  return ops;
}

bool endsChain(Operation *op) {
  return llvm::none_of(op->getUsers(), [&](Operation *user) {
    return user->getBlock() == op->getBlock() && !isOpTriviallyDead(user) &&
           !getOperandMaps(user).empty();
  });
}

/// Drops what `nest` says of loops that `op` lacks.
LoopNest fitNest(LoopNest nest, Operation *op) {
  size_t loops = getExtents(op).size();
  nest.sizes.resize(loops);
  llvm::erase_if(nest.interchange, [&](int64_t loop) {
    return std::cmp_greater_equal(loop, loops);
  });
  return nest;
}

/// Notes the ops that are erased because they were fused.
struct ErasureLog : RewriterBase::Listener {
  void notifyOperationErased(Operation *op) override { erased.insert(op); }
  DenseSet<Operation *> erased;
};

LogicalResult tileOne(RewriterBase &rewriter, Operation *op,
                      const LoopNest &nest, Fusion fusion) {
  FailureOr<TiledOp> tiled = tileAndFuse(rewriter, op, nest, fusion);
  if (succeeded(tiled))
    eraseLeftovers(rewriter, *tiled);
  return tiled;
}

// Both go from the last op to the first. A producer that two chains share then
// joins the earlier one, whose loops yield it to the later one.

LogicalResult tileWithSizes(Operation *scope, const LoopNest &nest) {
  SmallVector<Operation *> ends =
      llvm::filter_to_vector(collectOps(scope), endsChain);
  bool legal = true;
  for (Operation *op : ends) {
    if (auto obstacle = findObstacle(op, fitNest(nest, op))) {
      op->emitOpError("cannot be tiled: ")
          << ErrorCode::IllegalTiling << *obstacle;
      legal = false;
    }
  }
  IRRewriter rewriter(scope->getContext());
  return success(legal && llvm::all_of(llvm::reverse(ends), [&](Operation *op) {
                   return succeeded(tileOne(rewriter, op, fitNest(nest, op),
                                            Fusion::Greedy));
                 }));
}

/// A producer that is not fused ends a chain of its own.
LogicalResult tileForCache(Operation *scope, LoopNest nest,
                           int64_t cacheBytes) {
  ErasureLog log;
  IRRewriter rewriter(scope->getContext(), &log);
  SmallVector<Operation *> ops = collectOps(scope);
  for (Operation *op : llvm::reverse(ops)) {
    if (log.erased.contains(op))
      continue;
    nest.sizes = chooseSizes(op, cacheBytes);
    if (failed(
            tileOne(rewriter, op, fitNest(nest, op), Fusion::NoRecomputation)))
      return failure();
  }
  return success();
}

LogicalResult tileAll(Operation *scope, StringRef passName,
                      const LoopNest &nest, int64_t cacheBytes) {
  if (std::optional<std::string> malformed = findMalformed(nest))
    return emitError(scope->getLoc())
           << ErrorCode::InvalidPipeline << passName << ": " << *malformed;
  if (cacheBytes <= 0)
    return emitError(scope->getLoc()) << ErrorCode::InvalidPipeline << passName
                                      << ": cache-size must be positive";
  if (failed(workarounds::checkDimOps(scope, ErrorCode::IllegalTiling)))
    return failure();
  return nest.sizes.empty() ? tileForCache(scope, nest, cacheBytes)
                            : tileWithSizes(scope, nest);
}

struct TileAndFusePass : impl::TileAndFusePassBase<TileAndFusePass> {
  using Base::Base;

  void runOnOperation() override {
    LoopNest nest{llvm::to_vector(tileSizes), llvm::to_vector(interchange),
                  /*forall=*/false, /*mapping=*/{}};
    if (failed(tileAll(getOperation(), getArgument(), nest, cacheSize)))
      signalPassFailure();
  }
};

struct TileToForallPass : impl::TileToForallPassBase<TileToForallPass> {
  using Base::Base;

  void runOnOperation() override {
    LoopNest nest{llvm::to_vector(tileSizes), llvm::to_vector(interchange),
                  /*forall=*/true, /*mapping=*/{}};
    if (failed(tileAll(getOperation(), getArgument(), nest, cacheSize)))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlird::tiling
