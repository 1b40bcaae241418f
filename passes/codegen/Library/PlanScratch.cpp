//===- PlanScratch.cpp - Gives buffers their places -----------------------===//

// A buffer of static size gets an offset in the instance's scratch memory,
// which it shares with the buffers that are in use at other times:
//
//   %0 = memref.alloc()         %all = memref.get_global @mlird.scratch
//   ...                    =>   %0 = memref.view %all[4096]
//   memref.dealloc %0           ...
//
// The buffers of a function lie above those of its callees.

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/ScratchRewriter.h"
#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Library/Tables.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
namespace json = llvm::json;

namespace mlird::codegen {
namespace {

/// A larger buffer is left to fail in the call that needs it.
constexpr uint64_t maxReservedBytes = uint64_t(1) << 40;
/// Copying this much takes as long as comparing an output with another port.
constexpr int64_t bytesPerComparison = 512;

/// What a call of a function needs, with its callees.
struct Summary {
  int64_t scratchBytes = 0;
  bool allocates = false, mayFail = false, mayRecurse = false;
};

class Planner {
public:
  /// The first `takenBytes` of the scratch memory are left alone.
  Planner(ModuleOp module, SymbolTable &symbols, int64_t takenBytes)
      : symbols(symbols), memory(module.getContext()), takenBytes(takenBytes) {}

  Summary plan(func::FuncOp function);

private:
  /// Of one op without its regions, and without the buffers yet to be planned.
  Summary summarize(Operation *op);
  void placeBuffers(func::FuncOp function, Summary &summary);
  Operation *findLastFailure(func::FuncOp function,
                             const DenseSet<Operation *> &planned);

  SymbolTable &symbols;
  ValueMemory memory;
  int64_t takenBytes;
  DenseMap<Operation *, Summary> known;
};

} // namespace

/// Leaves out the dynamic sizes.
static uint64_t getStaticBytes(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  uint64_t bytes = getElementRoom(type);
  for (int64_t size : type.getShape())
    if (ShapedType::isStatic(size))
      bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  return bytes;
}

static bool isPlainAllocation(Value source) {
  auto alloc = source.getDefiningOp<memref::AllocOp>();
  if (!alloc)
    return false;
  MemRefType type = alloc.getType();
  Type element = type.getElementType();
  return type.getLayout().isIdentity() && !type.getMemorySpace() &&
         (element.isIntOrIndexOrFloat() || isa<ComplexType>(element)) &&
         alloc.getAlignment().value_or(0) <= tables::BufferAlignment &&
         getStaticBytes(source) <= maxReservedBytes;
}

/// Whether the function allocates and frees all of the group, or returns it
/// to C.
static bool isClosed(const BufferGroup &group) {
  auto isPlainFree = [](Operation *free) {
    auto type = dyn_cast<MemRefType>(free->getOperand(0).getType());
    return type && !type.getMemorySpace();
  };
  return llvm::all_of(group.sources, isPlainAllocation) &&
         llvm::all_of(group.frees, isPlainFree) &&
         llvm::all_of(group.exits, [](OpOperand *exit) {
           return bool(findOutputStore(*exit));
         });
}

/// None if a size is dynamic.
static std::optional<Slots> measure(const Lifetime &lifetime) {
  uint64_t bytes = 0;
  for (Value source : lifetime.group->sources) {
    if (!cast<MemRefType>(source.getType()).hasStaticShape())
      return std::nullopt;
    bytes = std::max(bytes, getStaticBytes(source));
  }
  return Slots{.bytesEach =
                   int64_t(llvm::alignTo(bytes, tables::BufferAlignment)),
               .count = lifetime.count};
}

/// Whether the caller's memory, which has any alignment, could hold a result
/// from the start, and that saves more than it costs.
static bool suitsCaller(const BufferGroup &group, int64_t portCount) {
  uint64_t bytes = getStaticBytes(group.exits.front()->get());
  return bytes >= uint64_t(bytesPerComparison * portCount) &&
         llvm::all_of(group.sources,
                      [&](Value source) {
                        return getStaticBytes(source) == bytes &&
                               llvm::none_of(
                                   source.getUsers(),
                                   llvm::IsaPred<memref::AssumeAlignmentOp>);
                      }) &&
         llvm::none_of(group.accesses, [](OpOperand *use) {
           return use->getOwner()->hasAttr("alignment");
         });
}

Summary Planner::summarize(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    if (auto callee = symbols.lookup<func::FuncOp>(call.getCallee()))
      return plan(callee);
  auto call = dyn_cast<LLVM::CallOp>(op);
  bool allocates =
      isa<memref::AllocOp>(op) || (call && call.getCallee() == borrowName);
  // A function with several blocks may get a frame that cannot be planned.
  return {.allocates = allocates,
          .mayFail = allocates || isa<cf::AssertOp>(op) || op->hasSuccessors()};
}

/// The last op of the function's own blocks in which a call can fail.
Operation *Planner::findLastFailure(func::FuncOp function,
                                    const DenseSet<Operation *> &planned) {
  Operation *last = nullptr;
  for (Operation &outer : function.getOps())
    outer.walk([&](Operation *op) {
      if (!planned.contains(op) && summarize(op).mayFail)
        last = &outer;
    });
  return last;
}

void Planner::placeBuffers(func::FuncOp function, Summary &summary) {
  std::vector<BufferGroup> groups = findBufferGroups(function);
  SmallVector<const BufferGroup *> closed, borrowed;
  int64_t portCount = function.getNumArguments();
  for (const BufferGroup &group : groups) {
    portCount += llvm::count_if(group.exits, [](OpOperand *exit) {
      return bool(findOutputStore(*exit));
    });
    if (isClosed(group))
      closed.push_back(&group);
  }

  SmallVector<std::pair<Lifetime, Slots>> placed;
  SmallVector<Claim> claims;
  DenseSet<Operation *> planned;
  for (const Lifetime &lifetime : findLifetimes(function, closed)) {
    std::optional<Slots> slots = measure(lifetime);
    if (slots && !summary.mayRecurse) {
      placed.emplace_back(lifetime, *slots);
      claims.push_back({lifetime.begin, lifetime.end, slots->getTotalBytes()});
      for (Value source : lifetime.group->sources)
        planned.insert(source.getDefiningOp());
    } else if (lifetime.group->exits.empty()) {
      borrowed.push_back(lifetime.group);
    }
  }
  int64_t base = summary.scratchBytes;
  summary.scratchBytes += assignOffsets(claims);

  // Before any rewrite, each of which makes a block count its ops again.
  DenseSet<const BufferGroup *> safe;
  Operation *failure = findLastFailure(function, planned);
  for (const Lifetime &lifetime : llvm::make_first_range(placed))
    if (!lifetime.group->exits.empty() && function.getBody().hasOneBlock() &&
        lifetime.first->getParentOp() == function &&
        (!failure || failure->isBeforeInBlock(lifetime.first)))
      safe.insert(lifetime.group);

  ScratchRewriter rewriter(function, symbols, memory);
  for (auto [entry, claim] : llvm::zip_equal(placed, claims)) {
    auto &[lifetime, slots] = entry;
    const BufferGroup &group = *lifetime.group;
    slots.offset = base + claim.offset;
    if (group.frees.empty() && group.exits.size() == 1)
      rewriter.placeResult(group, slots.offset,
                           safe.contains(&group) &&
                               suitsCaller(group, portCount));
    else
      rewriter.place(lifetime, slots);
  }
  for (const BufferGroup *group : borrowed)
    rewriter.borrow(*group);
}

Summary Planner::plan(func::FuncOp function) {
  // A recursive call finds this entry.
  auto [entry, isNew] =
      known.try_emplace(function, Summary{.mayFail = true, .mayRecurse = true});
  if (!isNew)
    return entry->second;
  Summary summary = {.scratchBytes = takenBytes};
  bool hasAllocations = false;
  function.walk([&](Operation *op) {
    Summary part = summarize(op);
    summary.scratchBytes = std::max(summary.scratchBytes, part.scratchBytes);
    summary.mayRecurse |= part.mayRecurse;
    hasAllocations |= isa<memref::AllocOp>(op);
  });
  if (hasAllocations)
    placeBuffers(function, summary);
  // What a function in a cycle says of itself leaves out the rest of the cycle.
  summary.allocates = summary.mayRecurse;
  function.walk([&](Operation *op) {
    Summary part = summarize(op);
    summary.allocates |= part.allocates;
    summary.mayFail |= part.mayFail;
    op->removeDiscardableAttr(outputAttribute);
  });
  return known[function] = summary;
}

/// Makes the global, or lets it grow.
static void reserve(ModuleOp module, SymbolTable &symbols, int64_t bytes) {
  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  auto type = MemRefType::get({bytes}, b.getI8Type());
  bool isUsed = false;
  module.walk([&](memref::GetGlobalOp use) {
    if (use.getName() != scratchName)
      return;
    use.getResult().setType(type);
    isUsed = true;
  });
  if (auto global = symbols.lookup<memref::GlobalOp>(scratchName))
    global.setType(type);
  else if (isUsed)
    symbols.insert(memref::GlobalOp::create(
        b, scratchName, b.getStringAttr("private"), type, b.getUnitAttr(),
        /*constant=*/false, b.getI64IntegerAttr(tables::BufferAlignment)));
}

static void describeEntries(ModuleOp module, Planner &planner) {
  json::Object description = getDescription(module);
  llvm::StringMap<json::Object *> bySymbol = indexEntries(description);
  if (bySymbol.empty())
    return;
  for (auto function : module.getOps<func::FuncOp>()) {
    StringRef identifier = function.getName();
    if (!identifier.consume_front(invokerPrefix))
      continue;
    if (json::Object *entry = bySymbol.lookup(getLibrarySymbol(
            description.getString("prefix").value_or(""), "run_" + identifier)))
      (*entry)["allocates"] = planner.plan(function).allocates;
  }
  setDescription(module, std::move(description));
}

LogicalResult planScratch(ModuleOp module) {
  if (!hasInvokers(module))
    return success();
  SymbolTable symbols(module);
  auto earlier = symbols.lookup<memref::GlobalOp>(scratchName);
  if (!earlier && symbols.lookup(scratchName))
    return success();
  int64_t bytes = earlier ? earlier.getType().getNumElements() : 0;
  Planner planner(module, symbols, bytes);
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    bytes = std::max(bytes, planner.plan(function).scratchBytes);
  reserve(module, symbols, bytes);
  describeEntries(module, planner);
  return success();
}

} // namespace mlird::codegen
