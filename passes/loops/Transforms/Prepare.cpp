//===- Prepare.cpp - Simplifies the loop that holds copies ----------------===//

#include "passes/loops/Transforms/Prepare.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mlird::loops {

/// Chains longer than this are taken to matter, which keeps the search linear.
constexpr size_t maxDerivedValues = 32;

static bool feedsOnlyItself(const Loop &loop, unsigned index) {
  SetVector<Value> derived;
  derived.insert(loop.arguments[index]);
  for (size_t next = 0; next < derived.size(); ++next) {
    for (OpOperand &use : derived[next].getUses()) {
      Operation *user = use.getOwner();
      if (user == &loop.body->back() && use.getOperandNumber() == index)
        continue;
      if (user->getNumRegions() != 0 || !wouldOpBeTriviallyDead(user) ||
          derived.size() > maxDerivedValues)
        return false;
      derived.insert_range(user->getResults());
    }
  }
  return true;
}

SmallVector<unsigned> findCarriedState(const Loop &loop,
                                       const LoopFacts &facts) {
  bool forwardsState = llvm::equal(loop.state, loop.forwarded);
  SmallVector<unsigned> carried;
  for (unsigned index = 0; index < loop.state.size(); ++index) {
    // A counter's last value is known without running it.
    bool isIdle =
        forwardsState && facts.counters[index] && feedsOnlyItself(loop, index);
    if (!facts.isInvariant[index] && !isIdle)
      carried.push_back(index);
  }
  return carried;
}

void sinkConstants(Operation *op) {
  for (Region &region : op->getRegions()) {
    SetVector<Value> captured;
    getUsedValuesDefinedAbove(region, region, captured);
    OpBuilder builder(&region);
    for (Value value : captured)
      if (Operation *constant = value.getDefiningOp();
          constant && constant->hasTrait<OpTrait::ConstantLike>())
        replaceAllUsesInRegionWith(
            value, builder.clone(*constant)->getResult(0), region);
  }
}

} // namespace mlird::loops
