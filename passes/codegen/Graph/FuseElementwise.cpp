//===- FuseElementwise.cpp - Merges producers into users ------------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Layouts/Reshapes.h"
#include "passes/codegen/Layouts/Tensors.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;
using linalg::GenericOp;

namespace mlird::codegen {

/// Each fusion copies both bodies, so a bound keeps the time linear.
constexpr size_t maxFusedBodyOps = 128;
/// More streams than this defeat the prefetcher and LLVM's alias checks.
constexpr unsigned maxFusedOperands = 12;

static size_t countBodyOps(GenericOp op) {
  return op.getBody()->getOperations().size();
}

/// The argument of a body that `value` is, or is a cast of. May be null.
static BlockArgument getFactor(Value value) {
  if (auto cast = value.getDefiningOp<CastOpInterface>())
    value = cast->getOperand(0);
  return dyn_cast<BlockArgument>(value);
}

/// Whether `op` sums products of two inputs, and reuses the elements of one.
/// The kernels for matrix products and convolutions need exactly that form.
static bool isProduct(GenericOp op) {
  if (op.getNumReductionLoops() == 0 || op->getNumResults() != 1)
    return false;
  Operation *sum = op.getBody()->getTerminator()->getOperand(0).getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(sum))
    return false;
  return llvm::any_of(sum->getOperands(), [&](Value term) {
    Operation *product = term.getDefiningOp();
    if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product))
      return false;
    bool reuses = false;
    for (Value operand : product->getOperands()) {
      BlockArgument factor = getFactor(operand);
      if (!factor || factor.getOwner() != op.getBody())
        return false;
      reuses |=
          !op.getIndexingMapsArray()[factor.getArgNumber()].isPermutation();
    }
    return reuses;
  });
}

/// A product takes in only a cast, of a factor that has none yet.
static bool keepsForm(GenericOp user, OpOperand *operand, GenericOp producer) {
  if (!isProduct(user))
    return true;
  return countBodyOps(producer) <= 2 &&
         getFactor(producer.getBody()->getTerminator()->getOperand(0)) &&
         llvm::none_of(user.getMatchingBlockArgument(operand).getUsers(),
                       llvm::IsaPred<CastOpInterface>);
}

/// Reads the source of a broadcast in its place, however many users it has.
static void skipBroadcast(GenericOp user, OpOperand *operand) {
  auto producer = operand->get().getDefiningOp<GenericOp>();
  if (!producer || producer->getNumOperands() != 2 ||
      producer.getNumDpsInputs() != 1 || producer.getNumReductionLoops() != 0 ||
      countBodyOps(producer) != 1 || !layouts::hasPlainTensors(producer) ||
      producer.getBody()->getTerminator()->getOperand(0) !=
          producer.getBody()->getArgument(0))
    return;
  SmallVector<AffineMap> own = producer.getIndexingMapsArray();
  SmallVector<AffineMap> maps = user.getIndexingMapsArray();
  AffineMap &map = maps[operand->getOperandNumber()];
  if (own[0].isPermutation() || !own[0].isProjectedPermutation() ||
      !own[1].isPermutation() || !map.isProjectedPermutation())
    return;
  map = own[0].compose(inversePermutation(own[1])).compose(map);
  // Some operand must still tell the trips of each loop.
  if (!inversePermutation(concatAffineMaps(maps, user.getContext())))
    return;
  operand->set(producer->getOperand(0));
  user.setIndexingMapsAttr(Builder(user).getAffineMapArrayAttr(maps));
  if (producer->use_empty())
    producer.erase();
}

/// Uses a scalar for each tensor that has one value throughout.
static void simplifyInputs(GenericOp user) {
  if (isProduct(user))
    return;
  ImplicitLocOpBuilder b(user.getLoc(), user);
  for (OpOperand &operand : user->getOpOperands()) {
    if (user.isDpsInput(&operand))
      skipBroadcast(user, &operand);
    else if (user.getNumReductionLoops() != 0 ||
             !user.getMatchingIndexingMap(&operand).isPermutation())
      continue;
    BlockArgument argument = user.getMatchingBlockArgument(&operand);
    if (argument.use_empty() || !isa<RankedTensorType>(operand.get().getType()))
      continue;
    OpFoldResult element = layouts::getUniformElement(operand.get());
    if (!element)
      continue;
    argument.replaceAllUsesWith(layouts::materializeElement(b, element));
    if (user.isDpsInit(&operand) && layouts::isBlank(operand.get()))
      operand.set(tensor::EmptyOp::create(
          b, layouts::getSizes(b, operand.get()), argument.getType()));
  }
}

/// The producer's body must run once at each of its points, as before. So a
/// user that broadcasts, or sits in a loop or behind a guard, is left alone.
static bool shouldFuse(GenericOp user, OpOperand *operand) {
  auto producer = operand->get().getDefiningOp<GenericOp>();
  return producer && producer->getNumResults() == 1 && producer->hasOneUse() &&
         producer->getBlock() == user->getBlock() &&
         user.getMatchingIndexingMap(operand).isPermutation() &&
         !llvm::is_contained(user.getStaticLoopRanges(), 0) &&
         !producer.payloadUsesValueFromOperand(producer.getDpsInitOperand(0)) &&
         countBodyOps(producer) + countBodyOps(user) <= maxFusedBodyOps &&
         producer.getNumDpsInputs() + user->getNumOperands() <=
             maxFusedOperands &&
         isMemoryEffectFree(producer) && keepsForm(user, operand, producer) &&
         linalg::areElementwiseOpsFusable(operand);
}

/// Returns the op that replaces `user` and one of its producers, or that has
/// come closer to one. Null if there is none. `moves` counts the steps since
/// the last fusion.
static GenericOp fuseOneProducer(RewriterBase &rewriter, GenericOp user,
                                 int64_t &moves) {
  simplifyInputs(user);
  // An operand that is read twice, as in x * x, becomes one use.
  rewriter.setInsertionPoint(user);
  user = linalg::deduplicateOperandsAndRemoveDeadResults(
             rewriter, user, /*removeOutputs=*/false)
             .value_or(user);
  for (OpOperand *operand : user.getDpsInputOperands()) {
    if (!shouldFuse(user, operand))
      continue;
    Operation *producer = operand->get().getDefiningOp();
    rewriter.setInsertionPoint(user);
    FailureOr<linalg::ElementwiseOpFusionResult> fusion =
        linalg::fuseElementwiseOps(rewriter, operand);
    if (failed(fusion))
      continue;
    // The producer's result comes first, where it is kept.
    auto fused = cast<GenericOp>(fusion->fusedOp);
    // A kernel is named after all the nodes in it.
    fused->setLoc(rewriter.getFusedLoc({user.getLoc(), producer->getLoc()}));
    rewriter.replaceOp(user,
                       fused.getResults().take_back(user->getNumResults()));
    rewriter.eraseOp(producer);
    moves = 0;
    return fused;
  }
  // Coming closer to one producer can put a reshape behind another.
  if (++moves > user.getNumDpsInputs())
    return {};
  return layouts::moveReshapeAfter(user);
}

LogicalResult fuseElementwise(ModuleOp module) {
  // A step replaces its op and erases earlier ones, which the walk allows.
  IRRewriter rewriter(module.getContext());
  module.walk([&](linalg::LinalgOp op) {
    if (!op.hasPureTensorSemantics() || isa<linalg::FillOp>(op))
      return;
    rewriter.setInsertionPoint(op);
    auto user = dyn_cast<GenericOp>(op.getOperation());
    if (!user)
      user = linalg::generalizeNamedOp(rewriter, op).value_or(GenericOp());
    for (int64_t moves = 0; user;)
      user = fuseOneProducer(rewriter, user, moves);
  });
  layouts::eraseDeadOps(module);
  return success();
}

} // namespace mlird::codegen
