//===- Buffers.cpp - The Builder's tensors and memrefs --------------------===//

#include "passes/plain/Builder.h"
#include "passes/plain/Runtime/Layout.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;

namespace mlird::plain {

bool isBuffer(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return !tensor.getEncoding();
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.isStrided();
}

bool hasOnlyBuffers(Operation *op) {
  auto isFine = [](Type type) {
    return !isa<TensorType, BaseMemRefType>(type) || isBuffer(type);
  };
  return llvm::all_of(op->getOperandTypes(), isFine) &&
         llvm::all_of(op->getResultTypes(), isFine);
}

Buffer Builder::getDense(Value data, Type element, Words sizes) {
  Words strides(sizes.size(), word(1));
  for (size_t axis = sizes.size(); axis > 1; --axis)
    strides[axis - 2] = multiply(strides[axis - 1], sizes[axis - 1]);
  return {data, element, std::move(sizes), std::move(strides)};
}

Word Builder::readWord(Value handle, Word position) {
  Value address = getAddress(handle, getI64Type(), position);
  return LLVM::LoadOp::create(*this, getI64Type(), address).getResult();
}

Buffer Builder::getBuffer(Value handle, RankedTensorType type) {
  Words sizes;
  for (int64_t size : type.getShape())
    sizes.push_back(
        ShapedType::isStatic(size)
            ? word(size)
            : readWord(handle, word(TensorSizes + std::ssize(sizes))));
  return getNew(handle, type.getElementType(), std::move(sizes));
}

Buffer Builder::getNew(Value handle, Type element, Words sizes) {
  static_assert(TensorData == 0);
  return getDense(LLVM::LoadOp::create(*this, getPointerType(), handle),
                  element, std::move(sizes));
}

Buffer Builder::readDescriptor(Value descriptor, MemRefType type) {
  MemRefDescriptor fields(descriptor);
  auto [strides, offset] = type.getStridesAndOffset();
  Buffer buffer = {fields.alignedPtr(*this, getLoc()), type.getElementType()};
  if (buffer.data.getType() != getPointerType())
    buffer.data =
        LLVM::AddrSpaceCastOp::create(*this, getPointerType(), buffer.data);
  buffer.data = getAddress(buffer.data, getStoredType(buffer.element),
                           ShapedType::isStatic(offset)
                               ? word(offset)
                               : Word(fields.offset(*this, getLoc())));
  for (auto [axis, size, stride] : llvm::enumerate(type.getShape(), strides)) {
    buffer.sizes.push_back(ShapedType::isStatic(size)
                               ? word(size)
                               : Word(fields.size(*this, getLoc(), axis)));
    buffer.strides.push_back(ShapedType::isStatic(stride)
                                 ? word(stride)
                                 : Word(fields.stride(*this, getLoc(), axis)));
  }
  return buffer;
}

Buffer Builder::getBuffer(Value value) {
  if (auto type = dyn_cast<MemRefType>(value.getType()))
    return readDescriptor(castTo(getStoredType(type), value), type);
  return getBuffer(getHandle(value), cast<RankedTensorType>(value.getType()));
}

Value Builder::createTensor(Type element, ArrayRef<Word> sizes) {
  return call(
      "createTensor", getPointerType(),
      {get(getBytes(element)), get(word(std::ssize(sizes))), passWords(sizes)});
}

Value Builder::wrap(const Buffer &dense) {
  return call("wrap", getPointerType(),
              {dense.data, get(getBytes(dense.element)),
               get(word(std::ssize(dense.sizes))), passWords(dense.sizes)});
}

Value Builder::makeWritable(Value tensor) {
  return call("makeWritable", getPointerType(), getHandle(tensor));
}

/// The calls are in a branch, since this is in the innermost loops.
void Builder::checkIndices(const Buffer &buffer, ArrayRef<Word> indices) {
  SmallVector<Value> fits;
  Value allFit;
  for (auto [index, size] : llvm::zip_equal(indices, buffer.sizes))
    allFit = both(allFit, fits.emplace_back(test(Predicate::ult, index, size)));
  auto report = [&] {
    for (auto [fit, index, size] : llvm::zip(fits, indices, buffer.sizes))
      require(fit, "index %lld is out of bounds for size %lld", index, size);
  };
  branch(allFit, [] {}, report);
}

Value Builder::locate(const Buffer &buffer, ArrayRef<Word> indices) {
  Word offset = word(0);
  for (auto [index, stride] : llvm::zip_equal(indices, buffer.strides))
    offset = add(offset, multiply(index, stride));
  return getAddress(buffer.data, getStoredType(buffer.element), offset);
}

Value Builder::load(const Buffer &buffer, ArrayRef<Word> indices) {
  return castTo(buffer.element,
                LLVM::LoadOp::create(*this, getStoredType(buffer.element),
                                     locate(buffer, indices)));
}

void Builder::store(Value value, const Buffer &buffer, ArrayRef<Word> indices) {
  value = castTo(getStoredType(buffer.element), value);
  LLVM::StoreOp::create(*this, value, locate(buffer, indices));
}

/// A slice with no elements may lie anywhere, as those that tiling makes do.
Buffer Builder::slice(const Buffer &whole, OffsetSizeAndStrideOpInterface op) {
  Words offsets = toWords(op.getMixedOffsets());
  Words steps = toWords(op.getMixedStrides());
  Buffer part = {locate(whole, offsets), whole.element,
                 toWords(op.getMixedSizes())};
  SmallVector<Word> counts;
  for (Word size : part.sizes) {
    require(test(Predicate::sle, word(0), size), "the size %lld is negative",
            size);
    if (getConstantIntValue(size).value_or(0) == 0)
      counts.push_back(size);
  }
  for (auto [offset, size, step, limit, stride] : llvm::zip_equal(
           offsets, part.sizes, steps, whole.sizes, whole.strides)) {
    part.strides.push_back(multiply(step, stride));
    Word last = add(offset, multiply(add(size, word(-1)), step));
    for (Word index : {offset, last}) {
      Value fits = test(Predicate::ult, index, limit);
      for (Word count : counts)
        if (fits)
          fits = either(fits, test(Predicate::eq, count, word(0)));
      require(fits, "the slice has index %lld, out of bounds for size %lld",
              index, limit);
    }
  }
  return part;
}

void Builder::copy(const Buffer &from, const Buffer &to) {
  Words words = from.sizes;
  words.append(to.strides);
  words.append(from.strides);
  call("copy", nullptr,
       {to.data, from.data, get(getBytes(from.element)),
        get(word(std::ssize(from.sizes))), passWords(words)});
}

} // namespace mlird::plain
