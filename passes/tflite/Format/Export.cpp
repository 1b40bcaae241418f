//===- Export.cpp - A module as a .tflite file ----------------------------===//

#include "passes/tflite/Format/Files.h"

#include "passes/tflite/Format/Archive.h"
#include "passes/tflite/Format/Ellipses.h"
#include "passes/tflite/Format/ExportSubgraph.h"
#include "passes/tflite/Format/Releases.h"
#include "passes/tflite/IR/FileNotes.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/IR/Resources.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlird::tflite;
using namespace mlird::tflite::file;
using flatbuffers::Offset;

/// Kernels read constants in place, with vector loads.
static constexpr size_t bufferAlignment = 16;
/// Leaves room below the format's 2 GiB for the tables that are written last.
static constexpr uint64_t maxFileMiB = 2000;

ExportedModel::ExportedModel(ModuleOp module)
    : symbols(module), module(module) {
  // Buffer 0 is the empty one of every tensor that is not a constant.
  buffers.push_back(schema::CreateBuffer(builder));
  bufferIndices[""] = 0;
}

uint32_t ExportedModel::addBuffer(StringRef bytes) {
  auto [entry, isNew] = bufferIndices.try_emplace(bytes, buffers.size());
  if (isNew) {
    builder.ForceVectorAlignment(bytes.size(), 1, bufferAlignment);
    buffers.push_back(schema::CreateBuffer(
        builder, builder.CreateVector(bytes.bytes_begin(), bytes.size())));
  }
  return entry->second;
}

LogicalResult ExportedModel::checkRoom(uint64_t bytes,
                                       Location location) const {
  if (llvm::SaturatingAdd<uint64_t>(builder.GetSize(), bytes) > maxFileMiB
                                                                    << 20)
    return emitError(location)
           << "the .tflite file would be larger than " << maxFileMiB << " MiB";
  return success();
}

uint32_t ExportedModel::addOpcode(const OperatorInfo &info, Operation *op) {
  std::string kind = info.name.str();
  if (kind == "custom")
    kind += "." + getOption<StringAttr>(op, "custom_code").str();
  versions.require(kind, op);
  auto [entry, isNew] = opcodeIndices.try_emplace(kind, kindsAndCodes.size());
  if (isNew)
    kindsAndCodes.emplace_back(kind, info.code);
  return entry->second;
}

std::vector<Offset<schema::Opcode>> ExportedModel::writeOpcodes() {
  std::vector<Offset<schema::Opcode>> opcodes;
  for (const auto &[kind, code] : kindsAndCodes) {
    StringRef name = kind;
    auto customName =
        name.consume_front("custom.") ? builder.CreateString(name.str()) : 0;
    opcodes.push_back(
        schema::CreateOpcode(builder, int8_t(std::min<int32_t>(code, INT8_MAX)),
                             customName, versions.choose(kind, module), code));
  }
  return opcodes;
}

static ArrayAttr getExportedNames(func::FuncOp function) {
  auto names =
      function->getAttrOfType<ArrayAttr>("tf_saved_model.exported_names");
  return names && !names.empty() ? names : nullptr;
}

/// The functions that become subgraphs, the main one first. One that is only
/// called outside control flow is written into its callers instead.
static FailureOr<SmallVector<func::FuncOp>>
listSubgraphs(ModuleOp module, ExportedModel &model) {
  const SymbolTable &symbols = model.symbols;
  DenseSet<Operation *> run, called;
  module.walk([&](Operation *op) {
    if (std::optional<Callees> callees = getCallees(op, symbols)) {
      run.insert_range(callees->functions);
      if (callees->isLoop)
        model.loopBodies.insert(callees->functions.back());
      else
        model.branches.insert_range(callees->functions);
    } else if (func::FuncOp initializer = findInitializer(op, symbols)) {
      run.insert(initializer);
    } else if (auto call = dyn_cast<func::CallOp>(op)) {
      called.insert(symbols.lookup(call.getCallee()));
    }
  });

  SmallVector<func::FuncOp> functions;
  for (Operation &op : module.getOps()) {
    auto function = dyn_cast<func::FuncOp>(op);
    if (!function)
      return op.emitOpError(
          "cannot be written to a .tflite file, which holds only functions");
    if (function.isPublic() || run.contains(function) ||
        !called.contains(function))
      functions.push_back(function);
  }
  auto *main = llvm::find_if(functions, getExportedNames);
  if (main == functions.end())
    main = llvm::find_if(functions, [](func::FuncOp function) {
      return function.isPublic() && function.getName() == "main";
    });
  if (main == functions.end())
    main = llvm::find_if(
        functions, [](func::FuncOp function) { return function.isPublic(); });
  if (main == functions.end())
    return emitError(module.getLoc())
           << "a .tflite file needs a public function";
  std::rotate(functions.begin(), main, main + 1);
  for (func::FuncOp function : llvm::drop_begin(functions))
    if (function.isPublic() && !getExportedNames(function) &&
        !run.contains(function) && !called.contains(function))
      return emitError(function.getLoc())
             << "@" << function.getName()
             << " needs tf_saved_model.exported_names, since a .tflite file "
                "has only one entry point without a signature";
  return functions;
}

static FailureOr<Offset<flatbuffers::Vector<Offset<schema::Binding>>>>
writeBindings(func::FuncOp function, bool isInput, ArrayRef<int32_t> tensors,
              flatbuffers::FlatBufferBuilder &builder) {
  constexpr StringLiteral pathName = "tf_saved_model.index_path";
  std::vector<Offset<schema::Binding>> bindings;
  llvm::StringSet<> names;
  for (auto [position, tensor] : llvm::enumerate(tensors)) {
    auto path =
        isInput ? function.getArgAttrOfType<ArrayAttr>(position, pathName)
                : function.getResultAttrOfType<ArrayAttr>(position, pathName);
    auto name =
        path && path.size() == 1 ? dyn_cast<StringAttr>(path[0]) : nullptr;
    if (!name || !names.insert(name).second)
      return emitError(function.getLoc())
             << (isInput ? "argument " : "result ") << position << " of @"
             << function.getName() << " needs a name of its own in "
             << pathName;
    bindings.push_back(schema::CreateBinding(
        builder, builder.CreateString(name.str()), tensor));
  }
  return builder.CreateVector(bindings);
}

static FailureOr<std::vector<Offset<schema::Signature>>>
writeFunctions(ArrayRef<func::FuncOp> functions, ExportedModel &model) {
  for (auto [index, function] : llvm::enumerate(functions))
    model.subgraphOfFunction[function] = int32_t(index);
  model.subgraphs.resize(functions.size());

  std::vector<Offset<schema::Signature>> signatures;
  llvm::StringSet<> keys;
  for (func::FuncOp function : functions) {
    FailureOr<Boundary> boundary = exportFunction(function, model);
    if (failed(boundary))
      return failure();
    ArrayAttr names = getExportedNames(function);
    for (Attribute name : names ? names.getValue() : ArrayRef<Attribute>()) {
      auto key = dyn_cast<StringAttr>(name);
      if (!key || !keys.insert(key).second)
        return emitError(function.getLoc())
               << "the exported name " << name
               << " is not a string, or is used twice";
      auto inputs = writeBindings(function, /*isInput=*/true, boundary->inputs,
                                  model.builder);
      if (failed(inputs))
        return failure();
      auto outputs = writeBindings(function, /*isInput=*/false,
                                   boundary->outputs, model.builder);
      if (failed(outputs))
        return failure();
      signatures.push_back(
          schema::CreateSignature(model.builder, *inputs, *outputs,
                                  model.builder.CreateString(key.str()),
                                  model.subgraphOfFunction.at(function)));
    }
  }
  return signatures;
}

static FailureOr<std::vector<Offset<schema::Metadata>>>
writeMetadata(ModuleOp module, ExportedModel &model) {
  std::vector<Offset<schema::Metadata>> entries;
  for (NamedAttribute entry :
       NamedAttrList(module->getAttrOfType<DictionaryAttr>("tfl.metadata"))) {
    auto bytes = dyn_cast<StringAttr>(entry.getValue());
    if (!bytes)
      return emitError(module.getLoc())
             << "metadata " << entry.getName() << " is not a string";
    if (failed(model.checkRoom(bytes.size(), module.getLoc())))
      return failure();
    uint32_t buffer =
        entry.getName() == minReleaseName
            ? model.addBuffer(raiseMinRelease(bytes, model.getMinRelease()))
            : model.addBuffer(bytes);
    entries.push_back(schema::CreateMetadata(
        model.builder, model.builder.CreateString(entry.getName().str()),
        buffer));
  }
  return entries;
}

static FailureOr<std::vector<int32_t>>
writeUnnamedMetadata(ModuleOp module, ExportedModel &model) {
  std::vector<int32_t> buffers;
  auto list = module->getAttrOfType<ArrayAttr>(metadataBuffersName);
  for (Attribute entry : list ? list.getValue() : ArrayRef<Attribute>()) {
    auto bytes = dyn_cast<StringAttr>(entry);
    if (!bytes)
      return emitError(module.getLoc())
             << metadataBuffersName << " is not a list of strings";
    if (failed(model.checkRoom(bytes.size(), module.getLoc())))
      return failure();
    buffers.push_back(int32_t(model.addBuffer(bytes)));
  }
  return buffers;
}

/// What follows the finished flatbuffer.
static FailureOr<std::string> writeAssociatedFiles(ModuleOp module,
                                                   const ExportedModel &model) {
  auto bytes = module->getAttrOfType<StringAttr>(associatedFilesName);
  if (!bytes)
    return std::string();
  if (failed(model.checkRoom(bytes.size(), module.getLoc())))
    return failure();
  if (std::optional<std::string> zip =
          moveArchive(bytes, model.builder.GetSize()))
    return *zip;
  return emitError(module.getLoc())
         << associatedFilesName << " is not a zip archive";
}

static LogicalResult checkNothingLost(ModuleOp module) {
  auto lost = module->getAttrOfType<ArrayAttr>(notKeptName);
  if (!lost || lost.empty())
    return success();
  InFlightDiagnostic error = emitError(module.getLoc())
                             << "the .tflite file would lose ";
  llvm::interleaveComma(lost, error, [&](Attribute entry) {
    if (auto text = dyn_cast<StringAttr>(entry))
      error << text.getValue();
  });
  return error << "; to accept that, print the model as MLIR, remove "
               << notKeptName << " from the module and export the text";
}

LogicalResult mlird::tflite::exportModel(ModuleOp source, raw_ostream &out) {
  if (failed(checkNothingLost(source)))
    return failure();
  OwningOpRef<ModuleOp> copy = source.clone();
  ModuleOp module = *copy;
  module.walk(dropEmptyEllipsis);
  ExportedModel model(module);
  auto functions = listSubgraphs(module, model);
  if (failed(functions))
    return failure();
  auto signatures = writeFunctions(*functions, model);
  if (failed(signatures))
    return failure();
  auto metadata = writeMetadata(module, model);
  if (failed(metadata))
    return failure();
  auto unnamed = writeUnnamedMetadata(module, model);
  if (failed(unnamed))
    return failure();

  flatbuffers::FlatBufferBuilder &builder = model.builder;
  auto text = module->getAttrOfType<StringAttr>("tfl.description");
  auto description = text ? builder.CreateString(text.str()) : 0;
  auto opcodes = builder.CreateVector(model.writeOpcodes());
  auto subgraphs = builder.CreateVector(model.subgraphs);
  auto buffers = builder.CreateVector(model.buffers);
  auto unnamedList = unnamed->empty() ? 0 : builder.CreateVector(*unnamed);
  auto metadataList = builder.CreateVector(*metadata);
  auto signatureList = builder.CreateVector(*signatures);
  schema::FinishModelBuffer(
      builder, schema::CreateModel(builder, schemaVersion, opcodes, subgraphs,
                                   description, buffers, unnamedList,
                                   metadataList, signatureList));
  FailureOr<std::string> archive = writeAssociatedFiles(module, model);
  if (failed(archive))
    return failure();
  out.write(reinterpret_cast<const char *>(builder.GetBufferPointer()),
            builder.GetSize());
  out << *archive;
  return success();
}
