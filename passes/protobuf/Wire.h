//===- Wire.h - Protobuf's wire format, read in place -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_PROTOBUF_WIRE_H
#define MLIRD_PASSES_PROTOBUF_WIRE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <string>
#include <vector>

namespace mlird::protobuf {

enum class WireType { Varint = 0, Fixed64 = 1, Bytes = 2, Fixed32 = 5 };

struct Field {
  uint64_t number;
  WireType type;
  /// The encoded value, without tag and length.
  llvm::StringRef bytes;
};

/// Takes a varint off the front of `bytes`, if a whole one is there.
std::optional<uint64_t> consumeVarint(llvm::StringRef &bytes);

/// Reads the messages of one file. Unlike libprotobuf it copies no bytes and
/// has no limit at 2 GiB. After the first error it reads nothing more.
class WireReader {
public:
  explicit WireReader(llvm::StringRef file) : file(file) {}

  using Visitor = llvm::function_ref<void(const Field &)>;
  /// Visits the fields of the outermost message.
  void readFile(Visitor visit);
  /// Visits the fields of the message that `field` holds.
  void readMessage(const Field &field, Visitor visit);

  llvm::StringRef readBytes(const Field &field);
  int64_t readInteger(const Field &field);
  /// The bits of a float.
  uint32_t readFixed32(const Field &field);

  /// The encoded numbers in a repeated field of `type`, packed or not.
  llvm::StringRef readRepeated(const Field &field, WireType type);
  void readIntegers(const Field &field, std::vector<int64_t> &values);

  void fail(const llvm::Twine &message);
  /// Empty if all is well.
  const std::string &getError() const { return error; }

private:
  /// Returns where the first field that overruns `bytes` starts, or null.
  const char *readFields(llvm::StringRef bytes, Visitor visit);
  bool expect(const Field &field, WireType type);
  void failAt(const char *position);

  llvm::StringRef file;
  std::string error;
};

} // namespace mlird::protobuf

#endif // MLIRD_PASSES_PROTOBUF_WIRE_H
