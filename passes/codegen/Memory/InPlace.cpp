//===- InPlace.cpp - Uses a variable's own memory -------------------------===//

#include "passes/codegen/Memory/InPlace.h"

#include "passes/codegen/Memory/BufferGroups.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <deque>

using namespace mlir;
using bufferization::CloneOp;

namespace mlird::codegen {
namespace {

/// Ops of one block, by their numbers in it. An op stands for those inside it.
using Positions = SmallVector<int64_t>;
constexpr int64_t never = std::numeric_limits<int64_t>::max();

/// A buffer that one block makes and frees.
struct Local {
  const BufferGroup *group;
  Value source;
  int64_t begin;
  int64_t firstWrite = never, lastWrite = -1, lastUse = begin;
  /// Whether it has become the memory of a variable.
  bool isReplaced = false;
};

/// What one block does with a variable.
struct Variable {
  Positions loads, stores;
  /// The one value through which the block uses memory that does not move, so
  /// that later passes see which ops share it.
  func::CallOp memory;
  int64_t memoryPosition = never;
  /// The last op that uses the memory as it is now, and its uses.
  int64_t busyUntil = -1;
  SmallVector<OpOperand *> lastUses;
};

class BlockRewriter {
public:
  BlockRewriter(Block &block, const AccessorMap &accessors)
      : block(block), accessors(accessors) {}

  /// `groups` are those whose only source is in the block.
  void rewrite(ArrayRef<const BufferGroup *> groups);

private:
  const Accessors *findAccessors(Operation *op) const;
  int64_t getPosition(Operation *op) const;
  void survey(Operation *op, int64_t position);
  void addLocal(const BufferGroup &group);
  int64_t findStore(const Variable &variable, int64_t from) const;
  bool isElementwiseUpdate(const Local &local, const Variable &variable) const;
  bool canUpdate(const Local &local, const Accessors &global, int64_t position);
  void replace(Local &local, const Accessors &global);
  void visitLoad(func::CallOp load, const Accessors &global);
  void visitStore(func::CallOp store, const Accessors &global);

  Block &block;
  const AccessorMap &accessors;
  SmallVector<Operation *> ops;
  DenseMap<Operation *, int64_t> positions;
  /// A call of any other function may load and store every variable.
  Positions calls, failures;
  /// The first store that is sure to run.
  int64_t firstStore = never;
  DenseMap<const Accessors *, Variable> variables;
  std::deque<Local> locals;
  /// By the op that makes the buffer, and by each op that stores it.
  DenseMap<Operation *, Local *> localsByOp;
  SmallVector<Operation *> replacedOps;
};

} // namespace

static int64_t findNext(const Positions &positions, int64_t from) {
  const auto *found = llvm::lower_bound(positions, from);
  return found == positions.end() ? never : *found;
}

static bool isStore(Operation *accessorCall) {
  return accessorCall->getNumResults() == 0;
}

const Accessors *BlockRewriter::findAccessors(Operation *op) const {
  auto call = dyn_cast_if_present<func::CallOp>(op);
  return call ? accessors.lookup(call.getCalleeAttr().getAttr()) : nullptr;
}

int64_t BlockRewriter::getPosition(Operation *op) const {
  return positions.lookup_or(block.findAncestorOpInBlock(*op), never);
}

void BlockRewriter::survey(Operation *op, int64_t position) {
  bool mayFail = isa<cf::AssertOp>(op);
  if (const Accessors *global = findAccessors(op)) {
    Variable &variable = variables[global];
    (isStore(op) ? variable.stores : variable.loads).push_back(position);
    if (isStore(op) && op->getBlock() == &block && !global->isOnHeap)
      firstStore = std::min(firstStore, position);
    mayFail = global->isOnHeap;
  } else if (isa<CallOpInterface>(op)) {
    calls.push_back(position);
    mayFail = true;
  } else if (isa<memref::AllocOp, CloneOp>(op)) {
    auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
    mayFail = !type || !type.hasStaticShape();
  }
  if (mayFail)
    failures.push_back(position);
}

void BlockRewriter::addLocal(const BufferGroup &group) {
  Value source = group.sources.front();
  if (!group.exits.empty() || group.frees.size() != 1 ||
      group.frees.front()->getBlock() != &block)
    return;
  Local local = {&group, source, getPosition(source.getDefiningOp())};
  SmallVector<Operation *> keys = {source.getDefiningOp()};
  for (OpOperand *use : group.accesses) {
    Operation *user = use->getOwner();
    int64_t position = getPosition(user);
    if (position == never || isa<memref::ExtractAlignedPointerAsIndexOp>(user))
      return;
    // Sizes are in the descriptor.
    if (isa<memref::DimOp>(user))
      continue;
    local.lastUse = std::max(local.lastUse, position);
    if (findAccessors(user)) {
      keys.push_back(user);
    } else if (mayWrite(*use)) {
      local.firstWrite = std::min(local.firstWrite, position);
      local.lastWrite = std::max(local.lastWrite, position);
    }
  }
  locals.push_back(local);
  for (Operation *key : keys)
    localsByOp[key] = &locals.back();
}

int64_t BlockRewriter::findStore(const Variable &variable, int64_t from) const {
  return std::min(findNext(variable.stores, from), findNext(calls, from));
}

/// Whether the op that first writes `local` is the last to read the variable,
/// and reads each element just before it writes that one.
bool BlockRewriter::isElementwiseUpdate(const Local &local,
                                        const Variable &variable) const {
  if (variable.busyUntil != local.firstWrite || !variable.memory)
    return false;
  auto op = dyn_cast<linalg::LinalgOp>(ops[local.firstWrite]);
  auto uses =
      llvm::filter_to_vector(local.group->accesses, [&](OpOperand *use) {
        return getPosition(use->getOwner()) == local.firstWrite;
      });
  if (!op || uses.size() != 1 || uses.front()->getOwner() != op ||
      uses.front()->get() != local.source)
    return false;
  AffineMap map = op.getMatchingIndexingMap(uses.front());
  return map.isPermutation() &&
         llvm::all_of(variable.lastUses, [&](OpOperand *use) {
           return use->getOwner() == op &&
                  use->get().getDefiningOp() == variable.memory &&
                  op.getMatchingIndexingMap(use) == map;
         });
}

/// Whether `local`, which is stored at `position`, can be the variable's memory
/// from the start.
bool BlockRewriter::canUpdate(const Local &local, const Accessors &global,
                              int64_t position) {
  const Variable &variable = variables[&global];
  if (auto clone = local.source.getDefiningOp<CloneOp>()) {
    if (findAccessors(clone.getInput().getDefiningOp()) != &global ||
        findStore(variable, local.begin) != position)
      return false;
  } else if (global.isOnHeap ||
             !local.source.getDefiningOp<memref::AllocOp>()) {
    return false;
  }
  // Any other view of the source that has its static type is all of it.
  Value stored = ops[position]->getOperand(0);
  if (stored != local.source &&
      (global.isOnHeap || stored.getType() != local.source.getType()))
    return false;
  int64_t start = std::min(local.firstWrite, position);
  bool isUnused = global.isOnHeap ? variable.busyUntil < 0
                                  : variable.busyUntil < start ||
                                        isElementwiseUpdate(local, variable);
  return isUnused && local.lastWrite < position &&
         findStore(variable, start) == position &&
         findNext(variable.loads, start) > position &&
         findStore(variable, position + 1) > local.lastUse &&
         findNext(failures, start) >=
             std::min(position, std::max(firstStore, start));
}

void BlockRewriter::replace(Local &local, const Accessors &global) {
  Variable &variable = variables[&global];
  Operation *maker = local.source.getDefiningOp();
  func::CallOp memory;
  if (auto clone = dyn_cast<CloneOp>(maker))
    memory = clone.getInput().getDefiningOp<func::CallOp>();
  if (!global.isOnHeap) {
    if (memory)
      replacedOps.push_back(memory);
    if (OpBuilder b(maker); !variable.memory)
      variable.memory = func::CallOp::create(b, maker->getLoc(), global.load);
    else if (local.begin < variable.memoryPosition)
      variable.memory->moveBefore(maker);
    variable.memoryPosition = std::min(variable.memoryPosition, local.begin);
    memory = variable.memory;
  }
  local.source.replaceAllUsesWith(memory.getResult(0));
  local.isReplaced = true;
  replacedOps.append({maker, local.group->frees.front()});

  if (local.lastUse > variable.busyUntil)
    variable.lastUses.clear();
  variable.busyUntil = std::max(variable.busyUntil, local.lastUse);
  for (OpOperand *use : local.group->accesses)
    if (getPosition(use->getOwner()) == variable.busyUntil)
      variable.lastUses.push_back(use);
}

void BlockRewriter::visitLoad(func::CallOp load, const Accessors &global) {
  Local *local = localsByOp.lookup(*load->user_begin());
  if (local && local->firstWrite == never &&
      findStore(variables[&global], local->begin) > local->lastUse)
    replace(*local, global);
}

void BlockRewriter::visitStore(func::CallOp store, const Accessors &global) {
  Local *local = localsByOp.lookup(store);
  int64_t position = positions[store];
  if (!local || local->isReplaced || !canUpdate(*local, global, position))
    return;
  // Before the first write, since even a buffer of static size may have to come
  // from malloc.
  OpBuilder b(ops[std::min(local->firstWrite, position)]);
  func::CallOp::create(b, store.getLoc(), global.change);
  replace(*local, global);
  replacedOps.push_back(store);
}

void BlockRewriter::rewrite(ArrayRef<const BufferGroup *> groups) {
  ops = llvm::to_vector(llvm::make_pointer_range(block));
  if (llvm::none_of(ops, [&](Operation *op) { return findAccessors(op); }))
    return;
  for (auto [position, outer] : llvm::enumerate(ops)) {
    positions[outer] = int64_t(position);
    outer->walk([&](Operation *op) { survey(op, int64_t(position)); });
  }
  for (const BufferGroup *group : groups)
    addLocal(*group);
  for (Operation *op : ops)
    if (const Accessors *global = findAccessors(op))
      isStore(op) ? visitStore(cast<func::CallOp>(op), *global)
                  : visitLoad(cast<func::CallOp>(op), *global);
  for (Operation *op : llvm::reverse(replacedOps))
    op->erase();
}

void accessInPlace(func::FuncOp function, const AccessorMap &accessors) {
  std::vector<BufferGroup> groups = findBufferGroups(function);
  llvm::MapVector<Block *, SmallVector<const BufferGroup *>> byBlock;
  // Outer blocks come first, so they see the stores that inner ones remove, and
  // are done with their uses by then.
  function.walk<WalkOrder::PreOrder>([&](Block *block) { byBlock[block]; });
  for (const BufferGroup &group : groups)
    if (group.sources.size() == 1)
      if (Operation *maker = group.sources.front().getDefiningOp();
          isa_and_present<memref::AllocOp, CloneOp>(maker))
        byBlock[maker->getBlock()].push_back(&group);
  for (auto &[block, own] : byBlock)
    if (!own.empty())
      BlockRewriter(*block, accessors).rewrite(own);
}

} // namespace mlird::codegen
