//===- HeaderModel.cpp - The description, as the header needs it ----------===//

#include "passes/codegen/Library/HeaderModel.h"

#include "passes/codegen/Library/CNames.h"
#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Target/Settings.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
namespace json = llvm::json;

namespace mlird::codegen::header {

static bool fromJSON(const json::Value &value, Quantization &quantization,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("scales", quantization.scales) &&
         object.map("zero_points", quantization.zeroPoints) &&
         object.map("axis", quantization.axis);
}

static bool fromJSON(const json::Value &value, Tensor &tensor,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", tensor.name) &&
         object.map("dtype", tensor.dtype) &&
         object.map("shape", tensor.shape) &&
         object.mapOptional("dims", tensor.dims) &&
         object.map("quantization", tensor.quantization);
}

static bool fromJSON(const json::Value &value, Entry &entry, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", entry.name) &&
         object.map("symbol", entry.symbol) &&
         object.map("header_symbol", entry.headerSymbol) &&
         object.mapOptional("allocates", entry.allocates) &&
         object.map("inputs", entry.inputs) &&
         object.map("outputs", entry.outputs);
}

static bool fromJSON(const json::Value &value, Skipped &skipped,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", skipped.name) &&
         object.map("reason", skipped.reason);
}

static bool fromJSON(const json::Value &value, Model &model, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("prefix", model.prefix) &&
         object.map("state_bytes", model.stateBytes) &&
         object.map("scratch_bytes", model.scratchBytes) &&
         object.map("entries", model.entries) &&
         object.map("skipped", model.skipped);
}

/// An output often has the name of an input, and then its macros get "_out".
static void nameTensors(std::vector<Tensor> &tensors, const Twine &macroStart,
                        StringRef ifTaken, llvm::StringSet<> &macros) {
  SmallVector<std::string> fields = makeFieldNames(llvm::map_to_vector(
      tensors, [](const Tensor &tensor) -> StringRef { return tensor.name; }));
  for (auto [tensor, field] : llvm::zip_equal(tensors, fields)) {
    tensor.field = field;
    tensor.macro = (macroStart + StringRef(field).rtrim('_')).str();
    while (!macros.insert(tensor.macro).second)
      tensor.macro += ifTaken;
  }
}

FailureOr<Model> readModel(ModuleOp module) {
  if (failed(checkHasInstances(module)))
    return failure();
  Model model;
  if (llvm::Error error =
          json::parse<Model>(getDescriptionText(module), "mlird.description")
              .moveInto(model))
    return emitError(module.getLoc())
           << toString(std::move(error))
           << "; compile the model that this module came from";
  model.prefix = makeIdentifier(model.prefix);
  llvm::StringSet<> macros;
  for (Entry &entry : model.entries) {
    entry.symbol = makeIdentifier(entry.symbol);
    entry.headerSymbol = makeIdentifier(entry.headerSymbol);
    entry.identifier =
        StringRef(entry.symbol)
            .substr(getLibrarySymbol(model.prefix, "run_").size());
    std::string start = "MLIRD_" + model.prefix + "_" + entry.identifier + "_";
    nameTensors(entry.inputs, start, "_in", macros);
    nameTensors(entry.outputs, start, "_out", macros);
  }
  return model;
}

} // namespace mlird::codegen::header
