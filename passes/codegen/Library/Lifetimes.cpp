//===- Lifetimes.cpp - When buffers are in use, and where -----------------===//

#include "passes/codegen/Library/Lifetimes.h"

#include <map>
#include <set>

using namespace mlir;

namespace mlird::codegen {
namespace {

/// What some code does to the number of a group's buffers.
struct Change {
  void append(const Change &next) {
    peak = std::max(peak, atEnd + next.peak);
    atEnd += next.atEnd;
    events += next.events;
    isExact &= next.isExact;
  }

  int64_t peak = 0, atEnd = 0;
  /// How many of the group's allocations, frees and exits it holds.
  size_t events = 0;
  /// Whether `atEnd` is the same on every path.
  bool isExact = true;
};

using Changes = llvm::SmallMapVector<const BufferGroup *, Change, 1>;

class LifetimeFinder {
public:
  explicit LifetimeFinder(ArrayRef<const BufferGroup *> groups);

  /// Gives the changes of the groups that have events elsewhere too.
  Changes visit(Block &block);

  SmallVector<Lifetime> lifetimes;

private:
  Changes visit(Operation *op);

  DenseMap<Operation *, std::pair<const BufferGroup *, Change>> events;
  int64_t position = 0;
};

/// The gaps between the claims that are in use.
class Gaps {
public:
  int64_t take(int64_t bytes);
  void add(int64_t offset, int64_t bytes);

  int64_t top = 0;

private:
  using Iterator = std::map<int64_t, int64_t>::iterator;
  std::pair<int64_t, int64_t> remove(Iterator gap);

  std::map<int64_t, int64_t> bytesByOffset;
  std::set<std::pair<int64_t, int64_t>> byBytes;
};

} // namespace

LifetimeFinder::LifetimeFinder(ArrayRef<const BufferGroup *> groups) {
  constexpr Change more = {.peak = 1, .atEnd = 1, .events = 1};
  constexpr Change fewer = {.atEnd = -1, .events = 1};
  for (const BufferGroup *group : groups) {
    for (Value source : group->sources)
      events[source.getDefiningOp()] = {group, more};
    for (Operation *free : group->frees)
      events[free] = {group, fewer};
    for (OpOperand *exit : group->exits)
      events[exit->getOwner()] = {group, fewer};
  }
}

/// Only one of `branches` runs.
static Changes choose(ArrayRef<Changes> branches) {
  Changes all;
  DenseMap<const BufferGroup *, size_t> branchCounts;
  for (const Changes &branch : branches) {
    for (const auto &[group, change] : branch) {
      ++branchCounts[group];
      auto [entry, isNew] = all.try_emplace(group, change);
      if (isNew)
        continue;
      Change &known = entry->second;
      known.peak = std::max(known.peak, change.peak);
      known.events += change.events;
      known.isExact &= change.isExact && change.atEnd == known.atEnd;
    }
  }
  for (auto &[group, change] : all)
    change.isExact &= !change.atEnd || branchCounts[group] == branches.size();
  return all;
}

Changes LifetimeFinder::visit(Operation *op) {
  Changes all;
  if (auto event = events.find(op); event != events.end())
    all.insert(event->second);
  SmallVector<Changes, 2> blocks;
  for (Region &region : op->getRegions()) {
    if (region.empty())
      blocks.emplace_back();
    for (Block &block : region)
      blocks.push_back(visit(block));
  }
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op) ||
      (isa<scf::ExecuteRegionOp>(op) && blocks.size() == 1))
    return choose(blocks);
  // The blocks of any other op may run any number of times, in any order.
  bool isWhile = isa<scf::WhileOp>(op);
  for (const Changes &block : blocks) {
    for (const auto &[group, change] : block) {
      all[group].append(change);
      all[group].isExact &= isWhile || change.atEnd == 0;
    }
  }
  if (isWhile) {
    for (auto &[group, change] : all) {
      change.isExact &= change.atEnd == 0;
      change.atEnd = blocks.front().lookup(group).atEnd;
    }
  }
  return all;
}

Changes LifetimeFinder::visit(Block &block) {
  llvm::SmallMapVector<const BufferGroup *, std::pair<Lifetime, Change>, 1> all;
  for (Operation &op : block) {
    int64_t begin = ++position;
    for (const auto &[group, change] : visit(&op)) {
      Lifetime fresh = {group, &op, begin, /*end=*/0, /*count=*/0};
      auto &[lifetime, total] =
          all.try_emplace(group, fresh, Change()).first->second;
      lifetime.end = position;
      total.append(change);
    }
  }
  Changes open;
  for (auto &[group, found] : all) {
    auto &[lifetime, total] = found;
    if (total.events <
        group->sources.size() + group->frees.size() + group->exits.size()) {
      open[group] = total;
    } else if (total.isExact && total.atEnd == 0) {
      lifetime.count = total.peak;
      if (!group->exits.empty())
        lifetime.end = std::numeric_limits<int64_t>::max();
      lifetimes.push_back(lifetime);
    }
  }
  return open;
}

SmallVector<Lifetime> findLifetimes(func::FuncOp function,
                                    ArrayRef<const BufferGroup *> groups) {
  LifetimeFinder finder(groups);
  for (Block &block : function)
    finder.visit(block);
  return std::move(finder.lifetimes);
}

std::pair<int64_t, int64_t> Gaps::remove(Iterator gap) {
  std::pair<int64_t, int64_t> removed = *gap;
  byBytes.erase({gap->second, gap->first});
  bytesByOffset.erase(gap);
  return removed;
}

/// Takes the smallest gap that fits, or else makes the highest one grow.
int64_t Gaps::take(int64_t bytes) {
  if (auto fit = byBytes.lower_bound({bytes, 0}); fit != byBytes.end()) {
    auto [offset, room] = remove(bytesByOffset.find(fit->second));
    add(offset + bytes, room - bytes);
    return offset;
  }
  int64_t offset = top;
  if (!bytesByOffset.empty())
    if (auto last = std::prev(bytesByOffset.end());
        last->first + last->second == top)
      offset = remove(last).first;
  top = offset + bytes;
  return offset;
}

void Gaps::add(int64_t offset, int64_t bytes) {
  if (bytes == 0)
    return;
  if (auto next = bytesByOffset.find(offset + bytes);
      next != bytesByOffset.end())
    bytes += remove(next).second;
  if (auto next = bytesByOffset.lower_bound(offset);
      next != bytesByOffset.begin()) {
    if (auto last = std::prev(next); last->first + last->second == offset) {
      offset = last->first;
      bytes += remove(last).second;
    }
  }
  bytesByOffset[offset] = bytes;
  byBytes.insert({bytes, offset});
}

int64_t assignOffsets(MutableArrayRef<Claim> claims) {
  auto byBegin = llvm::to_vector(llvm::make_pointer_range(claims));
  llvm::sort(byBegin, [](Claim *x, Claim *y) {
    return std::pair(x->begin, x) < std::pair(y->begin, y);
  });
  std::multimap<int64_t, Claim *> byEnd;
  Gaps gaps;
  for (Claim *claim : byBegin) {
    for (auto done = byEnd.begin();
         done != byEnd.end() && done->first < claim->begin;
         done = byEnd.erase(done))
      gaps.add(done->second->offset, done->second->bytes);
    claim->offset = gaps.take(claim->bytes);
    byEnd.emplace(claim->end, claim);
  }
  return gaps.top;
}

} // namespace mlird::codegen
