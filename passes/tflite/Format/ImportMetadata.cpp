//===- ImportMetadata.cpp - What a file says beside its graphs ------------===//

#include "passes/tflite/Format/ImportMetadata.h"

#include "passes/tflite/Format/Archive.h"
#include "passes/tflite/IR/FileNotes.h"

using namespace mlir;

namespace mlird::tflite::file {

static LogicalResult readNamed(const schema::Model &source,
                               ImportedModel &model, ModuleOp module) {
  Builder builder(module);
  NamedAttrList entries;
  for (const schema::Metadata *entry : items(source.metadata())) {
    StringRef name = bytesOf(entry->name());
    // It says that the bytes of some constants are not their elements.
    if (name == "COMPRESSION_METADATA")
      return refuse(model.file, "compressed weights");
    // It says that buffers follow the flatbuffer. An export has them inside.
    if (name == "buffer_location")
      continue;
    // These count tensors, buffers or ops, which are numbered anew.
    bool hasNumbers =
        llvm::is_contained({"OfflineMemoryAllocation", "debug_metadata",
                            "model_control_dependencies"},
                           name);
    if (hasNumbers || name.empty() || entry->buffer() >= model.buffers.size() ||
        findUnknownField(entry, schema::Metadata::VT_BUFFER)) {
      model.notKept.insert(("metadata '" + name + "'").str());
      continue;
    }
    // The converter's quantizer leaves a second, blank min_runtime_version.
    StringRef bytes = model.buffers[entry->buffer()];
    auto earlier = cast_if_present<StringAttr>(entries.get(name));
    if (!earlier || earlier.getValue().trim('\0').empty())
      entries.set(name, builder.getStringAttr(bytes));
    else if (earlier != bytes && !bytes.trim('\0').empty())
      model.notKept.insert(
          ("different metadata entries named '" + name + "'").str());
  }
  if (!entries.empty())
    module->setAttr("tfl.metadata", builder.getDictionaryAttr(entries));
  return success();
}

static void readUnnamed(const schema::Model &source, ImportedModel &model,
                        ModuleOp module) {
  SmallVector<StringRef> buffers;
  for (int32_t index : items(source.unnamed_metadata())) {
    if (size_t(index) < model.buffers.size())
      buffers.push_back(model.buffers[index]);
    else
      model.notKept.insert("a metadata_buffer that names no buffer");
  }
  if (!buffers.empty())
    module->setAttr(metadataBuffersName,
                    Builder(module).getStrArrayAttr(buffers));
}

LogicalResult importMetadata(const schema::Model &source, ImportedModel &model,
                             ModuleOp module) {
  Builder builder(module);
  module->setAttr("tfl.schema_version",
                  builder.getI32IntegerAttr(schemaVersion));
  if (source.description())
    module->setAttr("tfl.description",
                    builder.getStringAttr(bytesOf(source.description())));
  if (std::optional<std::string> zip = moveArchive(model.bytes, /*position=*/0))
    module->setAttr(associatedFilesName, builder.getStringAttr(*zip));
  else if (endsWithArchive(model.bytes))
    model.notKept.insert(
        "a zip of associated files that is damaged or has 64-bit offsets");
  readUnnamed(source, model, module);
  return readNamed(source, model, module);
}

} // namespace mlird::tflite::file
