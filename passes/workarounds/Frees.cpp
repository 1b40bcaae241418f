//===- Frees.cpp - Where and how buffers are freed ------------------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::workarounds {

/// Whether `op` is done with `buffer` when it ends, and keeps no alias of it.
static bool usesInPassing(Operation *op, Value buffer) {
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return store.getValue() != buffer;
  return isa<linalg::LinalgOp, memref::CopyOp, memref::DimOp, memref::LoadOp>(
      op);
}

static void freeAfterLastUse(memref::DeallocOp free) {
  auto alloc = free.getMemref().getDefiningOp<memref::AllocOp>();
  Block *block = free->getBlock();
  if (!alloc || alloc->getBlock() != block)
    return;
  Operation *last = alloc;
  SmallVector<Value> aliases = {alloc};
  while (!aliases.empty()) {
    Value buffer = aliases.pop_back_val();
    for (Operation *user : buffer.getUsers()) {
      if (user == free)
        continue;
      if (isa<ViewLikeOpInterface, memref::ExtractStridedMetadataOp>(user))
        aliases.push_back(user->getResult(0));
      else if (!usesInPassing(user, buffer))
        return;
      Operation *outer = block->findAncestorOpInBlock(*user);
      if (!outer)
        return;
      if (last->isBeforeInBlock(outer))
        last = outer;
    }
  }
  free->moveAfter(last);
}

LogicalResult freeBuffersEarly(ModuleOp module) {
  SmallVector<memref::DeallocOp> frees;
  module.walk([&](memref::DeallocOp free) { frees.push_back(free); });
  llvm::for_each(frees, freeAfterLastUse);
  return success();
}

LogicalResult freeInDefaultSpace(ModuleOp module) {
  module.walk([](memref::DeallocOp free) {
    auto type = dyn_cast<MemRefType>(free.getMemref().getType());
    if (!type || !type.getMemorySpace())
      return;
    ImplicitLocOpBuilder b(free.getLoc(), free);
    MemRefType plain = MemRefType::Builder(type).setMemorySpace({});
    free.getMemrefMutable().set(
        memref::MemorySpaceCastOp::create(b, plain, free.getMemref()));
  });
  return success();
}

} // namespace mlird::workarounds
