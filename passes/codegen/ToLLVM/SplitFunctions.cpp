//===- SplitFunctions.cpp - Keeps functions short -------------------------===//

// A long block is cut into parts, and each becomes a function. A value that
// leaves its part goes through a frame on the heap, so that the caller does not
// hold thousands of values at once:
//
//   %a = op1(%x)          %frame = malloc
//   ...            =>     call @part.1(%frame, %x)    // frame[0] = op1(%x) ...
//   %b = op2(%a)          call @part.2(%frame)        // op2(frame[0]) ...
//   ...                   free %frame

#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Memory/ValueMemory.h"
#include "passes/codegen/ToLLVM/Messages.h"
#include "passes/codegen/ToLLVM/Steps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// A block with fewer ops, nested ones included, is left whole. So no call ends
/// up in the inner loop of a kernel.
constexpr int64_t minOpsToSplit = 3000;
constexpr int64_t opsPerPart = 500, opsPerBuffer = 5;
/// A loop or a branch with more results keeps them in the frame.
constexpr unsigned maxCarriedValues = 64;
constexpr int64_t frameAlignment = 64;

class FunctionSplitter {
public:
  FunctionSplitter(func::FuncOp function, SymbolTable &symbols,
                   const ValueMemory &memory)
      : function(function), symbols(symbols), memory(memory) {}

  void split();

private:
  /// Offsets in the frame.
  using Slots = SmallVector<int32_t>;

  int32_t addSlot(Type type);
  Value getAddress(ImplicitLocOpBuilder &b, int32_t slot);
  void allocateFrame();
  void carryInFrame(Operation *op);
  bool canStore(TypeRange types) const {
    return llvm::all_of(
        types, [&](Type type) { return bool(memory.getStoredType(type)); });
  }
  bool canMove(Operation *op) const;
  void findParts(Block &block);
  void passThroughFrame(Value value, Operation *part);
  void outline(Operation *part);

  func::FuncOp function;
  SymbolTable &symbols;
  const ValueMemory &memory;
  DataLayout layout;
  /// Stands for the frame's address until its size is known.
  Value frame;
  int32_t frameBytes = 0;
  int partCount = 0;
  /// Each holds its ops until it becomes a function.
  SetVector<Operation *> parts;
};

} // namespace

/// Some ops count for more. LLVM unrolls loops, and makes many loads and stores
/// of copies and descriptors, which its schedulers then compare in pairs.
static int64_t countOps(Operation *root) {
  int64_t count = 0;
  root->walk([&](Operation *op) {
    if (isa<LLVM::LoadOp, LLVM::StoreOp>(op))
      count += 40;
    else
      count += isa<LoopLikeOpInterface, memref::CopyOp>(op) ? 12 : 1;
  });
  return count;
}

/// Whether a copy of `op` is cheaper than passing its result.
static bool isRepeatable(Operation *op) {
  if (isa_and_present<memref::ViewOp>(op))
    return llvm::all_of(op->getOperands(), [](Value operand) {
      return isRepeatable(operand.getDefiningOp());
    });
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                isa<memref::GetGlobalOp>(op));
}

static void repeat(OpBuilder &b, Value value, IRMapping &copies) {
  if (!copies.contains(value)) {
    for (Value operand : value.getDefiningOp()->getOperands())
      repeat(b, operand, copies);
    b.clone(*value.getDefiningOp(), copies);
  }
}

static bool hasPlainRegions(Operation *op) {
  return isa<scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(op);
}

int32_t FunctionSplitter::addSlot(Type type) {
  uint64_t size = layout.getTypeSize(memory.getStoredType(type));
  // No target aligns a value to more than its size.
  uint64_t slot =
      llvm::alignTo(frameBytes, std::clamp<uint64_t>(llvm::PowerOf2Ceil(size),
                                                     1, frameAlignment));
  frameBytes = static_cast<int32_t>(slot + size);
  return static_cast<int32_t>(slot);
}

Value FunctionSplitter::getAddress(ImplicitLocOpBuilder &b, int32_t slot) {
  return LLVM::GEPOp::create(b, frame.getType(), b.getI8Type(), frame,
                             ArrayRef<LLVM::GEPArg>{slot});
}

void FunctionSplitter::allocateFrame() {
  Operation *placeholder = frame.getDefiningOp();
  ImplicitLocOpBuilder b(function.getLoc(), placeholder);
  Value bytes =
      memref::AllocOp::create(b, MemRefType::get({frameBytes}, b.getI8Type()),
                              b.getI64IntegerAttr(frameAlignment));
  Value start = arith::IndexCastOp::create(
      b, b.getI64Type(),
      memref::ExtractAlignedPointerAsIndexOp::create(b, bytes));
  frame.replaceAllUsesWith(LLVM::IntToPtrOp::create(b, frame.getType(), start));
  placeholder->erase();
  for (auto exit : function.getOps<func::ReturnOp>()) {
    b.setInsertionPoint(exit);
    memref::DeallocOp::create(b, bytes);
  }
}

///   %r = scf.for iter_args(%a = %x) {       frame[0] = %x
///     scf.yield f(%a)                 =>    scf.for { frame[0] = f(frame[0]) }
///   }                                       %r = frame[0]
void FunctionSplitter::carryInFrame(Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  auto addSlots = [&](TypeRange types) -> Slots {
    return llvm::map_to_vector(types, [&](Type type) { return addSlot(type); });
  };
  // What is carried is always at the end of a list of operands or arguments.
  auto store = [&](Operation *user, const Slots &slots) {
    b.setInsertionPoint(user);
    for (auto [value, slot] :
         llvm::zip_equal(user->getOperands().take_back(slots.size()), slots))
      memory.store(b, value, getAddress(b, slot));
    user->eraseOperands(user->getNumOperands() - slots.size(), slots.size());
  };
  auto load = [&](ValueRange values, const Slots &slots) {
    for (auto [value, slot] :
         llvm::zip_equal(values.take_back(slots.size()), slots))
      value.replaceAllUsesWith(
          memory.load(b, value.getType(), getAddress(b, slot)));
  };
  auto convert = [&](Block &block, const Slots &given, const Slots &yielded) {
    b.setInsertionPointToStart(&block);
    load(block.getArguments(), given);
    block.eraseArguments(block.getNumArguments() - given.size(), given.size());
    store(block.getTerminator(), yielded);
  };

  Slots results = addSlots(op->getResultTypes());
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    Slots inputs = addSlots(loop.getOperandTypes());
    store(op, inputs);
    convert(*loop.getBeforeBody(), inputs, results);
    convert(*loop.getAfterBody(), results, inputs);
  } else {
    Slots inputs = isa<scf::ForOp>(op) ? results : Slots();
    store(op, inputs);
    for (Region &region : op->getRegions())
      convert(region.front(), inputs, results);
  }
  b.setInsertionPointAfter(op);
  load(op->getResults(), results);
  IRRewriter(op).eraseOpResults(op, BitVector(results.size(), true));
}

/// Memory on the stack, such as a descriptor of unknown rank, would not outlive
/// its part.
bool FunctionSplitter::canMove(Operation *op) const {
  auto staysHere = [](Operation *inner) {
    return isa<memref::AllocaOp, LLVM::AllocaOp, LLVM::StackRestoreOp,
               LLVM::StackSaveOp>(inner) ||
                   llvm::any_of(inner->getResultTypes(),
                                llvm::IsaPred<UnrankedMemRefType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return !op->hasTrait<OpTrait::IsTerminator>() &&
         op != frame.getDefiningOp() && canStore(op->getResultTypes()) &&
         !op->walk(staysHere).wasInterrupted();
}

void FunctionSplitter::findParts(Block &block) {
  SmallVector<std::pair<Operation *, int64_t>> sizes;
  int64_t total = 0;
  for (Operation &op : block)
    total += sizes.emplace_back(&op, countOps(&op)).second;
  if (total < minOpsToSplit)
    return;
  Operation *end = nullptr;
  int64_t room = 0;
  DenseSet<Value> buffers;
  for (auto [op, size] : sizes) {
    if (isRepeatable(op)) {
      if (room > 0)
        op->moveBefore(parts.back());
      continue;
    }
    if (size >= minOpsToSplit || !canMove(op)) {
      room = 0;
      if (hasPlainRegions(op))
        for (Region &region : op->getRegions())
          for (Block &inner : region)
            findParts(inner);
      continue;
    }
    if (room <= 0) {
      ImplicitLocOpBuilder b(op->getLoc(), op);
      auto part = scf::ExecuteRegionOp::create(b, TypeRange());
      parts.insert(part);
      b.createBlock(&part.getRegion());
      end = scf::YieldOp::create(b);
      room = opsPerPart;
      buffers.clear();
    }
    op->moveBefore(end);
    room -= size;
    // Each may have to come from the frame.
    for (Value operand : op->getOperands())
      if (isa<MemRefType>(operand.getType()) && buffers.insert(operand).second)
        room -= opsPerBuffer;
  }
}

/// Stores `value`, which `part` defines, if anything else uses it.
void FunctionSplitter::passThroughFrame(Value value, Operation *part) {
  std::optional<int32_t> slot;
  llvm::SmallDenseMap<Operation *, Value> loaded;
  ImplicitLocOpBuilder b(value.getLoc(), value.getContext());
  for (OpOperand *use :
       llvm::to_vector(llvm::make_pointer_range(value.getUses()))) {
    Operation *reader = use->getOwner();
    while (reader && !parts.contains(reader))
      reader = reader->getParentOp();
    if (reader == part)
      continue;
    if (!slot) {
      slot = addSlot(value.getType());
      b.setInsertionPointAfterValue(value);
      memory.store(b, value, getAddress(b, *slot));
    }
    if (reader)
      b.setInsertionPointToStart(&reader->getRegion(0).front());
    else
      b.setInsertionPoint(reader = use->getOwner());
    Value &copy = loaded[reader];
    if (!copy)
      copy = memory.load(b, value.getType(), getAddress(b, *slot));
    use->set(copy);
  }
}

void FunctionSplitter::outline(Operation *part) {
  Region &body = part->getRegion(0);
  auto b = ImplicitLocOpBuilder::atBlockBegin(part->getLoc(), &body.front());
  SmallVector<Value> arguments;
  IRMapping inside;
  visitUsedValuesDefinedAbove(body, body, [&](OpOperand *use) {
    Value value = use->get();
    if (isRepeatable(value.getDefiningOp())) {
      repeat(b, value, inside);
    } else if (!inside.contains(value)) {
      inside.map(value, body.addArgument(value.getType(), value.getLoc()));
      arguments.push_back(value);
    }
    use->set(inside.lookup(value));
  });
  b.clearInsertionPoint();
  auto callee = func::FuncOp::create(
      b, (function.getName() + ".part." + Twine(++partCount)).str(),
      b.getFunctionType(ValueRange(arguments).getTypes(), {}));
  callee.setPrivate();
  callee->setAttr("passthrough", b.getStrArrayAttr({"noinline"}));
  symbols.insert(callee);
  callee.getBody().takeBody(body);
  callee.front().getTerminator()->erase();
  b.setInsertionPointToEnd(&callee.front());
  func::ReturnOp::create(b);
  b.setInsertionPoint(part);
  func::CallOp::create(b, callee, arguments);
  part->erase();
}

void FunctionSplitter::split() {
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  frame = LLVM::PoisonOp::create(b, b.getType<LLVM::LLVMPointerType>());
  function.walk([&](Operation *op) {
    if (hasPlainRegions(op) && op->getNumResults() > maxCarriedValues &&
        canStore(op->getResultTypes()) && canStore(op->getOperandTypes()))
      carryInFrame(op);
  });
  SmallVector<cf::AssertOp> assertions;
  function.walk([&](cf::AssertOp op) { assertions.push_back(op); });
  llvm::for_each(assertions, encloseWithNumbers);
  for (Block &block : function)
    findParts(block);
  for (Operation *part : parts) {
    SmallVector<Value> values;
    for (Operation &op : part->getRegion(0).front())
      llvm::append_range(values, op.getResults());
    for (Value value : values)
      passThroughFrame(value, part);
  }
  allocateFrame();
  for (Operation *part : parts)
    outline(part);
}

LogicalResult splitLongFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  ValueMemory memory(module.getContext());
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    // Threads would share the frame.
    if (!function->hasAttr(sharedAttribute) &&
        countOps(function) >= minOpsToSplit)
      FunctionSplitter(function, symbols, memory).split();
  return success();
}

} // namespace mlird::codegen
