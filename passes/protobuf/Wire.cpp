//===- Wire.cpp - Protobuf's wire format, read in place -------------------===//

#include "passes/protobuf/Wire.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

using llvm::StringRef;

namespace mlird::protobuf {

std::optional<uint64_t> consumeVarint(StringRef &bytes) {
  // LLVM's decoder shifts out of range on longer ones, which protobuf forbids.
  StringRef longest = bytes.take_front(10);
  unsigned size = 0;
  const char *error = nullptr;
  uint64_t value = llvm::decodeULEB128(longest.bytes_begin(), &size,
                                       longest.bytes_end(), &error);
  if (error)
    return std::nullopt;
  bytes = bytes.drop_front(size);
  return value;
}

const char *WireReader::readFields(StringRef bytes, Visitor visit) {
  while (!bytes.empty() && error.empty()) {
    const char *start = bytes.data();
    std::optional<uint64_t> tag = consumeVarint(bytes);
    if (!tag)
      return start;
    auto type = static_cast<WireType>(*tag & 7);
    std::optional<uint64_t> size;
    if (type == WireType::Varint) {
      if (StringRef rest = bytes; consumeVarint(rest))
        size = bytes.size() - rest.size();
    } else if (type == WireType::Bytes) {
      size = consumeVarint(bytes);
    } else if (type == WireType::Fixed32 || type == WireType::Fixed64) {
      size = type == WireType::Fixed32 ? 4 : 8;
    } else {
      failAt(start);
    }
    if (*tag >> 3 == 0)
      failAt(start);
    if (!size || *size > bytes.size())
      return start;
    visit({*tag >> 3, type, bytes.take_front(*size)});
    bytes = bytes.drop_front(*size);
  }
  return nullptr;
}

void WireReader::readFile(Visitor visit) {
  if (const char *start = readFields(file, visit))
    fail("is truncated: it ends after " + llvm::Twine(file.size()) +
         " bytes, inside the field that starts at byte " +
         llvm::Twine(start - file.data()));
}

void WireReader::readMessage(const Field &field, Visitor visit) {
  if (const char *start = readFields(readBytes(field), visit))
    failAt(start);
}

StringRef WireReader::readBytes(const Field &field) {
  return expect(field, WireType::Bytes) ? field.bytes : StringRef();
}

int64_t WireReader::readInteger(const Field &field) {
  StringRef bytes = field.bytes;
  return expect(field, WireType::Varint) ? *consumeVarint(bytes) : 0;
}

uint32_t WireReader::readFixed32(const Field &field) {
  if (!expect(field, WireType::Fixed32))
    return 0;
  return llvm::support::endian::read32le(field.bytes.data());
}

StringRef WireReader::readRepeated(const Field &field, WireType type) {
  StringRef bytes = field.type == type ? field.bytes : readBytes(field);
  bool isWhole = type == WireType::Varint
                     ? bytes.empty() || (bytes.back() & 0x80) == 0
                     : bytes.size() % (type == WireType::Fixed32 ? 4 : 8) == 0;
  if (isWhole)
    return bytes;
  failAt(bytes.data());
  return {};
}

void WireReader::readIntegers(const Field &field,
                              std::vector<int64_t> &values) {
  StringRef bytes = readRepeated(field, WireType::Varint);
  while (!bytes.empty()) {
    std::optional<uint64_t> value = consumeVarint(bytes);
    if (!value)
      return failAt(bytes.data());
    values.push_back(*value);
  }
}

bool WireReader::expect(const Field &field, WireType type) {
  if (field.type != type)
    failAt(field.bytes.data());
  return field.type == type;
}

void WireReader::fail(const llvm::Twine &message) {
  if (error.empty())
    error = message.str();
}

void WireReader::failAt(const char *position) {
  fail("is damaged at byte " + llvm::Twine(position - file.data()));
}

} // namespace mlird::protobuf
