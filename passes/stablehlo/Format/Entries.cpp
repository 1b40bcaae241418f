//===- Entries.cpp - A file's attributes and types ------------------------===//

#include "passes/stablehlo/Format/Entries.h"

#include "passes/stablehlo/IR/Dialect.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird::stablehlo::bytecode;

/// A Python traceback nests one location for each frame.
static constexpr unsigned maxHeight = 1024;
/// What an entry may gain by repeating others.
static constexpr uint64_t maxRepeatedBytes = 1 << 22;
/// The text parser recurses without a limit.
static constexpr size_t maxTextSize = 4096;

template <typename T, typename Decode>
T Entries::get(const std::vector<Entry> &encoded,
               std::vector<Decoded<T>> &decoded, uint64_t index,
               Decode decode) {
  if (!progress.require(index < encoded.size(), "an index is out of range"))
    return {};
  const Entry &entry = encoded[index];
  auto &[value, extent] = decoded[index];
  if (!value) {
    // This also ends a cycle.
    if (!progress.require(open.size() < maxHeight,
                          "attributes or types nest too deeply") ||
        !progress.require(!entry.isText || entry.bytes.size() <= maxTextSize,
                          "an attribute or a type is too long") ||
        !progress.spend(entry.bytes.size()))
      return {};
    open.push_back({});
    Fields in(entry.bytes, *this);
    value = decode(entry, in);
    extent = open.pop_back_val();
    if (!progress.require(value && !in.hasMore(),
                          "an attribute or a type is malformed") ||
        !progress.require(++extent.height <= maxHeight &&
                              extent.bytes <= maxRepeatedBytes + file.size,
                          "attributes or types nest too deeply"))
      return {};
    extent.bytes += entry.bytes.size();
  }
  if (!open.empty()) {
    open.back().bytes += extent.bytes;
    open.back().height = std::max(open.back().height, extent.height);
  }
  return value;
}

Attribute Entries::getAttribute(uint64_t index) {
  return get(file.attributes, attributes, index,
             [&](const Entry &entry, Fields &in) -> Attribute {
               if (entry.isText)
                 return parseAttribute(in.terminatedString());
               if (entry.dialect == "vhlo")
                 return readVhloAttribute(in);
               if (entry.dialect == "builtin")
                 return readBuiltinAttribute(in);
               if (entry.dialect == "sdy")
                 return readSdyAttribute(in);
               return in.unknownCode((entry.dialect + " attribute").str(),
                                     in.number());
             });
}

Type Entries::getType(uint64_t index) {
  return get(file.types, types, index,
             [&](const Entry &entry, Fields &in) -> Type {
               if (entry.isText)
                 return parseType(in.terminatedString());
               if (entry.dialect == "vhlo")
                 return readVhloType(in);
               if (entry.dialect == "builtin")
                 return readBuiltinType(in);
               // Shardy's ops have tokens in StableHLO's own encoding.
               uint64_t code = in.number();
               if (entry.dialect == "stablehlo" && code == 0)
                 return TokenType::get(context);
               return in.unknownCode((entry.dialect + " type").str(), code);
             });
}

StringRef Entries::getString(uint64_t index) {
  if (!progress.require(index < file.strings.size(),
                        "an index is out of range") ||
      !progress.spend(file.strings[index].size()))
    return "";
  open.back().bytes += file.strings[index].size();
  return file.strings[index];
}

Attribute Entries::parseAttribute(const Twine &text) {
  if (!progress.ok())
    return {};
  auto [known, isNew] = parsed.try_emplace(text.str());
  if (isNew && progress.spend(known->first().size()))
    known->second = mlir::parseAttribute(known->first(), context);
  progress.require(static_cast<bool>(known->second),
                   "an attribute is malformed");
  return known->second;
}

Type Entries::parseType(const Twine &text) {
  std::string whole = text.str();
  return progress.spend(whole.size()) ? mlir::parseType(whole, context)
                                      : Type();
}

Attribute Fields::optionalAttribute() {
  auto [index, isPresent] = flaggedNumber();
  return isPresent ? entries.getAttribute(index) : Attribute();
}

SmallVector<Attribute> Fields::attributes() {
  return list([&] { return attribute(); });
}

SmallVector<Type> Fields::types() {
  return list([&] { return type(); });
}

APInt Fields::integer(unsigned width) {
  return APInt(width, width <= 8 ? byte() : signedNumber(), /*isSigned=*/false,
               /*implicitTrunc=*/true);
}

APFloat Fields::real(const llvm::fltSemantics &semantics) {
  return APFloat(semantics, integer(APFloat::getSizeInBits(semantics)));
}

std::string Fields::strip(Attribute part, StringRef name) {
  auto opaque = dyn_cast_if_present<OpaqueAttr>(part);
  StringRef text = opaque ? opaque.getAttrData() : "";
  getProgress().require(text.consume_front(name), "a sharding is malformed");
  return getProgress().spend(text.size()) ? text.str() : "";
}

std::nullptr_t Fields::unknownCode(StringRef kind, uint64_t code) {
  getProgress().meetUnknown("the " + kind + " with the code " + Twine(code));
  return nullptr;
}

std::string mlird::stablehlo::bytecode::quote(StringRef text) {
  std::string literal;
  llvm::raw_string_ostream out(literal);
  out << '"';
  llvm::printEscapedString(text, out);
  out << '"';
  return literal;
}
