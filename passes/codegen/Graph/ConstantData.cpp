//===- ConstantData.cpp - The bytes of constant tensors -------------------===//

#include "passes/codegen/Graph/ConstantData.h"

#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace mlird::codegen {

std::optional<ConstantData> ConstantData::read(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  ConstantData data;
  data.type = dyn_cast<RankedTensorType>(value.getType());
  if (!constant || !data.type || !data.type.hasStaticShape())
    return std::nullopt;
  Type element = data.type.getElementType();
  auto complex = dyn_cast<ComplexType>(element);
  if (complex ? complex.getElementType().isInteger(1)
              : !element.isIntOrIndexOrFloat())
    return std::nullopt;

  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(constant.getValue())) {
    data.splat = dense.isSplat();
    if (element.isInteger(1))
      std::copy_n(dense.value_begin<bool>(), data.splat ? 1 : dense.size(),
                  std::back_inserter(data.bools));
    else
      data.bytes = dense.getRawData();
  } else if (auto resource =
                 dyn_cast<DenseResourceElementsAttr>(constant.getValue())) {
    data.bytes = resource.getData();
    if (element.isInteger(1))
      for (char byte : data.bytes)
        data.bools.push_back(byte != 0);
  }
  uint64_t size = getByteWidth(element);
  if (!data.splat)
    for (uint64_t extent : data.type.getShape())
      size = llvm::SaturatingMultiply(size, extent);
  if (size != data.getBytes().size())
    return std::nullopt;
  return data;
}

AsmResourceBlob allocateElements(ShapedType type) {
  return HeapAsmResourceBlob::allocate(type.getNumElements() *
                                           getByteWidth(type.getElementType()),
                                       alignof(std::max_align_t));
}

ConstantPool::ConstantPool(ModuleOp module) : mayFree(!module->getParentOp()) {
  // It visits each attribute once, so a blob that it finds stays for good.
  AttrTypeWalker others;
  others.addWalk([&](DenseResourceElementsAttr value) {
    ++references[value.getRawHandle().getResource()];
  });
  module.walk([&](Operation *op) {
    for (NamedAttribute named : op->getAttrDictionary()) {
      auto value = dyn_cast<DenseResourceElementsAttr>(named.getValue());
      if (value)
        ++references[value.getRawHandle().getResource()];
      else
        others.walk(named.getValue());
    }
  });
}

Value ConstantPool::create(OpBuilder &builder, Location location,
                           TypedAttr value) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    ++references[resource.getRawHandle().getResource()];
  return arith::ConstantOp::create(builder, location, value);
}

static DenseResourceElementsHandle addBlob(MLIRContext *context,
                                           AsmResourceBlob blob) {
  uint64_t hash = llvm::xxh3_64bits(
      llvm::arrayRefFromStringRef(llvm::toStringRef(blob.getData())));
  std::string name = "constant_" + llvm::utohexstr(hash, /*LowerCase=*/true);
  auto &blobs = DenseResourceElementsHandle::getManagerInterface(context);
  DialectResourceBlobManager::BlobEntry *entry =
      blobs.getBlobManager().lookup(name);
  if (!entry || !entry->getBlob())
    return blobs.insert(name, std::move(blob));
  // An entry outlives the blob that was freed.
  if (!entry->getBlob()->getData().data())
    entry->setBlob(std::move(blob));
  else if (entry->getBlob()->getData() != blob.getData())
    return blobs.insert(name, std::move(blob));
  return {entry, context->getLoadedDialect<BuiltinDialect>()};
}

bool isLargeDense(Attribute value) {
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  return dense && !dense.getElementType().isInteger(1) &&
         dense.getRawData().size() >= (64 << 10) &&
         dense.size() >= manyElements && !dense.isSplat();
}

DenseResourceElementsAttr viewAsResource(DenseElementsAttr dense,
                                         ShapedType type) {
  // An attribute lives as long as the context.
  return DenseResourceElementsAttr::get(
      type,
      addBlob(type.getContext(), UnmanagedAsmResourceBlob::allocateWithAlign(
                                     dense.getRawData(), alignof(uint64_t))));
}

Value ConstantPool::create(OpBuilder &builder, Location location,
                           RankedTensorType type, AsmResourceBlob elements) {
  ArrayRef<char> bytes = elements.getData();
  if (type.getElementType().isInteger(1))
    return create(builder, location,
                  DenseElementsAttr::get(
                      type, SmallVector<bool>(bytes.begin(), bytes.end())));
  if (type.getNumElements() < manyElements)
    return create(builder, location,
                  DenseElementsAttr::getFromRawBuffer(type, bytes));
  return create(builder, location,
                DenseResourceElementsAttr::get(
                    type, addBlob(builder.getContext(), std::move(elements))));
}

Value ConstantPool::reshape(OpBuilder &builder, Location location,
                            RankedTensorType type, Value constant) {
  Attribute value = constant.getDefiningOp<arith::ConstantOp>().getValue();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return create(
        builder, location,
        DenseResourceElementsAttr::get(type, resource.getRawHandle()));
  auto dense = cast<DenseElementsAttr>(value);
  if (isLargeDense(dense))
    return create(builder, location, viewAsResource(dense, type));
  return create(builder, location, dense.reshape(type));
}

void ConstantPool::eraseIfDead(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  if (!constant || !value.use_empty())
    return;
  auto resource = dyn_cast<DenseResourceElementsAttr>(constant.getValue());
  constant.erase();
  if (!resource)
    return;
  DenseResourceElementsHandle handle = resource.getRawHandle();
  if (--references[handle.getResource()] == 0 && mayFree && handle.getBlob())
    handle.getResource()->setBlob(AsmResourceBlob());
}

} // namespace mlird::codegen
