//===- ScratchRewriter.cpp - Replaces allocations and frees ---------------===//

#include "passes/codegen/Library/ScratchRewriter.h"

#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;

namespace mlird::codegen {

int64_t getElementRoom(MemRefType type) {
  return int64_t(llvm::PowerOf2Ceil(getByteWidth(type.getElementType())));
}

static int64_t getBytes(MemRefType type) {
  return type.getNumElements() * getElementRoom(type);
}

LLVM::StoreOp findOutputStore(OpOperand &exit) {
  Operation *cast = exit.getOwner();
  auto type = dyn_cast<MemRefType>(exit.get().getType());
  if (!isa<UnrealizedConversionCastOp>(cast) || !cast->hasOneUse() || !type ||
      !type.hasStaticShape() || !type.getLayout().isIdentity() ||
      type.getMemorySpace())
    return nullptr;
  auto store = dyn_cast<LLVM::StoreOp>(*cast->user_begin());
  return store && store->hasAttrOfType<IntegerAttr>(outputAttribute) ? store
                                                                     : nullptr;
}

int64_t Slots::getTotalBytes() const {
  int64_t listBytes = count > 1 ? (count + 1) * int64_t(sizeof(int64_t)) : 0;
  return count * bytesEach +
         int64_t(llvm::alignTo(listBytes, tables::BufferAlignment));
}

static void replace(Value source, Value buffer) {
  source.replaceAllUsesWith(buffer);
  source.getDefiningOp()->erase();
}

void ScratchRewriter::moveBefore(Operation *op) {
  b.setInsertionPoint(op);
  b.setLoc(op->getLoc());
}

Value ScratchRewriter::getIndex(int64_t number) {
  return arith::ConstantIndexOp::create(b, number);
}

Value ScratchRewriter::getWord(int64_t number) {
  return arith::ConstantIntOp::create(b, number, 64);
}

/// Its size is set once all functions have been planned.
Value ScratchRewriter::getScratch() {
  if (!scratch) {
    auto start = OpBuilder::atBlockBegin(&function.front());
    scratch = memref::GetGlobalOp::create(start, function.getLoc(),
                                          MemRefType::get({0}, b.getI8Type()),
                                          scratchName);
  }
  return scratch;
}

Value ScratchRewriter::view(Type type, Value offset) {
  return memref::ViewOp::create(b, type, getScratch(), offset, ValueRange());
}

Value ScratchRewriter::getAddress(Value buffer) {
  Value fields = UnrealizedConversionCastOp::create(
                     b, memory.getStoredType(buffer.getType()), buffer)
                     .getResult(0);
  return MemRefDescriptor(fields).alignedPtr(b, b.getLoc());
}

/// Makes a dense memref at `address`.
Value ScratchRewriter::describe(MemRefType type, ValueRange dynamicSizes,
                                Value allocation, Value address) {
  auto scalar = MemRefType::get({}, type.getElementType());
  auto fields =
      MemRefDescriptor::poison(b, b.getLoc(), memory.getStoredType(scalar));
  fields.setAllocatedPtr(b, b.getLoc(), allocation);
  fields.setAlignedPtr(b, b.getLoc(), address);
  fields.setConstantOffset(b, b.getLoc(), 0);
  Value start =
      UnrealizedConversionCastOp::create(b, scalar, Value(fields)).getResult(0);

  SmallVector<OpFoldResult> sizes =
      getMixedValues(type.getShape(), dynamicSizes, b);
  SmallVector<OpFoldResult> strides;
  SmallVector<int64_t> known = type.getStridesAndOffset().first;
  for (int64_t stride : known)
    strides.push_back(b.getIndexAttr(stride));
  auto toValue = [&](OpFoldResult size) {
    auto value = dyn_cast<Value>(size);
    return value ? value
                 : getIndex(cast<IntegerAttr>(cast<Attribute>(size)).getInt());
  };
  for (int64_t axis = type.getRank() - 2; axis >= 0; --axis)
    if (ShapedType::isDynamic(known[axis]))
      strides[axis] = arith::MulIOp::create(b, toValue(strides[axis + 1]),
                                            toValue(sizes[axis + 1]))
                          .getResult();
  return memref::ReinterpretCastOp::create(b, type, start, b.getIndexAttr(0),
                                           sizes, strides);
}

/// Each function but that which gives a block back returns an address.
Value ScratchRewriter::call(StringRef name, ValueRange arguments) {
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    Type result = b.getType<LLVM::LLVMPointerType>();
    if (name == giveBackName)
      result = b.getType<LLVM::LLVMVoidType>();
    OpBuilder outside(b.getContext());
    callee = LLVM::LLVMFuncOp::create(
        outside, b.getLoc(), name,
        LLVM::LLVMFunctionType::get(result,
                                    llvm::to_vector(arguments.getTypes())));
    symbols.insert(callee);
  }
  return LLVM::CallOp::create(b, callee, arguments).getResult();
}

///   %0 = memref.alloc(%n)   =>   %p = llvm.call @mlird.borrow(%n * 4)
///   memref.dealloc %0            llvm.call @mlird.giveBack(%p)
void ScratchRewriter::borrow(const BufferGroup &group) {
  for (Operation *free : group.frees) {
    moveBefore(free);
    call(giveBackName, getAddress(free->getOperand(0)));
    free->erase();
  }
  for (Value source : group.sources) {
    auto alloc = source.getDefiningOp<memref::AllocOp>();
    moveBefore(alloc);
    MemRefType type = alloc.getType();
    int64_t staticBytes = getElementRoom(type);
    for (int64_t size : type.getShape())
      staticBytes *= ShapedType::isStatic(size) ? size : 1;
    Value bytes = getIndex(staticBytes);
    for (Value size : alloc.getDynamicSizes())
      bytes = arith::MulIOp::create(b, bytes, size);
    bytes = arith::IndexCastOp::create(b, b.getI64Type(), bytes);
    Value address = call(borrowName, bytes);
    replace(source, describe(type, alloc.getDynamicSizes(), address, address));
  }
}

void ScratchRewriter::placeResult(const BufferGroup &group, int64_t offset,
                                  bool isForCaller) {
  auto number = findOutputStore(*group.exits.front())
                    ->getAttrOfType<IntegerAttr>(outputAttribute);
  for (Value source : group.sources) {
    moveBefore(source.getDefiningOp());
    auto type = cast<MemRefType>(source.getType());
    Value address = getAddress(view(type, getIndex(offset)));
    if (isForCaller)
      address = call(findOutputName,
                     {getWord(number.getValue().getSExtValue()), address});
    Value allocation = call(allocateResultName, getWord(getBytes(type)));
    address = call(placeResultName, {allocation, address});
    replace(source, describe(type, {}, allocation, address));
  }
}

void ScratchRewriter::moveOut(OpOperand &exit) {
  moveBefore(exit.getOwner());
  auto type = cast<MemRefType>(exit.get().getType());
  Value bytes = getWord(getBytes(type));
  Value allocation = call(allocateResultName, bytes);
  Value address =
      call(moveResultName, {allocation, getAddress(exit.get()), bytes});
  exit.set(describe(type, {}, allocation, address));
}

/// Which slot is unused is known only at run time, as when a loop swaps two
/// buffers. So a list holds the number of unused slots, and then their offsets.
void ScratchRewriter::rotate(const Lifetime &lifetime, const Slots &slots) {
  moveBefore(lifetime.first);
  Value list = view(MemRefType::get({slots.count + 1}, b.getIndexType()),
                    getIndex(slots.offset + slots.count * slots.bytesEach));
  Value zero = getIndex(0), one = getIndex(1);
  memref::StoreOp::create(b, getIndex(slots.count), list, zero);
  for (int64_t slot : llvm::seq(slots.count))
    memref::StoreOp::create(b, getIndex(slots.offset + slot * slots.bytesEach),
                            list, getIndex(slot + 1));

  auto locate = [&](Value buffer) -> Value {
    return memref::ExtractAlignedPointerAsIndexOp::create(b, buffer);
  };
  for (Operation *free : lifetime.group->frees) {
    moveBefore(free);
    Value count =
        arith::AddIOp::create(b, memref::LoadOp::create(b, list, zero), one);
    memref::StoreOp::create(b, count, list, zero);
    Value address = locate(free->getOperand(0));
    memref::StoreOp::create(
        b, arith::SubIOp::create(b, address, locate(getScratch())), list,
        count);
  }
  for (Value source : lifetime.group->sources) {
    moveBefore(source.getDefiningOp());
    Value count = memref::LoadOp::create(b, list, zero);
    memref::StoreOp::create(b, arith::SubIOp::create(b, count, one), list,
                            zero);
    replace(source,
            view(source.getType(), memref::LoadOp::create(b, list, count)));
  }
}

void ScratchRewriter::place(const Lifetime &lifetime, const Slots &slots) {
  const BufferGroup &group = *lifetime.group;
  if (slots.count > 1) {
    rotate(lifetime, slots);
  } else {
    for (Value source : group.sources) {
      moveBefore(source.getDefiningOp());
      replace(source, view(source.getType(), getIndex(slots.offset)));
    }
  }
  for (Operation *free : group.frees)
    free->erase();
  for (OpOperand *exit : group.exits)
    moveOut(*exit);
}

} // namespace mlird::codegen
