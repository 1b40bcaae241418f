//===- PlanScratch.cpp - Counts the buffers that a call needs -------------===//

// An instance keeps blocks of memory in size classes, so that a call need not
// allocate. This finds how many of each class are in use at once. An entry
// point that needs any other buffer gets all of them from malloc.

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <map>

using namespace mlir;
namespace json = llvm::json;

namespace mlird::codegen {
namespace {

/// Every counted buffer gets it, so that its type alone gives its size class.
constexpr uint64_t alignment = 64;
/// A larger buffer is left to fail in the call that needs it.
constexpr uint64_t maxReservedBytes = uint64_t(1) << 40;

/// The blocks that some code takes, beyond those in use before it.
struct Demand {
  struct Count {
    int64_t peak = 0, atEnd = 0;
  };

  void append(const Demand &next) {
    isComplete &= next.isComplete;
    for (auto [sizeClass, added] : next.counts) {
      Count &count = counts[sizeClass];
      count.peak = std::max(count.peak, count.atEnd + added.peak);
      count.atEnd += added.atEnd;
    }
  }

  /// Makes it cover `other` too, of which only one runs.
  void include(const Demand &other) {
    isComplete &= other.isComplete;
    for (auto [sizeClass, _] : other.counts)
      counts.try_emplace(sizeClass);
    for (auto &[sizeClass, count] : counts) {
      auto found = other.counts.find(sizeClass);
      Count theirs = found == other.counts.end() ? Count() : found->second;
      count = {std::max(count.peak, theirs.peak),
               std::max(count.atEnd, theirs.atEnd)};
    }
  }

  /// Makes it cover any number of runs.
  void repeat() {
    for (Count &count : llvm::make_second_range(counts)) {
      isComplete &= count.atEnd <= 0;
      count.atEnd = std::max<int64_t>(count.atEnd, 0);
    }
  }

  /// By size class.
  std::map<uint64_t, Count> counts;
  /// Whether the code needs no other memory.
  bool isComplete = true;
};

class Planner {
public:
  explicit Planner(ModuleOp module) : symbols(module) {}

  const Demand &measure(func::FuncOp function);

private:
  Demand measure(Region &region);
  Demand measure(Operation *op);

  SymbolTable symbols;
  std::map<Operation *, Demand> known;
};

} // namespace

/// None if the size is dynamic or too large.
static std::optional<uint64_t> findSizeClass(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer || !buffer.hasStaticShape() || !buffer.getLayout().isIdentity())
    return std::nullopt;
  Type element = buffer.getElementType();
  if (!element.isIntOrIndexOrFloat() && !isa<ComplexType>(element))
    return std::nullopt;
  uint64_t bytes = llvm::PowerOf2Ceil(getByteWidth(element));
  for (uint64_t size : buffer.getShape())
    bytes = llvm::SaturatingMultiply(bytes, size);
  if (bytes > maxReservedBytes)
    return std::nullopt;
  return tables::getSizeClass(bytes + alignment);
}

static std::optional<uint64_t> findFreedClass(Value buffer) {
  while (auto cast = buffer.getDefiningOp<memref::CastOp>())
    buffer = cast.getSource();
  // The type of a base buffer says nothing of its size.
  if (buffer.getDefiningOp<memref::ExtractStridedMetadataOp>())
    return std::nullopt;
  return findSizeClass(buffer.getType());
}

const Demand &Planner::measure(func::FuncOp function) {
  // A recursive call finds this entry.
  auto [entry, isNew] =
      known.try_emplace(function, Demand{.isComplete = false});
  if (isNew)
    entry->second = measure(function.getBody());
  return entry->second;
}

Demand Planner::measure(Region &region) {
  Demand demand;
  for (Operation &op : region.getOps())
    demand.append(measure(&op));
  // Blocks may run in any order.
  demand.isComplete &= region.hasOneBlock() || demand.counts.empty();
  return demand;
}

Demand Planner::measure(Operation *op) {
  if (auto alloc = dyn_cast<memref::AllocOp>(op)) {
    std::optional<uint64_t> sizeClass = findSizeClass(alloc.getType());
    if (!sizeClass || alloc.getAlignment().value_or(0) > alignment)
      return {.isComplete = false};
    alloc.setAlignment(alignment);
    return {{{*sizeClass, {.peak = 1, .atEnd = 1}}}};
  }
  if (auto dealloc = dyn_cast<memref::DeallocOp>(op)) {
    if (std::optional<uint64_t> sizeClass = findFreedClass(dealloc.getMemref()))
      return {{{*sizeClass, {.atEnd = -1}}}};
    return {};
  }
  // A global on the heap keeps its block from one call to the next.
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return {.isComplete = !isa<BaseMemRefType>(store.getValue().getType())};
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    return callee ? measure(callee) : Demand();
  }
  if (op->getNumRegions() == 0)
    return {};

  bool isBranch = isa<scf::IfOp, scf::IndexSwitchOp>(op);
  Demand demand = measure(op->getRegion(0));
  for (Region &region : op->getRegions().drop_front())
    isBranch ? demand.include(measure(region)) : demand.append(measure(region));
  if (isa<LoopLikeOpInterface>(op))
    demand.repeat();
  return demand;
}

/// The caller keeps such an output's block after the call.
static bool hasDynamicOutput(const json::Object &entry) {
  const json::Array *outputs = entry.getArray("outputs");
  return outputs && llvm::any_of(*outputs, [](const json::Value &output) {
           const json::Object *port = output.getAsObject();
           const json::Array *shape = port ? port->getArray("shape") : nullptr;
           return !shape || llvm::is_contained(*shape, json::Value(nullptr));
         });
}

LogicalResult planScratch(ModuleOp module) {
  json::Object description = getDescription(module);
  llvm::StringMap<json::Object *> bySymbol = indexEntries(description);
  if (bySymbol.empty())
    return success();

  Planner planner(module);
  Demand all;
  for (auto function : module.getOps<func::FuncOp>()) {
    StringRef identifier = function.getName();
    if (!function->hasAttr(frameBytesAttribute) ||
        !identifier.consume_front(invokerPrefix))
      continue;
    json::Object *entry = bySymbol.lookup(getLibrarySymbol(
        description.getString("prefix").value_or(""), "run_" + identifier));
    if (!entry)
      continue;
    const Demand &demand = planner.measure(function);
    bool usesScratch = demand.isComplete && !hasDynamicOutput(*entry);
    (*entry)["allocates"] = !usesScratch;
    if (usesScratch) {
      function->setAttr(usesScratchAttribute,
                        UnitAttr::get(module.getContext()));
      all.include(demand);
    }
  }
  setDescription(module, std::move(description));

  SmallVector<int64_t> reservations;
  for (auto [sizeClass, count] : all.counts)
    if (count.peak > 0)
      reservations.append({int64_t(sizeClass), count.peak});
  module->setAttr(reservationsAttribute,
                  DenseI64ArrayAttr::get(module.getContext(), reservations));
  return success();
}

} // namespace mlird::codegen
