//===- Tensors.cpp - Constants and weights as attributes ------------------===//

#include "passes/tf/Format/Tensors.h"

#include "passes/tf/Format/Limits.h"
#include "passes/tf/Format/Types.h"

#include "mlir/IR/DialectResourceBlobManager.h"

#include <bit>

using namespace mlir;

static_assert(std::endian::native == std::endian::little,
              "tensors are used as TensorFlow stores them");

namespace mlird::tf::importer {

/// Larger tensors become blobs, which MLIR neither copies, hashes nor folds.
static constexpr int64_t maxInlineElements = 1024;

size_t getElementBytes(Type storage) {
  if (auto complex = dyn_cast<ComplexType>(storage))
    return 2 * getElementBytes(complex.getElementType());
  return llvm::divideCeil(storage.getIntOrFloatBitWidth(), 8);
}

AsmResourceBlob borrow(StringRef bytes, Type storage) {
  return UnmanagedAsmResourceBlob::allocateWithAlign(
      {bytes.data(), bytes.size()}, getElementBytes(storage));
}

ElementsAttr TensorImporter::makeAttribute(RankedTensorType type,
                                           AsmResourceBlob blob) {
  ArrayRef<char> bytes = blob.getData();
  if (type.getElementType().isInteger(1))
    return DenseElementsAttr::get(
        type, SmallVector<bool>(bytes.begin(), bytes.end()));
  if (type.getNumElements() <= maxInlineElements)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  return DenseResourceElementsAttr::get(
      type, "weights_" + std::to_string(blobCount++), std::move(blob));
}

/// The elements that `tensor` lists, laid out as its content would be.
static std::optional<std::string> joinLists(const TensorProto &tensor,
                                            size_t width) {
  // The fields of floats, doubles, their complex types and 8-bit floats.
  static constexpr uint64_t unencoded[] = {5, 6, 9, 12, 18};
  std::string bytes;
  for (const Field &list : tensor.lists) {
    if (llvm::is_contained(unencoded, list.number)) {
      bytes += list.bytes;
      continue;
    }
    for (StringRef rest = list.bytes; !rest.empty();) {
      std::optional<uint64_t> number = protobuf::consumeVarint(rest);
      if (!number || width > sizeof(*number))
        return std::nullopt;
      bytes.append(reinterpret_cast<const char *>(&*number), width);
    }
  }
  return bytes;
}

bool TensorImporter::mayExpand(uint64_t bytes, ErrorEmitter emitError) {
  expandedBytes = llvm::SaturatingAdd(expandedBytes, bytes);
  if (expandedBytes <= maxExpandedMiB << 20)
    return true;
  emitError() << "the constants that repeat their last element would take more "
                 "than the limit of "
              << maxExpandedMiB << " MiB; store them in variables";
  return false;
}

ElementsAttr TensorImporter::convertStrings(const TensorProto &tensor,
                                            size_t count,
                                            ErrorEmitter emitError) {
  SmallVector<StringRef> strings;
  for (const Field &list : tensor.lists)
    strings.push_back(list.bytes);
  if (strings.size() > 1 && count > strings.size() &&
      !mayExpand(llvm::SaturatingMultiply(count, sizeof(StringRef) +
                                                     strings.back().size()),
                 emitError))
    return {};
  StringRef last = strings.empty() ? "" : strings.back();
  strings.resize(strings.size() > 1 ? count : std::min<size_t>(count, 1), last);
  return DenseStringElementsAttr::get(
      getTensorType(tensor.shape, getElementType(context, String)), strings);
}

ElementsAttr TensorImporter::convertAnew(const TensorProto &tensor,
                                         ErrorEmitter emitError) {
  std::optional<int64_t> count = countElements(tensor.shape);
  if (!count) {
    emitError() << "a constant has an unknown or impossible shape";
    return {};
  }
  if (tensor.type == String && tensor.content.empty())
    return convertStrings(tensor, *count, emitError);
  Type storage = getStorageType(context, tensor.type);
  if (!storage) {
    emitError() << "a constant of " << getElementType(context, tensor.type)
                << " is not supported; compute it in the function instead";
    return {};
  }

  auto type = RankedTensorType::get(tensor.shape.sizes, storage);
  size_t width = getElementBytes(storage), size = *count * width;
  if (tensor.content.size() == size)
    return makeAttribute(type, borrow(tensor.content, storage));
  std::optional<std::string> listed = joinLists(tensor, width);
  if (!tensor.content.empty() || !listed || listed->size() % width ||
      listed->size() > size) {
    emitError() << "the data of a constant does not fit its type " << type;
    return {};
  }

  // The last element is repeated, and with none, all are zero.
  listed->resize(std::max(listed->size(), width));
  if (listed->size() == width)
    return storage.isInteger(1)
               ? DenseElementsAttr::get(type, listed->front() != 0)
               : DenseElementsAttr::getFromRawBuffer(
                     type, ArrayRef(listed->data(), width));
  if (!mayExpand(size - listed->size(), emitError))
    return {};
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(size, width);
  MutableArrayRef<char> bytes = blob.getMutableData();
  llvm::copy(*listed, bytes.data());
  for (size_t next = listed->size(); next < size; ++next)
    bytes[next] = bytes[next - width];
  return makeAttribute(type, std::move(blob));
}

ElementsAttr TensorImporter::convert(const TensorProto &tensor,
                                     ErrorEmitter emitError) {
  ElementsAttr &attribute = converted[&tensor];
  if (!attribute)
    attribute = convertAnew(tensor, emitError);
  return attribute;
}

} // namespace mlird::tf::importer
