//===- CustomOptions.cpp - The options of custom ops ----------------------===//

#include "passes/tflite/IR/CustomOptions.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using namespace mlir;

namespace mlird::tflite {

Attribute getCustomOptions(StringRef bytes, MLIRContext *context) {
  return OpaqueAttr::get(StringAttr::get(context, "tfl"),
                         "const_bytes : \"0x" + llvm::toHex(bytes) + "\"",
                         NoneType::get(context));
}

std::optional<std::string> getCustomBytes(Attribute options) {
  auto opaque = dyn_cast_if_present<OpaqueAttr>(options);
  auto [kind, digits] = (opaque ? opaque.getAttrData() : "").split("\"0x");
  std::string bytes;
  if (kind.trim(" :") != "const_bytes" || !digits.consume_back("\"") ||
      !llvm::tryGetFromHex(digits, bytes))
    return std::nullopt;
  return bytes;
}

namespace {
/// The upper six bits of a value's type. The lower two give the width of what
/// it points to.
enum FlexType : uint8_t {
  Int = 1,
  UInt = 2,
  Float = 3,
  IndirectInt = 6,
  IndirectFloat = 8,
  Map = 9,
  Bool = 26
};

/// Checks each read. A position that has wrapped below 0 is past the end.
struct FlexReader {
  StringRef bytes;
  bool isDamaged = false;

  uint64_t read(uint64_t position, uint64_t width) {
    isDamaged |= width > 8 || !llvm::isPowerOf2_64(width) ||
                 position > bytes.size() || width > bytes.size() - position;
    uint64_t bits = 0;
    for (uint64_t i = 0; !isDamaged && i < width; ++i)
      bits |= uint64_t{static_cast<uint8_t>(bytes[position + i])} << 8 * i;
    return bits;
  }

  /// Offsets point backward.
  uint64_t follow(uint64_t position, uint64_t width) {
    return position - read(position, width);
  }

  double readNumber(uint64_t position, uint64_t width, uint64_t packedType) {
    uint64_t type = packedType >> 2;
    if (type >= IndirectInt && type <= IndirectFloat) {
      position = follow(position, width);
      width = 1 << (packedType & 3);
      type -= IndirectInt - Int;
    }
    uint64_t bits = read(position, width);
    if (type == Int && !isDamaged)
      return static_cast<double>(llvm::SignExtend64(bits, 8 * width));
    if (type == Float && width == 4)
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (type == Float && width == 8)
      return std::bit_cast<double>(bits);
    return type == UInt || type == Bool ? static_cast<double>(bits) : NAN;
  }
};
} // namespace

/// The buffer ends with the map's offset, its type, and the offset's width.
/// Ahead of the values are the keys' offset, their width and the count. The
/// types of the values follow them.
std::optional<llvm::StringMap<double>> readNumbers(StringRef bytes) {
  FlexReader reader{bytes};
  uint64_t rootWidth = reader.read(bytes.size() - 1, 1);
  uint64_t rootType = reader.read(bytes.size() - 2, 1);
  uint64_t values = reader.follow(bytes.size() - 2 - rootWidth, rootWidth);
  uint64_t width = 1 << (rootType & 3);
  uint64_t keys = reader.follow(values - 3 * width, width);
  uint64_t keyWidth = reader.read(values - 2 * width, width);
  uint64_t count = reader.read(values - width, width);
  constexpr size_t maxKeyLength = 256;
  llvm::StringMap<double> numbers;
  for (uint64_t i = 0; i < count && !reader.isDamaged; ++i) {
    StringRef key = bytes.substr(reader.follow(keys + i * keyWidth, keyWidth),
                                 maxKeyLength);
    numbers[key.split('\0').first] = reader.readNumber(
        values + i * width, width, reader.read(values + count * width + i, 1));
  }
  if (reader.isDamaged || rootType >> 2 != Map)
    return std::nullopt;
  return numbers;
}

} // namespace mlird::tflite
