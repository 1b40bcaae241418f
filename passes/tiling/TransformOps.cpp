//===- TransformOps.cpp - Tiling from a transform script ------------------===//

#include "passes/tiling/TransformOps.h"

#include "passes/tiling/Tiling.h"
#include "passes/workarounds/Workarounds.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "passes/tiling/TransformOps.h.inc"

using namespace mlir;

namespace mlird::tiling {
namespace {

LoopNest getNest(FuseAndYieldOp op) {
  return {extractFromIntegerArrayAttr<int64_t>(op.getTileSizes()),
          extractFromIntegerArrayAttr<int64_t>(op.getTileInterchange()),
          op.getUseForall(), /*mapping=*/{}};
}

LoopNest getNest(TileUsingForallOp op) {
  LoopNest nest{extractFromIntegerArrayAttr<int64_t>(op.getTileSizes()),
                extractFromIntegerArrayAttr<int64_t>(op.getInterchange()),
                /*forall=*/true, /*mapping=*/{}};
  if (ArrayAttr mapping = op.getMappingAttr())
    llvm::append_range(nest.mapping, mapping);
  return nest;
}

LogicalResult verifyNest(Operation *op, const LoopNest &nest) {
  if (std::optional<std::string> malformed = findMalformed(nest))
    return op->emitOpError("is malformed: ") << *malformed;
  unsigned loops = nest.countCuts();
  if (nest.forall)
    loops = std::min(loops, 1U);
  if (op->getNumResults() != loops + 1)
    return op->emitOpError("needs ")
           << loops + 1 << " results, one for the tiled ops and one for each "
           << "loop, but has " << op->getNumResults();
  return success();
}

DiagnosedSilenceableFailure tileTargets(Operation *op, const LoopNest &nest,
                                        Fusion fusion, RewriterBase &rewriter,
                                        transform::TransformResults &results,
                                        transform::TransformState &state) {
  llvm::SetVector<Operation *> targets;
  targets.insert_range(state.getPayloadOps(op->getOperand(0)));
  DenseSet<Operation *> checked;
  for (Operation *target : targets) {
    Operation *scope =
        target->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
    if (scope && checked.insert(scope).second &&
        failed(workarounds::checkDimOps(scope, ErrorCode::IllegalTiling)))
      return DiagnosedSilenceableFailure::definiteFailure();
    if (std::optional<std::string> obstacle = findObstacle(target, nest)) {
      DiagnosedSilenceableFailure refusal =
          emitSilenceableFailure(op)
          << ErrorCode::IllegalTiling << "'" << target->getName()
          << "' op cannot be tiled: " << *obstacle;
      refusal.attachNote(target->getLoc()) << "the target";
      return refusal;
    }
  }

  // A target that waits for its turn must not be fused away.
  DenseSet<Operation *> waiting(targets.begin(), targets.end());
  SmallVector<SmallVector<Operation *>> handles(op->getNumResults());
  for (Operation *target : targets) {
    waiting.erase(target);
    FailureOr<TiledOp> tiled =
        tileAndFuse(rewriter, target, nest, fusion, [&](Operation *producer) {
          return waiting.contains(producer);
        });
    if (failed(tiled))
      return DiagnosedSilenceableFailure::definiteFailure();
    handles.front().push_back(tiled->op);
    for (auto [handle, loop] :
         llvm::zip_equal(llvm::drop_begin(handles), tiled->loops))
      handle.push_back(loop);
  }
  for (auto [result, handle] : llvm::zip_equal(op->getResults(), handles))
    results.set(result, handle);
  return DiagnosedSilenceableFailure::success();
}

class TilingExtension
    : public transform::TransformDialectExtension<TilingExtension> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TilingExtension)

  using Base::Base;

  void init() {
    // Upstream's extensions load these too. Any other would change what
    // canonicalize does after a script.
    declareGeneratedDialect<affine::AffineDialect>();
    declareGeneratedDialect<arith::ArithDialect>();
    declareGeneratedDialect<scf::SCFDialect>();
    declareGeneratedDialect<tensor::TensorDialect>();
    registerTransformOps<FuseAndYieldOp, TileUsingForallOp>();
  }
};

} // namespace

LogicalResult FuseAndYieldOp::verify() {
  return verifyNest(*this, getNest(*this));
}

DiagnosedSilenceableFailure
FuseAndYieldOp::apply(transform::TransformRewriter &rewriter,
                      transform::TransformResults &transformResults,
                      transform::TransformState &state) {
  return tileTargets(*this, getNest(*this), Fusion::Greedy, rewriter,
                     transformResults, state);
}

LogicalResult TileUsingForallOp::verify() {
  return verifyNest(*this, getNest(*this));
}

DiagnosedSilenceableFailure
TileUsingForallOp::apply(transform::TransformRewriter &rewriter,
                         transform::TransformResults &transformResults,
                         transform::TransformState &state) {
  return tileTargets(*this, getNest(*this), Fusion::None, rewriter,
                     transformResults, state);
}

void registerTransformOps(DialectRegistry &registry) {
  registry.addExtensions<TilingExtension>();
}

} // namespace mlird::tiling

#define GET_OP_CLASSES
#include "passes/tiling/TransformOps.cpp.inc"
