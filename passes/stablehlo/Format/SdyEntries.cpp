//===- SdyEntries.cpp - Shardy's attributes -------------------------------===//

// The sdy dialect keeps its attributes as text, so these write Shardy's syntax.

#include "passes/stablehlo/Format/Entries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace mlird::stablehlo::bytecode {

static std::string readParts(Fields &in, StringRef name) {
  return llvm::join(in.list([&] { return in.strip(in.attribute(), name); }),
                    ", ");
}

/// Nothing, if there are no items.
static std::string enclose(const Twine &opening, const std::string &items,
                           StringRef closing = "}") {
  return items.empty() ? "" : (opening + items + closing).str();
}

static std::string readManualAxes(Fields &in) {
  auto names = in.list([&] {
    auto name = in.attribute<StringAttr>();
    return name && in.getProgress().spend(name.size()) ? quote(name) : "";
  });
  return "manual_axes{" + llvm::join(names, ", ") + "}";
}

static std::string readMesh(Fields &in) {
  std::string axes = readParts(in, "mesh_axis");
  auto devices = in.list([&] { return llvm::itostr(in.signedNumber()); });
  return "mesh<[" + axes + "]" +
         enclose(", device_ids=[", llvm::join(devices, ", "), "]") + ">";
}

static std::string readAxis(Fields &in) {
  std::string text = "axis_ref" + quote(in.string());
  if (Attribute part = in.optionalAttribute())
    text += ":" + in.strip(part, "sub_axis_info");
  return text;
}

static std::string readDimension(Fields &in) {
  std::string axes = readParts(in, "axis_ref");
  if (bool isClosed = in.byte(); !isClosed)
    axes += axes.empty() ? "?" : ", ?";
  auto [priority, hasPriority] = in.flaggedNumber();
  return "dimension_sharding{" + axes + "}" +
         (hasPriority ? "p" + llvm::utostr(priority) : "");
}

/// Version 2 adds the unreduced axes, and version 3 how they are reduced.
static std::string readSharding(Fields &in, int version) {
  std::string text = "sharding<";
  Attribute mesh = in.attribute();
  if (auto name = dyn_cast_if_present<FlatSymbolRefAttr>(mesh))
    llvm::raw_string_ostream(text) << name;
  else
    text += "mesh" + in.strip(mesh, "mesh");
  text += ", [" + readParts(in, "dimension_sharding") + "]";
  text += enclose(", replicated={", readParts(in, "axis_ref"));
  std::string unreduced = version >= 2 ? readParts(in, "axis_ref") : "";
  int64_t reduction = version >= 3 ? in.signedNumber() : 0;
  StringRef how = reduction == 1 ? "max" : reduction == 2 ? "min" : "";
  return text + enclose(", unreduced=" + how + "{", unreduced) + ">";
}

/// From i to z, and then z_1, z_2 and so on.
static std::string nameFactor(uint64_t index) {
  constexpr uint64_t last = 'z' - 'i';
  return index <= last ? std::string(1, static_cast<char>('i' + index))
                       : "z_" + llvm::utostr(index - last);
}

static std::string readFactors(Fields &in, StringRef separator) {
  return llvm::join(in.list([&] { return nameFactor(in.signedNumber()); }),
                    separator);
}

static std::string readRule(Fields &in) {
  uint64_t index = 0;
  auto sizes = in.list([&] {
    return nameFactor(index++) + "=" + llvm::itostr(in.signedNumber());
  });
  std::string text = "op_sharding_rule<(" + readParts(in, "tensor_mapping");
  text += ")->(" + readParts(in, "tensor_mapping") + ")";
  text += enclose(" {", llvm::join(sizes, ", "));
  for (StringRef kind :
       {"reduction", "need_replication", "permutation", "blocked_propagation"})
    text += enclose(" " + kind + "={", readFactors(in, ", "));
  return text + (in.byte() ? ", custom>" : ">");
}

static std::string readText(Fields &in) {
  switch (uint64_t code = in.number()) {
  case 0:
    return readManualAxes(in);
  case 1: {
    std::string name = quote(in.string());
    return formatv("mesh_axis{0}={1}", name, in.signedNumber());
  }
  case 2:
    return readMesh(in);
  case 3: {
    int64_t before = in.signedNumber();
    return formatv("sub_axis_info({0}){1}", before, in.signedNumber());
  }
  case 4:
    return readAxis(in);
  case 5:
    return readDimension(in);
  case 6:
    return readSharding(in, 1);
  case 7:
  case 16:
    return "sharding_per_value<[" + readParts(in, "sharding") + "]>";
  case 8:
    return "dim_mapping " + readFactors(in, "");
  case 9:
    return "tensor_mapping[" + readParts(in, "dim_mapping ") + "]";
  case 10:
    return readRule(in);
  case 15:
    return readSharding(in, 2);
  case 17:
    return readSharding(in, 3);
  default:
    in.unknownCode("sdy attribute", code);
    return "";
  }
}

Attribute readSdyAttribute(Fields &in) {
  return in.entries.parseAttribute("#sdy<" + readText(in) + ">");
}

} // namespace mlird::stablehlo::bytecode
