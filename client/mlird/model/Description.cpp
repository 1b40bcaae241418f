//===- Description.cpp - What a compiled model says of itself -------------===//

#include "client/mlird/model/Description.h"

#include "client/mlird/tensors/TensorText.h"

#include "absl/strings/str_join.h"
#include <nlohmann/json.hpp>

using namespace mlird;
using namespace mlird::client;
using nlohmann::json;

static constexpr int knownInterface = 1;

bool Port::isDynamic() const { return std::ranges::count(shape, dynamicSize); }

bool Port::accepts(const Shape &sizes) const {
  return std::ranges::equal(shape, sizes, [](int64_t wanted, int64_t size) {
    return wanted == dynamicSize || wanted == size;
  });
}

std::string Port::formatType() const {
  return type->name + formatShape(shape, sizeNames);
}

std::vector<const Port *> EntryPoint::listOutputs() const {
  std::vector<const Port *> outputs;
  for (const Port &port : results)
    outputs.push_back(&port);
  for (const Port &port : inputs)
    if (port.isInPlace)
      outputs.push_back(&port);
  return outputs;
}

/// Null if there is no such key, and so empty as a list.
static json getField(const json &object, const char *key) {
  return object.contains(key) ? object[key] : json();
}

static std::string toText(const json &value) {
  return value.is_string() ? value.get<std::string>() : "";
}

static std::string describeQuantization(const json &quantization) {
  json scales = getField(quantization, "scales");
  json zeroPoints = getField(quantization, "zero_points");
  if (scales.empty() || zeroPoints.empty() || !scales.front().is_number())
    return "";
  if (scales.size() > 1)
    return "a scale for each index along axis " +
           getField(quantization, "axis").dump();
  return absl::StrCat("scale ", scales.front().get<double>(),
                      " and zero point ", zeroPoints.front().dump());
}

static absl::StatusOr<std::vector<Port>> parsePorts(const json &list) {
  std::vector<Port> ports;
  for (const json &fields : list) {
    std::string type = toText(getField(fields, "dtype"));
    Port port = {.name = toText(getField(fields, "name")),
                 .type = findElementType(type),
                 .quantization =
                     describeQuantization(getField(fields, "quantization")),
                 .isInPlace = getField(fields, "in_place") == true};
    if (!port.type)
      return absl::UnimplementedError("'" + port.name + "' has the type " +
                                      type + ", which this client lacks");
    for (const json &size : getField(fields, "shape"))
      port.shape.push_back(size.is_number_unsigned() ? size.get<int64_t>()
                                                     : dynamicSize);
    for (const json &name : getField(fields, "dims"))
      port.sizeNames.push_back(toText(name));
    port.sizeNames.resize(port.shape.size());
    ports.push_back(std::move(port));
  }
  return ports;
}

static absl::StatusOr<EntryPoint> parseEntry(const json &fields) {
  EntryPoint entry = {.name = toText(getField(fields, "name")),
                      .symbol = toText(getField(fields, "symbol"))};
  MLIRD_ASSIGN_OR_RETURN(entry.inputs, parsePorts(getField(fields, "inputs")));
  MLIRD_ASSIGN_OR_RETURN(entry.results,
                         parsePorts(getField(fields, "outputs")));
  return entry;
}

absl::StatusOr<Description> Description::parse(const std::string &text) {
  json root = json::parse(text, /*cb=*/nullptr, /*allow_exceptions=*/false);
  if (getField(root, "interface") != knownInterface)
    return absl::UnimplementedError(
        "the compiled model has an interface that this client does not know; "
        "upgrade mlird to the server's version");
  Description description = {.prefix = toText(getField(root, "prefix")),
                             .hasState = getField(root, "state_bytes") != 0};
  for (const json &fields : getField(root, "entries")) {
    if (absl::StatusOr<EntryPoint> entry = parseEntry(fields); entry.ok())
      description.entries.push_back(*std::move(entry));
    else
      description.skipped.emplace_back(toText(getField(fields, "name")),
                                       messageOf(entry.status()));
  }
  for (const json &fields : getField(root, "skipped"))
    description.skipped.emplace_back(toText(getField(fields, "name")),
                                     toText(getField(fields, "reason")));
  return description;
}

absl::StatusOr<const EntryPoint *>
Description::findEntry(const std::string &name) const {
  std::vector<std::string> names;
  for (const EntryPoint &entry : entries) {
    if (name.empty() ? entries.size() + skipped.size() == 1
                     : entry.name == name)
      return &entry;
    names.push_back("'" + entry.name + "'");
  }
  for (const auto &[skippedName, reason] : skipped) {
    if (name.empty() ? entries.empty() : skippedName == name)
      return absl::FailedPreconditionError("the entry point '" + skippedName +
                                           "' cannot be run: " + reason);
    names.push_back("'" + skippedName + "' (which cannot be run)");
  }
  return absl::NotFoundError(
      absl::StrCat(name.empty() ? "the model has several entry points"
                                : "the model has no entry point '" + name + "'",
                   "; give --entry one of ", absl::StrJoin(names, ", ")));
}
