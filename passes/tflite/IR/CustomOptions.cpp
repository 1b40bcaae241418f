//===- CustomOptions.cpp - The options of custom ops ----------------------===//

#include "passes/tflite/IR/CustomOptions.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

// No string is read as a number, so its locale need not be linked.
#define FLATBUFFERS_LOCALE_INDEPENDENT 0
#include <flatbuffers/flexbuffers.h>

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

std::optional<llvm::StringMap<double>> readNumbers(StringRef bytes) {
  // The copy is aligned, and ends a key that the verifier lets run on.
  std::vector<uint8_t> buffer(bytes.begin(), bytes.end()), verified;
  buffer.push_back(0);
  if (!flexbuffers::VerifyBuffer(buffer.data(), bytes.size(), &verified))
    return std::nullopt;
  auto root = flexbuffers::GetRoot(buffer.data(), bytes.size());
  if (!root.IsMap())
    return std::nullopt;
  flexbuffers::Map map = root.AsMap();
  llvm::StringMap<double> numbers;
  for (size_t i : llvm::seq(map.size())) {
    flexbuffers::Reference value = map.Values()[i];
    numbers[map.Keys()[i].AsKey()] =
        value.IsNumeric() || value.IsBool() ? value.AsDouble() : NAN;
  }
  return numbers;
}

} // namespace mlird::tflite
