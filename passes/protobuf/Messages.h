//===- Messages.h - Protobuf messages, decoded into structs -----*- C++ -*-===//
//
// A message is described by a function `decode` beside its struct:
//
//   void decode(WireReader &wire, const Field &field, Pair &pair) {
//     decodeFields(wire, field, at(1, pair.name), at(2, pair.numbers));
//   }
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_PROTOBUF_MESSAGES_H
#define MLIRD_PASSES_PROTOBUF_MESSAGES_H

#include "passes/protobuf/Wire.h"

#include <concepts>
#include <map>

namespace mlird::protobuf {

/// Where a field goes: a value that has a `decode`, or a function to call.
template <typename Target>
struct Member {
  uint64_t number;
  Target &target;
};

/// The result must not outlive the expression, if `target` is a temporary.
template <typename Target>
Member<std::remove_reference_t<Target>> at(uint64_t number, Target &&target) {
  return {number, target};
}

template <typename... Targets>
void decodeMember(WireReader &wire, const Field &field,
                  Member<Targets>... members) {
  ((field.number == members.number ? decode(wire, field, members.target)
                                   : void()),
   ...);
}

/// Fields that are none of `members` are skipped.
template <typename... Targets>
void decodeFields(WireReader &wire, const Field &message,
                  Member<Targets>... members) {
  wire.readMessage(message, [&](const Field &field) {
    decodeMember(wire, field, members...);
  });
}

/// The same for the outermost message.
template <typename... Targets>
void decodeFile(WireReader &wire, Member<Targets>... members) {
  wire.readFile(
      [&](const Field &field) { decodeMember(wire, field, members...); });
}

inline void decode(WireReader &wire, const Field &field,
                   llvm::StringRef &text) {
  text = wire.readBytes(field);
}

inline void decode(WireReader &wire, const Field &field, int64_t &number) {
  number = wire.readInteger(field);
}

inline void decode(WireReader &wire, const Field &field,
                   std::vector<int64_t> &numbers) {
  wire.readIntegers(field, numbers);
}

/// Keeps the field, to be decoded when it is needed.
inline void decode(WireReader &, const Field &field, Field &kept) {
  kept = field;
}

template <std::invocable<const Field &> Visitor>
void decode(WireReader &, const Field &field, Visitor &visit) {
  visit(field);
}

template <typename Element>
void decode(WireReader &wire, const Field &field, std::vector<Element> &list) {
  decode(wire, field, list.emplace_back());
}

template <typename Value>
void decode(WireReader &wire, const Field &field, std::optional<Value> &value) {
  decode(wire, field, value ? *value : value.emplace());
}

template <typename Key, typename Value>
void decode(WireReader &wire, const Field &field, std::map<Key, Value> &map) {
  Key key{};
  Value value{};
  decodeFields(wire, field, at(1, key), at(2, value));
  map[key] = std::move(value);
}

} // namespace mlird::protobuf

#endif // MLIRD_PASSES_PROTOBUF_MESSAGES_H
