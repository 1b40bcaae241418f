//===- Globals.cpp - Lowers ml_program globals ----------------------------===//

#include "passes/codegen/Memory/InPlace.h"
#include "passes/codegen/Memory/Steps.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

/// On an accessor, the name of its global.
constexpr StringLiteral accessAttribute = "mlird.accesses";

/// Kernels work on a variable's own memory, so a large one starts a cache line.
constexpr int64_t minAlignedElements = 256, cacheLineBytes = 64;

/// A global has up to these symbols:
///   value                its first value, and for a static shape all others
///   heap, isSet          else the last buffer stored, and whether there is one
///   load, change, store  its accessors
static std::string getSymbol(StringRef role, StringRef global) {
  return ("mlird." + role + "." + global).str();
}

bool isLoadAccessor(StringRef function) {
  return function.starts_with(getSymbol("load", ""));
}

static MemRefType getBufferType(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  return MemRefType::get({}, type);
}

static void createStorage(ImplicitLocOpBuilder &b, StringRef symbol,
                          MemRefType type, Attribute value) {
  memref::GlobalOp::create(b, symbol, b.getStringAttr("private"), type, value,
                           /*constant=*/false, /*alignment=*/nullptr);
}

static LogicalResult checkGlobal(ml_program::GlobalOp global) {
  Type type = global.getType();
  if (!isa<RankedTensorType>(type) && !type.isIntOrIndexOrFloat())
    return global.emitError()
           << "a global of type " << type << " cannot be made into native code";
  Attribute value = global.getValueAttr();
  if (!value)
    return success();
  bool fits = isa<IntegerAttr, FloatAttr>(value) &&
              cast<TypedAttr>(value).getType() == type;
  if (isa<DenseIntOrFPElementsAttr, DenseResourceElementsAttr>(value))
    fits = tensor::CastOp::areCastCompatible(cast<TypedAttr>(value).getType(),
                                             type);
  if (!fits)
    return global.emitError() << "the value of global '" << global.getSymName()
                              << "' is not a constant of type " << type;
  return success();
}

static void replaceWithConstants(ml_program::GlobalOp global,
                                 ArrayRef<Operation *> loads) {
  for (Operation *load : loads) {
    ImplicitLocOpBuilder b(load->getLoc(), load);
    Value value =
        arith::ConstantOp::create(b, cast<TypedAttr>(global.getValueAttr()));
    if (value.getType() != global.getType())
      value = tensor::CastOp::create(b, global.getType(), value);
    load->getResult(0).replaceAllUsesWith(value);
  }
}

///   %0 = ml_program.global_load @g     =>  %b = call @mlird.load.g()
///                                          %0 = to_tensor %b restrict writable
///   ml_program.global_store @g = %1    =>  call @mlird.store.g(%1)
static void replaceWithCalls(ml_program::GlobalOp global,
                             ArrayRef<Operation *> accesses) {
  ImplicitLocOpBuilder b(global.getLoc(), global);
  Type type = global.getType();
  bool isTensor = isa<TensorType>(type);
  // Public, or they would be dropped as unused.
  if (auto value = dyn_cast_or_null<TypedAttr>(global.getValueAttr())) {
    if (!isTensor)
      value = DenseElementsAttr::get(RankedTensorType::get({}, type),
                                     ArrayRef<Attribute>(value));
    MemRefType storage = getBufferType(value.getType());
    memref::GlobalOp::create(b, getSymbol("value", global.getSymName()),
                             /*sym_visibility=*/nullptr, storage, value,
                             /*constant=*/false,
                             storage.getNumElements() < minAlignedElements
                                 ? nullptr
                                 : b.getI64IntegerAttr(cacheLineBytes));
  }
  auto declare = [&](StringRef role, TypeRange inputs, TypeRange results) {
    auto function =
        func::FuncOp::create(b, getSymbol(role, global.getSymName()),
                             b.getFunctionType(inputs, results));
    function.setPrivate();
    function->setAttr(accessAttribute, global.getSymNameAttr());
    return function;
  };
  func::FuncOp load = declare("load", {}, {getBufferType(type)});
  func::FuncOp store = declare("store", type, {});
  if (isTensor)
    store.setArgAttr(0, "bufferization.access", b.getStringAttr("read"));

  for (Operation *access : accesses) {
    b.setInsertionPoint(access);
    b.setLoc(access->getLoc());
    if (isa<ml_program::GlobalStoreOp>(access)) {
      func::CallOp::create(b, store, access->getOperands());
      continue;
    }
    Value value = func::CallOp::create(b, load).getResult(0);
    value = bufferization::ToTensorOp::create(
        b, isTensor ? type : RankedTensorType::get({}, type), value,
        /*restrict=*/true, /*writable=*/true);
    if (!isTensor)
      value = tensor::ExtractOp::create(b, value, ValueRange());
    access->getResult(0).replaceAllUsesWith(value);
  }
}

LogicalResult declareGlobalAccess(ModuleOp module) {
  DenseMap<StringAttr, SmallVector<Operation *>> accessesByName;
  module.walk([&](Operation *op) {
    if (isa<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp,
            ml_program::GlobalStoreOp>(op))
      accessesByName[op->getAttrOfType<SymbolRefAttr>("global")
                         .getLeafReference()]
          .push_back(op);
  });
  for (auto global : llvm::to_vector(module.getOps<ml_program::GlobalOp>())) {
    ArrayRef<Operation *> accesses = accessesByName[global.getSymNameAttr()];
    if (!accesses.empty()) {
      if (failed(checkGlobal(global)))
        return failure();
      if (global.getValueAttr() &&
          llvm::none_of(accesses, llvm::IsaPred<ml_program::GlobalStoreOp>))
        replaceWithConstants(global, accesses);
      else
        replaceWithCalls(global, accesses);
    }
    for (Operation *access : accesses)
      access->erase();
    global.erase();
  }
  return success();
}

namespace {

/// Writes the body of one accessor.
class AccessorBuilder {
public:
  AccessorBuilder(func::FuncOp accessor, StringRef global, SymbolTable &symbols)
      : b(accessor.getLoc(), accessor), global(global) {
    bool isLoad = accessor.getNumResults() == 1;
    Type passed =
        (isLoad ? accessor.getResultTypes() : accessor.getArgumentTypes())[0];
    type = isa<MemRefType>(passed) ? cast<MemRefType>(passed)
                                   : getBufferType(passed);
    first = symbols.lookup<memref::GlobalOp>(getSymbol("value", global));
    if (isOnHeap() && !symbols.lookup(getSymbol("heap", global))) {
      createStorage(b, getSymbol("heap", global), MemRefType::get({}, type),
                    b.getUnitAttr());
      symbols.insert(accessor->getPrevNode());
      createStorage(b, getSymbol("isSet", global),
                    MemRefType::get({}, b.getI1Type()),
                    DenseElementsAttr::get(
                        RankedTensorType::get({}, b.getI1Type()), false));
    }
    b.setInsertionPointToStart(accessor.addEntryBlock());
  }

  void buildLoad() {
    func::ReturnOp::create(b, isOnHeap() ? findCurrent() : getFirst());
  }

  void buildStore(Value value) {
    if (value.getType() != type) {
      Value buffer = memref::AllocaOp::create(b, type);
      memref::StoreOp::create(b, value, buffer);
      value = buffer;
    }
    if (isOnHeap())
      replaceCurrent(clone(value));
    else
      memref::CopyOp::create(b, value, getFirst());
    func::ReturnOp::create(b);
  }

  bool isOnHeap() { return !first || !type.hasStaticShape(); }

private:
  Value clone(Value buffer) {
    return bufferization::CloneOp::create(b, buffer);
  }

  Value getCell(StringRef role, Type content) {
    return memref::GetGlobalOp::create(b, MemRefType::get({}, content),
                                       getSymbol(role, global));
  }
  Value isSet() {
    return memref::LoadOp::create(b, getCell("isSet", b.getI1Type()));
  }
  Value getHeap() { return memref::LoadOp::create(b, getCell("heap", type)); }
  Value getFirst() {
    return b.createOrFold<memref::CastOp>(
        type, memref::GetGlobalOp::create(b, first.getType(), first.getName()));
  }

  Value findCurrent() {
    if (!first) {
      cf::AssertOp::create(
          b, isSet(),
          ("global '" + global + "' is read before it is set").str());
      return getHeap();
    }
    auto choice = scf::IfOp::create(b, type, isSet(), /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(choice.thenBlock());
    scf::YieldOp::create(b, getHeap());
    b.setInsertionPointToStart(choice.elseBlock());
    scf::YieldOp::create(b, getFirst());
    return choice.getResult(0);
  }

  void replaceCurrent(Value buffer) {
    auto ifSet = scf::IfOp::create(b, isSet(), /*withElseRegion=*/false);
    b.setInsertionPointToStart(ifSet.thenBlock());
    memref::DeallocOp::create(b, getHeap());
    b.setInsertionPointAfter(ifSet);
    memref::StoreOp::create(b, buffer, getCell("heap", type));
    memref::StoreOp::create(b,
                            arith::ConstantOp::create(b, b.getBoolAttr(true)),
                            getCell("isSet", b.getI1Type()));
  }

  ImplicitLocOpBuilder b;
  StringRef global;
  MemRefType type;
  memref::GlobalOp first;
};

} // namespace

/// Whether `function` is as `replaceWithCalls` and bufferization leave it.
static bool isBufferizedAccessor(func::FuncOp function) {
  if (!function.isExternal() ||
      function.getNumArguments() + function.getNumResults() != 1)
    return false;
  if (function.getNumResults() == 1)
    return isa<MemRefType>(function.getResultTypes().front());
  Type stored = function.getArgumentTypes().front();
  return isa<MemRefType>(stored) || stored.isIntOrIndexOrFloat();
}

/// So far each load has stood for a buffer that the caller owns. Gives whether
/// `function` calls any accessor.
static bool cloneLoads(func::FuncOp function, const AccessorMap &accessors) {
  bool hasAccesses = false;
  function.walk([&](func::CallOp call) {
    if (!accessors.contains(call.getCalleeAttr().getAttr()))
      return;
    hasAccesses = true;
    ImplicitLocOpBuilder b(call.getLoc(), call->getNextNode());
    for (Value memory : call.getResults()) {
      auto clone = bufferization::CloneOp::create(b, memory);
      memory.replaceAllUsesExcept(clone, clone);
    }
  });
  return hasAccesses;
}

static void rewriteCallers(ModuleOp module, SymbolTable &symbols,
                           llvm::MapVector<StringAttr, Accessors> &globals) {
  AccessorMap accessors;
  for (auto &[global, found] : globals) {
    found.change = found.load.clone();
    found.change.setName(getSymbol("change", global));
    symbols.insert(found.change, std::next(found.load->getIterator()));
    accessors[found.load.getSymNameAttr()] = &found;
    if (found.store)
      accessors[found.store.getSymNameAttr()] = &found;
  }
  for (auto function : module.getOps<func::FuncOp>())
    if (cloneLoads(function, accessors))
      accessInPlace(function, accessors);

  DenseSet<StringAttr> called;
  module.walk([&](func::CallOp call) {
    called.insert(call.getCalleeAttr().getAttr());
  });
  for (Accessors &found : llvm::make_second_range(globals))
    if (!called.contains(found.change.getSymNameAttr()))
      found.change.erase();
}

LogicalResult defineGlobalAccess(ModuleOp module) {
  SymbolTable symbols(module);
  llvm::MapVector<StringAttr, Accessors> globals;
  for (auto accessor : llvm::to_vector(module.getOps<func::FuncOp>())) {
    auto global =
        dyn_cast_or_null<StringAttr>(accessor->removeAttr(accessAttribute));
    if (!global)
      continue;
    if (!isBufferizedAccessor(accessor))
      return accessor.emitError()
             << "the accessor of global " << global
             << " must be a declaration that passes one buffer or scalar; run "
                "codegen-bufferize first";
    AccessorBuilder builder(accessor, global, symbols);
    Accessors &found = globals[global];
    found.isOnHeap = builder.isOnHeap();
    if (accessor.getNumResults() == 1) {
      builder.buildLoad();
      found.load = accessor;
    } else {
      builder.buildStore(accessor.getArgument(0));
      found.store = accessor;
    }
  }
  // The inliner removes an accessor that nothing calls.
  globals.remove_if([](auto &global) { return !global.second.load; });
  rewriteCallers(module, symbols, globals);
  return success();
}

} // namespace mlird::codegen
