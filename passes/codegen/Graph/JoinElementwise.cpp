//===- JoinElementwise.cpp - Gives one loop several results ---------------===//
//
// Fusion stops at a result that has two users. Here the first of them takes in
// the op, and gives the result to the others:
//
//   %m = generic(%g)
//   %p = generic(%m, %w)     =>     %m, %p = generic(%g, %w)
//   return %m, %p                   return %m, %p
//
// So the rounds of a random number generator, or the updates of an optimizer,
// become one pass over memory.
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Kernels/ExpandMath.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using linalg::GenericOp;

namespace mlird::codegen {

/// These keep the time linear, and the streams few enough for the prefetcher.
constexpr size_t maxJoinedBodyOps = 64, maxJoinedOperands = 10, maxUses = 16;

/// An op with a call or a load would keep the other's body off vectors too.
static bool isArithmetic(Operation &op) {
  return isa_and_present<arith::ArithDialect>(op.getDialect()) ||
         isa<linalg::IndexOp, linalg::YieldOp, math::AbsFOp, math::SqrtOp>(
             op) ||
         hasInlineForm(&op);
}

/// Whether `input` is a reduction's result that its kernel can pass on to the
/// user in registers.
static bool continuesReduction(GenericOp user, OpOperand *input) {
  auto source = input->get().getDefiningOp<linalg::LinalgOp>();
  return source && source.getNumReductionLoops() != 0 && source->hasOneUse() &&
         user.getMatchingIndexingMap(input).isPermutation();
}

static bool mayJoin(GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() != 0 ||
      op->getNumResults() == 0 || op.hasDynamicShape() ||
      !llvm::hasNItemsOrLess(op->getUses(), maxUses) ||
      !llvm::all_of(*op.getBody(), isArithmetic))
    return false;
  // A result that is put into a larger tensor is better computed there.
  if (llvm::any_of(op->getUsers(), llvm::IsaPred<tensor::InsertSliceOp>))
    return false;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    if (op.isDpsInput(&operand))
      return map.getNumSymbols() == 0 && !continuesReduction(op, &operand);
    return map.isIdentity() && !op.payloadUsesValueFromOperand(&operand);
  });
}

/// Returns the op that replaces both.
static GenericOp join(GenericOp producer, GenericOp user) {
  ImplicitLocOpBuilder b(user.getLoc(), user);
  b.setLoc(b.getFusedLoc({user.getLoc(), producer.getLoc()}));
  // The body's arguments that stand for each input.
  llvm::MapVector<std::pair<Value, AffineMap>, SmallVector<Value>> reads;
  SmallVector<OpResult> kept;
  for (GenericOp op : {producer, user}) {
    for (OpOperand *input : op.getDpsInputOperands())
      if (input->get().getDefiningOp() != producer)
        reads[{input->get(), op.getMatchingIndexingMap(input)}].push_back(
            op.getMatchingBlockArgument(input));
    for (OpResult result : op->getResults())
      if (op == user || !llvm::all_of(result.getUsers(), [&](Operation *other) {
            return other == user;
          }))
        kept.push_back(result);
  }

  SmallVector<Value> inputs, outputs;
  SmallVector<AffineMap> maps;
  for (auto [input, map] : llvm::make_first_range(reads)) {
    inputs.push_back(input);
    maps.push_back(map);
  }
  for (OpResult result : kept) {
    outputs.push_back(
        tensor::EmptyOp::create(b, result.getType(), ValueRange()));
    maps.push_back(b.getMultiDimIdentityMap(user.getNumLoops()));
  }
  auto buildBody = [&](OpBuilder &inner, Location loc, ValueRange arguments) {
    IRMapping mapping;
    auto getElement = [&](Value value) {
      auto result = cast<OpResult>(value);
      Block *body = cast<GenericOp>(result.getOwner()).getBody();
      return mapping.lookupOrDefault(
          body->getTerminator()->getOperand(result.getResultNumber()));
    };
    for (auto [read, argument] : llvm::zip(reads, arguments))
      for (Value old : read.second)
        mapping.map(old, argument);
    for (GenericOp op : {producer, user}) {
      for (OpOperand *input : op.getDpsInputOperands())
        if (input->get().getDefiningOp() == producer)
          mapping.map(op.getMatchingBlockArgument(input),
                      getElement(input->get()));
      for (Operation &step : op.getBody()->without_terminator())
        inner.clone(step, mapping);
    }
    linalg::YieldOp::create(inner, loc, llvm::map_to_vector(kept, getElement));
  };
  auto joined =
      GenericOp::create(b, ValueRange(outputs).getTypes(), inputs, outputs,
                        maps, user.getIteratorTypesArray(), buildBody);
  for (auto [old, result] : llvm::zip_equal(kept, joined.getResults()))
    old.replaceAllUsesWith(result);
  user.erase();
  producer.erase();
  return joined;
}

/// `earlier` has the ops of the block that come before `user`.
static bool fitsInto(GenericOp producer, GenericOp user,
                     const DenseSet<Operation *> &earlier) {
  if (!earlier.contains(producer) || !mayJoin(producer) ||
      producer.getStaticLoopRanges() != user.getStaticLoopRanges() ||
      producer->getNumOperands() + user->getNumOperands() > maxJoinedOperands ||
      producer.getBody()->getOperations().size() +
              user.getBody()->getOperations().size() >
          maxJoinedBodyOps)
    return false;
  return llvm::all_of(producer->getUses(), [&](OpOperand &use) {
    if (use.getOwner() == user)
      return user.getMatchingIndexingMap(&use).isIdentity();
    Operation *other = user->getBlock()->findAncestorOpInBlock(*use.getOwner());
    return other != user && !earlier.contains(other);
  });
}

static GenericOp findProducer(GenericOp user,
                              const DenseSet<Operation *> &earlier) {
  if (mayJoin(user))
    for (Value input : user.getInputs())
      if (auto producer = input.getDefiningOp<GenericOp>();
          producer && fitsInto(producer, user, earlier))
        return producer;
  return {};
}

LogicalResult joinElementwise(ModuleOp module) {
  module.walk([](Block *block) {
    // isBeforeInBlock would number the block again after each change.
    DenseSet<Operation *> earlier;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      auto user = dyn_cast<GenericOp>(op);
      if (!user) {
        earlier.insert(&op);
        continue;
      }
      while (GenericOp producer = findProducer(user, earlier)) {
        earlier.erase(producer);
        user = join(producer, user);
      }
      earlier.insert(user);
    }
  });
  module.walk([](tensor::EmptyOp empty) {
    if (empty->use_empty())
      empty.erase();
  });
  return success();
}

} // namespace mlird::codegen
