//===- Description.cpp - What a compiled model says of itself -------------===//

#include "passes/codegen/Library/Description.h"

using namespace mlir;
namespace json = llvm::json;

namespace mlird::codegen {

constexpr StringLiteral descriptionAttribute = "mlird.description";

StringRef getDescriptionText(ModuleOp module) {
  auto text = module->getAttrOfType<StringAttr>(descriptionAttribute);
  return text ? text.strref() : "";
}

json::Object getDescription(ModuleOp module) {
  std::optional<json::Value> value =
      llvm::expectedToOptional(json::parse(getDescriptionText(module)));
  return value && value->getAsObject() ? std::move(*value->getAsObject())
                                       : json::Object();
}

void setDescription(ModuleOp module, json::Object description) {
  std::string text;
  llvm::raw_string_ostream(text) << json::Value(std::move(description));
  module->setAttr(descriptionAttribute,
                  StringAttr::get(module.getContext(), text));
}

llvm::StringMap<json::Object *> indexEntries(json::Object &description) {
  llvm::StringMap<json::Object *> bySymbol;
  if (json::Array *entries = description.getArray("entries"))
    for (json::Value &value : *entries)
      if (json::Object *entry = value.getAsObject())
        bySymbol[entry->getString("symbol").value_or("")] = entry;
  return bySymbol;
}

LogicalResult checkHasInstances(ModuleOp module) {
  json::Object description = getDescription(module);
  const json::Array *entries = description.getArray("entries");
  if (entries && !entries->empty())
    return success();
  const json::Array *skipped = description.getArray("skipped");
  if (!skipped)
    return emitError(module.getLoc(),
                     "the module is already in the LLVM dialect, and does not "
                     "describe its entry points; compile the model that it "
                     "came from, or use --emit obj");
  InFlightDiagnostic error = emitError(
      module.getLoc(), "no entry point can be called through an instance; use "
                       "--emit obj, and call the PREFIX_NAME functions");
  for (const json::Value &value : *skipped)
    if (const json::Object *entry = value.getAsObject())
      error.attachNote() << "'" << entry->getString("name").value_or("").str()
                         << "': "
                         << entry->getString("reason").value_or("").str();
  return error;
}

std::string getLibrarySymbol(StringRef prefix, const Twine &name) {
  return ("mlird_" + prefix + "_" + name).str();
}

} // namespace mlird::codegen
