//===- ShareLoops.cpp - Lets threads share the trips of a kernel ----------===//

//   scf.for %i = 0 to %n {           llvm.store %x, %values
//     ... %x ...                =>   call @mlird.share(@f.trips, %values,
//   } {mlird.parallel = 900}                           %n, 900)
//
//                                    func @f.trips(%values, %begin, %end) {
//                                      %x = llvm.load %values
//                                      scf.for %i = %begin to %end { ... }
//                                    }

#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Memory/BufferGroups.h"
#include "passes/codegen/Memory/ValueMemory.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// What a loop uses from outside.
struct Captures {
  /// The ops that each thread repeats, each after those that it uses.
  SetVector<Operation *> repeated;
  SetVector<Value> passed;
};

class LoopSharer {
public:
  LoopSharer(func::FuncOp function, SymbolTable &symbols,
             const ValueMemory &memory)
      : function(function), symbols(symbols), memory(memory) {}

  void shareAll();

private:
  void findStackMemory();
  Operation *findLoop(Operation *op) const;
  bool isRepeated(Value value) const;
  void capture(Value value, Captures &captures) const;
  func::FuncOp createTrips(Location loc);
  func::FuncOp declareShare(Type trips);
  void share(scf::ForOp loop, int64_t cycles);

  func::FuncOp function;
  SymbolTable &symbols;
  const ValueMemory &memory;
  /// Each with the cycles of a trip.
  llvm::MapVector<Operation *, int64_t> loops;
  /// The allocas of which each thread has its own.
  DenseSet<Value> ownMemory;
  int64_t sharedCount = 0;
};

} // namespace

/// A thread has no instance, which holds the memory, the state and the error.
static bool needsInstance(scf::ForOp loop, const SymbolTable &symbols) {
  auto isObstacle = [&](Operation *op) {
    if (auto use = dyn_cast<memref::GetGlobalOp>(op)) {
      auto global = symbols.lookup<memref::GlobalOp>(use.getName());
      return !global || !global.getConstant();
    }
    return isa<CallOpInterface, cf::AssertOp, memref::AllocOp,
               memref::DeallocOp>(op);
  };
  return loop
      .walk([&](Operation *op) {
        return isObstacle(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

static bool isWorthSharing(scf::ForOp loop, int64_t cycles) {
  std::optional<int64_t> trips = getConstantIntValue(loop.getUpperBound());
  return cycles > 0 && loop.getNumResults() == 0 &&
         loop.getInductionVar().getType().isIndex() &&
         isZeroInteger(loop.getLowerBound()) && isOneInteger(loop.getStep()) &&
         (!trips ||
          (*trips > 1 && *trips >= tables::LeastSharedCycles / cycles));
}

Operation *LoopSharer::findLoop(Operation *op) const {
  while (op && !loops.contains(op))
    op = op->getParentOp();
  return op;
}

/// Memory on the stack that is also used outside the loops is passed to them
/// like any other, so a loop that writes to it stays with one thread.
void LoopSharer::findStackMemory() {
  DenseSet<Operation *> writers;
  for (const BufferGroup &group : findBufferGroups(function)) {
    auto isOutside = [&](Value source) {
      auto alloca = source.getDefiningOp<memref::AllocaOp>();
      return alloca && !findLoop(alloca);
    };
    if (llvm::none_of(group.sources, isOutside))
      continue;
    if (group.exits.empty() && llvm::all_of(group.sources, isOutside) &&
        llvm::all_of(group.accesses, [&](OpOperand *use) {
          return findLoop(use->getOwner()) != nullptr;
        })) {
      ownMemory.insert_range(group.sources);
      continue;
    }
    for (OpOperand *use : group.accesses)
      if (mayWrite(*use))
        writers.insert(findLoop(use->getOwner()));
  }
  loops.remove_if([&](auto &loop) { return writers.contains(loop.first); });
}

bool LoopSharer::isRepeated(Value value) const {
  if (matchPattern(value, m_Constant()))
    return true;
  while (auto view = value.getDefiningOp<ViewLikeOpInterface>())
    value = view.getViewSource();
  return ownMemory.contains(value);
}

void LoopSharer::capture(Value value, Captures &captures) const {
  if (!isRepeated(value)) {
    captures.passed.insert(value);
    return;
  }
  for (Value operand : value.getDefiningOp()->getOperands())
    capture(operand, captures);
  captures.repeated.insert(value.getDefiningOp());
}

func::FuncOp LoopSharer::createTrips(Location loc) {
  ImplicitLocOpBuilder b(loc, function.getContext());
  std::string name = (function.getName() + ".trips").str();
  if (++sharedCount > 1)
    name += "." + std::to_string(sharedCount);
  auto trips = func::FuncOp::create(
      b, name,
      b.getFunctionType({b.getType<LLVM::LLVMPointerType>(), b.getIndexType(),
                         b.getIndexType()},
                        {}));
  trips->setDiscardableAttrs(function->getDiscardableAttrDictionary());
  trips->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
  trips->removeAttr(frameBytesAttribute);
  trips->setAttr(sharedAttribute, b.getUnitAttr());
  trips.setPrivate();
  symbols.insert(trips, std::next(function->getIterator()));
  return trips;
}

func::FuncOp LoopSharer::declareShare(Type trips) {
  if (auto known = symbols.lookup<func::FuncOp>(shareName))
    return known;
  ImplicitLocOpBuilder b(function.getLoc(), function.getContext());
  auto share = func::FuncOp::create(
      b, shareName,
      b.getFunctionType({trips, b.getType<LLVM::LLVMPointerType>(),
                         b.getIndexType(), b.getIndexType()},
                        {}));
  share.setPrivate();
  symbols.insert(share);
  return share;
}

void LoopSharer::share(scf::ForOp loop, int64_t cycles) {
  Captures captures;
  capture(loop.getStep(), captures);
  visitUsedValuesDefinedAbove(loop->getRegions(), [&](OpOperand *use) {
    capture(use->get(), captures);
  });
  SmallVector<Type> types =
      llvm::map_to_vector(captures.passed, [&](Value value) {
        return memory.getStoredType(value.getType());
      });
  if (llvm::is_contained(types, Type()))
    return;

  auto b = ImplicitLocOpBuilder::atBlockBegin(loop.getLoc(), &function.front());
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  Type fields = LLVM::LLVMStructType::getLiteral(b.getContext(), types);
  auto locate = [&](Value values, size_t number) -> Value {
    return LLVM::GEPOp::create(
        b, pointer, fields, values,
        ArrayRef<LLVM::GEPArg>{0, static_cast<int32_t>(number)});
  };
  Value values = LLVM::AllocaOp::create(
      b, pointer, fields, LLVM::ConstantOp::create(b, b.getI64IntegerAttr(1)));
  b.setInsertionPoint(loop);
  for (auto [number, value] : llvm::enumerate(captures.passed))
    memory.store(b, value, locate(values, number));
  func::FuncOp trips = createTrips(loop.getLoc());
  Value address =
      func::ConstantOp::create(b, trips.getFunctionType(), trips.getName());
  Value cost = arith::ConstantIndexOp::create(b, cycles);
  func::CallOp::create(b, declareShare(address.getType()),
                       ValueRange{address, values, loop.getUpperBound(), cost});

  b.setInsertionPointToStart(trips.addEntryBlock());
  IRMapping inside;
  for (auto [number, value] : llvm::enumerate(captures.passed))
    inside.map(value, memory.load(b, value.getType(),
                                  locate(trips.getArgument(0), number)));
  for (Operation *op : captures.repeated)
    b.clone(*op, inside);
  visitUsedValuesDefinedAbove(loop->getRegions(), [&](OpOperand *use) {
    use->set(inside.lookup(use->get()));
  });
  loop->setOperands({trips.getArgument(1), trips.getArgument(2),
                     inside.lookup(loop.getStep())});
  loop->moveBefore(func::ReturnOp::create(b));
}

void LoopSharer::shareAll() {
  function.walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
    auto cycles =
        dyn_cast_or_null<IntegerAttr>(loop->removeAttr(parallelAttribute));
    if (!cycles || findLoop(loop))
      return;
    auto count = int64_t(cycles.getValue().getLimitedValue(INT64_MAX));
    if (isWorthSharing(loop, count) && !needsInstance(loop, symbols))
      loops[loop] = count;
  });
  if (loops.empty())
    return;
  findStackMemory();
  for (auto [loop, cycles] : loops)
    share(cast<scf::ForOp>(loop), cycles);
}

LogicalResult shareLoops(ModuleOp module) {
  if (!hasInvokers(module))
    return success();
  SymbolTable symbols(module);
  ValueMemory memory(module.getContext());
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    LoopSharer(function, symbols, memory).shareAll();
  return success();
}

} // namespace mlird::codegen
