//===- Globals.cpp - Lowers ml_program globals ----------------------------===//

// A variable becomes a word that holds a tensor's handle. That is null until
// the first store, and again after a reset.

#include "passes/plain/Builder.h"
#include "passes/plain/Steps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

using namespace mlir;

namespace mlird::plain {

/// A scalar is kept as a tensor of rank 0.
static TensorType getKeptType(ml_program::GlobalOp global) {
  if (auto tensor = dyn_cast<TensorType>(global.getType()))
    return tensor;
  return RankedTensorType::get({}, global.getType());
}

static LogicalResult checkGlobal(ml_program::GlobalOp global) {
  Type type = global.getType();
  auto value = dyn_cast_or_null<TypedAttr>(global.getValueAttr());
  bool fits = !global.getValueAttr();
  if (value && isa<TensorType>(type))
    fits = isa<ElementsAttr>(value) &&
           tensor::CastOp::areCastCompatible(value.getType(), type);
  else if (value)
    fits = isa<IntegerAttr, FloatAttr>(value) && value.getType() == type;
  if (fits && (isa<TensorType>(type) || type.isIntOrIndexOrFloat()))
    return success();
  return global.emitError()
         << "global '" << global.getSymName()
         << "' must be a tensor or a number, with no value or a constant one";
}

static Value getSlot(Builder &b, ml_program::GlobalOp global) {
  return LLVM::AddressOfOp::create(b, b.getPointerType(), global.getSymName());
}

static Value getFirstValue(Builder &b, ml_program::GlobalOp global) {
  TensorType type = getKeptType(global);
  Value value =
      arith::ConstantOp::create(b, cast<TypedAttr>(global.getValueAttr()));
  if (!isa<TensorType>(value.getType()))
    return tensor::FromElementsOp::create(b, type, value);
  return tensor::CastOp::create(b, type, value);
}

///   global_load @g   =>   %h = load @g
///                         %h ? (retain(%h), %h) : the first value
static Value loadGlobal(Builder &b, ml_program::GlobalOp global) {
  TensorType type = getKeptType(global);
  Value handle =
      LLVM::LoadOp::create(b, b.getPointerType(), getSlot(b, global));
  Value isSet = LLVM::ICmpOp::create(
      b, Predicate::ne, handle, LLVM::ZeroOp::create(b, b.getPointerType()));
  b.call("retain", nullptr, handle);
  if (!global.getValueAttr()) {
    cf::AssertOp::create(
        b, isSet,
        ("global '" + global.getSymName() + "' is read before it is set")
            .str());
    return b.castTo(type, handle);
  }
  OpBuilder::InsertionGuard guard(b);
  auto choice = scf::IfOp::create(b, type, isSet, /*withElseRegion=*/true);
  b.setInsertionPointToStart(choice.thenBlock());
  scf::YieldOp::create(b, b.castTo(type, handle));
  b.setInsertionPointToStart(choice.elseBlock());
  scf::YieldOp::create(b, getFirstValue(b, global));
  return choice.getResult(0);
}

/// The cast to a handle takes over a reference, which the global then holds.
static void storeGlobal(Builder &b, ml_program::GlobalOp global, Value value) {
  if (!isa<TensorType>(value.getType()))
    value = tensor::FromElementsOp::create(b, getKeptType(global), value);
  Value handle =
      UnrealizedConversionCastOp::create(b, b.getPointerType(), value)
          .getResult(0);
  Value slot = getSlot(b, global);
  Value old = LLVM::LoadOp::create(b, b.getPointerType(), slot);
  LLVM::StoreOp::create(b, handle, slot);
  b.call("release", nullptr, old);
}

LogicalResult lowerGlobals(ModuleOp module) {
  llvm::MapVector<StringAttr, ml_program::GlobalOp> globals;
  for (auto global : module.getOps<ml_program::GlobalOp>())
    globals[global.getSymNameAttr()] = global;
  SmallVector<std::pair<Operation *, ml_program::GlobalOp>> accesses;
  DenseSet<Operation *> variables;
  WalkResult walk = module.walk([&](Operation *op) -> WalkResult {
    if (!isa<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp,
             ml_program::GlobalStoreOp>(op))
      return success();
    ml_program::GlobalOp global = globals.lookup(
        op->getAttrOfType<SymbolRefAttr>("global").getLeafReference());
    if (!global)
      return op->emitOpError("needs a global of this module");
    accesses.emplace_back(op, global);
    if (isa<ml_program::GlobalStoreOp>(op) || !global.getValueAttr())
      variables.insert(global);
    return checkGlobal(global);
  });
  if (walk.wasInterrupted())
    return failure();

  Builder b(module);
  for (auto [access, global] : accesses) {
    b.startAt(access);
    if (isa<ml_program::GlobalStoreOp>(access)) {
      storeGlobal(b, global, access->getOperand(0));
    } else {
      Value value = variables.contains(global) ? loadGlobal(b, global)
                                               : getFirstValue(b, global);
      if (value.getType() != global.getType())
        value = tensor::ExtractOp::create(b, value, ValueRange());
      access->getResult(0).replaceAllUsesWith(value);
    }
    access->erase();
  }
  for (auto [name, global] : globals) {
    b.startAt(global);
    if (variables.contains(global))
      LLVM::GlobalOp::create(b, b.getI64Type(), /*isConstant=*/false,
                             LLVM::Linkage::Private, name.strref(),
                             b.getI64IntegerAttr(0));
    global.erase();
  }
  return success();
}

} // namespace mlird::plain
