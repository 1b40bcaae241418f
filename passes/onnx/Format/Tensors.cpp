//===- Tensors.cpp - ONNX tensors to MLIR attributes ----------------------===//

#include "passes/onnx/Format/Tensors.h"

#include "passes/onnx/Format/Limits.h"
#include "passes/protobuf/Wire.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/Endian.h"

#include <bit>

using namespace mlir;

static_assert(std::endian::native == std::endian::little,
              "tensors are used as ONNX stores them");

namespace mlird::onnx::importer {

using List = TensorProto::List;

/// Larger tensors become blobs, which MLIR neither copies, hashes nor folds.
static constexpr int64_t maxInlineElements = 1024;

/// The width of an element in a file, where a bool takes a byte.
static unsigned getStoredBits(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * complex.getElementType().getIntOrFloatBitWidth();
  return element.isInteger(1) ? 8 : element.getIntOrFloatBitWidth();
}

static size_t getElementBytes(Type element) {
  return llvm::divideCeil(getStoredBits(element), 8);
}

/// The field that holds elements of this type when raw_data does not.
static List getList(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    element = complex.getElementType();
  if (element.isF32())
    return List::Float;
  if (element.isF64())
    return List::Double;
  if (element.isSignlessInteger(64))
    return List::Int64;
  if (element.isUnsignedInteger(32) || element.isUnsignedInteger(64))
    return List::Uint64;
  return List::Int32;
}

static AsmResourceBlob borrow(StringRef bytes, Type element) {
  // The alignment is the one that writers of text and bytecode will ask for.
  return UnmanagedAsmResourceBlob::allocateWithAlign(
      {bytes.data(), bytes.size()}, getElementBytes(element));
}

/// Lays out the numbers of `pieces` as raw_data would hold them.
static std::optional<AsmResourceBlob>
joinPieces(ArrayRef<TensorProto::Piece> pieces, Type element,
           ErrorEmitter emitError) {
  List list = getList(element);
  bool isVarint = list != List::Float && list != List::Double;
  size_t width = getElementBytes(element), size = 0;
  for (const TensorProto::Piece &piece : pieces) {
    if (piece.list != list && !piece.bytes.empty()) {
      emitError() << "the data is in a field that is not for " << element;
      return std::nullopt;
    }
    auto endsVarint = [](char byte) { return (byte & 0x80) == 0; };
    size += isVarint ? width * llvm::count_if(piece.bytes, endsVarint)
                     : piece.bytes.size();
  }
  if (!isVarint && pieces.size() == 1)
    return borrow(pieces.front().bytes, element);

  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(size, width);
  char *next = blob.getMutableData().data();
  for (const TensorProto::Piece &piece : pieces) {
    if (!isVarint) {
      next = llvm::copy(piece.bytes, next);
      continue;
    }
    for (StringRef rest = piece.bytes; !rest.empty(); next += width) {
      std::optional<uint64_t> number = protobuf::consumeVarint(rest);
      if (!number || !(llvm::isUIntN(8 * width, *number) ||
                       llvm::isIntN(8 * width, *number))) {
        emitError() << "the data has a number too large for " << element;
        return std::nullopt;
      }
      std::memcpy(next, &*number, width);
    }
  }
  return blob;
}

/// Gives each of `count` elements of `bits` bits a byte. The first element of
/// a packed byte is in its lowest bits.
static AsmResourceBlob unpack(ArrayRef<char> packed, size_t count,
                              unsigned bits) {
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(count, 1);
  for (auto [index, byte] : llvm::enumerate(blob.getMutableData()))
    byte = (packed[index * bits / 8] >> (index * bits % 8)) & ((1 << bits) - 1);
  return blob;
}

std::optional<StringRef> TensorImporter::readExternal(const TensorProto &tensor,
                                                      uint64_t size,
                                                      ErrorEmitter emitError) {
  uint64_t offset = 0, length = size;
  for (auto [text, number] :
       {std::pair(tensor.offset, &offset), std::pair(tensor.length, &length)}) {
    if (!text.empty() && text.getAsInteger(10, *number)) {
      emitError() << "'" << text << "' is no offset or length of external data";
      return std::nullopt;
    }
  }
  StringRef file = files.lookup(tensor.location);
  if (offset <= file.size() && length <= file.size() - offset)
    return file.substr(offset, length);
  emitError() << "needs " << length << " bytes at offset " << offset << " of '"
              << tensor.location << "', which has " << file.size();
  return std::nullopt;
}

std::optional<TensorImporter::Elements>
TensorImporter::read(const TensorProto &tensor, ErrorEmitter emitError) {
  if (tensor.isSegment) {
    emitError() << "tensors in segments are not supported";
    return std::nullopt;
  }
  RankedTensorType type =
      importStaticType(context, tensor.dataType, tensor.dims, emitError);
  if (!type)
    return std::nullopt;
  Type element = type.getElementType();
  unsigned bits = getStoredBits(element);
  uint64_t count = type.getNumElements();
  uint64_t size = llvm::divideCeil(count * bits, 8);

  std::optional<AsmResourceBlob> blob;
  if (tensor.isExternal) {
    if (std::optional<StringRef> bytes = readExternal(tensor, size, emitError))
      blob.emplace(borrow(*bytes, element));
  } else if (!tensor.rawData.empty()) {
    blob.emplace(borrow(tensor.rawData, element));
  } else {
    blob = joinPieces(tensor.pieces, element, emitError);
  }
  if (!blob)
    return std::nullopt;
  if (blob->getData().size() != size) {
    emitError() << "has " << blob->getData().size() << " bytes of data, but "
                << type << " needs " << size;
    return std::nullopt;
  }
  return Elements{type, bits < 8 ? unpack(blob->getData(), count, bits)
                                 : std::move(*blob)};
}

std::optional<TensorImporter::Elements>
TensorImporter::read(const SparseTensorProto &tensor, ErrorEmitter emitError) {
  RankedTensorType type =
      importStaticType(context, tensor.values.dataType, tensor.dims, emitError);
  if (!type)
    return std::nullopt;
  std::optional<Elements> values = read(tensor.values, emitError);
  if (!values)
    return std::nullopt;
  size_t width = getElementBytes(type.getElementType());
  size_t size = type.getNumElements() * width;
  if ((densifiedBytes += size) > maxDensifiedMiB << 20) {
    emitError() << "the sparse tensors of a model may fill at most "
                << maxDensifiedMiB << " MiB";
    return std::nullopt;
  }
  Elements dense{type, HeapAsmResourceBlob::allocate(size, width)};
  MutableArrayRef<char> bytes = dense.blob.getMutableData();
  std::memset(bytes.data(), 0, size);
  int64_t count = values->type.getNumElements();
  if (count == 0)
    return dense;

  // An index is either one row-major position or a coordinate for each axis.
  std::optional<Elements> indices = read(tensor.indices, emitError);
  if (!indices)
    return std::nullopt;
  SmallVector<int64_t> bounds(type.getShape()), shape = {count, type.getRank()};
  if (indices->type.getRank() == 1) {
    bounds = {type.getNumElements()};
    shape = {count};
  }
  auto indexType = RankedTensorType::get(shape, IntegerType::get(context, 64));
  if (indices->type != indexType) {
    emitError() << "the sparse indices are " << indices->type << ", not "
                << indexType;
    return std::nullopt;
  }
  const char *nextIndex = indices->blob.getData().data();
  for (int64_t value = 0; value < count; ++value) {
    int64_t position = 0;
    for (int64_t bound : bounds) {
      int64_t index = llvm::support::endian::read64le(nextIndex);
      nextIndex += sizeof(index);
      if (index < 0 || index >= bound) {
        emitError() << "the sparse index " << index << " is out of range";
        return std::nullopt;
      }
      position = position * bound + index;
    }
    std::memcpy(&bytes[position * width],
                &values->blob.getData()[value * width], width);
  }
  return dense;
}

ElementsAttr TensorImporter::makeAttribute(Elements elements) {
  RankedTensorType type = elements.type;
  ArrayRef<char> bytes = elements.blob.getData();
  if (type.getElementType().isInteger(1))
    return DenseElementsAttr::get(
        type, SmallVector<bool>(bytes.begin(), bytes.end()));
  // MLIR has no agreed layout for narrow elements in a blob.
  if (type.getNumElements() <= maxInlineElements ||
      getStoredBits(type.getElementType()) < 8)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  return DenseResourceElementsAttr::get(
      type, ("weights_" + Twine(blobCount++)).str(), std::move(elements.blob));
}

template <typename Proto>
ElementsAttr TensorImporter::convertOnce(const Proto &tensor,
                                         ErrorEmitter emitError) {
  ElementsAttr &attribute = converted[&tensor];
  if (!attribute)
    if (std::optional<Elements> elements = read(tensor, emitError))
      attribute = makeAttribute(std::move(*elements));
  return attribute;
}

ElementsAttr TensorImporter::convert(const TensorProto &tensor,
                                     ErrorEmitter emitError) {
  return convertOnce(tensor, emitError);
}

ElementsAttr TensorImporter::convert(const SparseTensorProto &tensor,
                                     ErrorEmitter emitError) {
  return convertOnce(tensor, emitError);
}

} // namespace mlird::onnx::importer
