//===- Import.cpp - A .tflite file as a module ----------------------------===//

#include "passes/tflite/Format/Files.h"

#include "passes/tflite/Format/ImportMetadata.h"
#include "passes/tflite/Format/Operators.h"
#include "passes/tflite/IR/FileNotes.h"
#include "passes/tflite/IR/Ops.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlird::tflite;
using namespace mlird::tflite::file;

static LogicalResult readTables(const schema::Model &source,
                                ImportedModel &model) {
  Location file = model.file;
  if (source.version() != schemaVersion)
    return refuse(file, "schema version " + Twine(source.version()));
  if (!items(source.external_groups()).empty() ||
      !items(source.external_buffers()).empty())
    model.notKept.insert("a list of external buffers");
  if (failed(checkKnownFields(&source, schema::Model::VT_EXTERNAL_BUFFERS,
                              "the model", file)))
    return failure();

  for (const schema::Buffer *buffer : items(source.buffers())) {
    if (failed(checkKnownFields(buffer, schema::Buffer::VT_EXTERNAL_SIZE,
                                "a buffer", file)))
      return failure();
    std::optional<StringRef> bytes =
        model.findBytes(bytesOf(buffer->bytes()), buffer->external_offset(),
                        buffer->external_size());
    if (!bytes)
      return emitError(file) << "the TFLite model is truncated or damaged";
    model.buffers.push_back(*bytes);
  }
  if (model.buffers.empty())
    model.buffers.emplace_back();

  model.opcodes = items(source.opcodes());
  llvm::DenseSet<size_t> used;
  for (const schema::Subgraph *subgraph : items(source.subgraphs()))
    for (const schema::Operator *op : items(subgraph->operators()))
      used.insert(op->opcode());
  SmallVector<std::string> unsupported;
  for (auto [index, opcode] : llvm::enumerate(model.opcodes)) {
    if (!used.contains(index))
      continue;
    if (failed(checkKnownFields(opcode, schema::Opcode::VT_CODE,
                                "an operator code", file)))
      return failure();
    int32_t code = std::max<int32_t>(opcode->code(), opcode->short_code());
    if (!findOperator(code))
      unsupported.push_back(nameUnsupported(code));
  }
  if (!unsupported.empty())
    return emitError(file) << "unsupported TFLite ops: "
                           << llvm::join(unsupported, ", ");
  return success();
}

static FailureOr<std::vector<TensorInfo>>
readTensors(const schema::Subgraph &subgraph, bool isMain,
            ImportedModel &model) {
  if (subgraph.debug_index() != -1)
    model.notKept.insert("debug metadata");
  if (failed(checkKnownFields(&subgraph, schema::Subgraph::VT_DEBUG_INDEX,
                              "a subgraph", model.file)))
    return failure();
  auto sources = items(subgraph.tensors());
  SmallVector<int32_t> inputs = items(subgraph.inputs()),
                       outputs = items(subgraph.outputs());
  for (int32_t index : llvm::concat<int32_t>(inputs, outputs))
    if (size_t(index) >= sources.size())
      return emitError(model.file) << "a subgraph names tensor " << index
                                   << ", but has " << sources.size();

  // In a file from before has_rank, an input without sizes is a scalar.
  llvm::DenseSet<size_t> scalars;
  if (isMain && llvm::none_of(sources, [](const schema::Tensor *tensor) {
        return tensor->has_rank();
      }))
    scalars.insert_range(inputs);
  std::vector<TensorInfo> tensors;
  for (auto [index, source] : llvm::enumerate(sources)) {
    Location location = locateTensors(bytesOf(source->name()), model.file);
    if (source->buffer() >= model.buffers.size())
      return emitError(location) << "there is no buffer " << source->buffer();
    bool isConstant =
        !model.buffers[source->buffer()].empty() || source->sparsity();
    FailureOr<TensorInfo> tensor = readTensor(
        *source, isConstant || scalars.contains(index), isConstant, location);
    if (failed(tensor))
      return failure();
    tensors.push_back(*tensor);
  }
  return tensors;
}

/// Makes a private function without a body.
static func::FuncOp declareFunction(const schema::Subgraph &subgraph,
                                    ArrayRef<TensorInfo> tensors,
                                    StringRef name, OpBuilder &builder,
                                    Location file) {
  auto getTypes = [&](const flatbuffers::Vector<int32_t> *indices) {
    return llvm::map_to_vector(
        items(indices), [&](int32_t index) { return tensors[index].type; });
  };
  auto function = func::FuncOp::create(
      builder, file, name,
      builder.getFunctionType(getTypes(subgraph.inputs()),
                              getTypes(subgraph.outputs())));
  function.setPrivate();
  if (name != bytesOf(subgraph.name()))
    function->setAttr("mlird.subgraph_name",
                      builder.getStringAttr(bytesOf(subgraph.name())));
  for (auto [position, index] : llvm::enumerate(items(subgraph.inputs())))
    if (!tensors[index].notes.empty())
      function.setArgAttr(position, argumentNotesName, tensors[index].notes);
  return function;
}

namespace {
/// The arguments or the results of a function.
struct Side {
  func::FuncOp function;
  bool isInput;
  SmallVector<int32_t> tensors;

  Side(func::FuncOp function, const schema::Subgraph &subgraph, bool isInput)
      : function(function), isInput(isInput),
        tensors(items(isInput ? subgraph.inputs() : subgraph.outputs())) {}

  Attribute get(unsigned position, StringRef name) {
    return isInput ? function.getArgAttr(position, name)
                   : function.getResultAttr(position, name);
  }
  void set(unsigned position, StringRef name, Attribute value) {
    isInput ? function.setArgAttr(position, name, value)
            : function.setResultAttr(position, name, value);
  }
};
} // namespace

static void makeEntry(func::FuncOp function, const schema::Subgraph &subgraph,
                      ArrayRef<TensorInfo> tensors) {
  Builder builder(function);
  NamedAttrList lists;
  for (bool isInput : {true, false}) {
    Side side(function, subgraph, isInput);
    SmallVector<std::string> names;
    for (auto [position, index] : llvm::enumerate(side.tensors)) {
      std::string &name = names.emplace_back(tensors[index].name);
      if (name.find(',') != std::string::npos)
        side.set(position, tensorNameName, builder.getStringAttr(name));
      llvm::replace(name, ',', '_');
    }
    if (!names.empty())
      lists.set(isInput ? "inputs" : "outputs",
                builder.getStringAttr(llvm::join(names, ",")));
  }
  function.setPublic();
  function->setAttr("tf.entry_function", builder.getDictionaryAttr(lists));
}

/// An entry point has the inputs and outputs of its subgraph, whichever of them
/// the signature names.
static void bindNames(Side side, const schema::Signature &signature,
                      ImportedModel &model) {
  constexpr StringLiteral pathName = "tf_saved_model.index_path";
  // A tensor may be returned more than once. Its names go in order.
  std::map<uint32_t, SmallVector<StringRef, 1>> names;
  auto bindings =
      items(side.isInput ? signature.inputs() : signature.outputs());
  for (const schema::Binding *binding : llvm::reverse(bindings)) {
    if (findUnknownField(binding, schema::Binding::VT_TENSOR))
      model.notKept.insert("an unknown field of a signature");
    names[binding->tensor()].push_back(bytesOf(binding->name()));
  }
  for (auto [position, index] : llvm::enumerate(side.tensors)) {
    if (names[index].empty()) {
      model.notKept.insert(
          "a signature that leaves out an input or output of its subgraph");
      continue;
    }
    Attribute path =
        Builder(side.function).getStrArrayAttr(names[index].pop_back_val());
    Attribute earlier = side.get(position, pathName);
    if (!earlier)
      side.set(position, pathName, path);
    else if (earlier != path)
      model.notKept.insert(
          "signatures that name one subgraph's tensors differently");
  }
  if (bindings.size() > side.tensors.size())
    model.notKept.insert("a signature that names more than the inputs and "
                         "outputs of its subgraph");
}

static LogicalResult readSignatures(const schema::Model &source,
                                    ImportedModel &model, ModuleOp module) {
  constexpr StringLiteral exportedName = "tf_saved_model.exported_names";
  Builder builder(module);
  llvm::StringSet<> keys;
  for (const schema::Signature *signature : items(source.signatures())) {
    StringRef key = bytesOf(signature->key());
    if (signature->subgraph() >= model.functions.size() ||
        !keys.insert(key).second)
      return emitError(model.file)
             << "signature '" << key << "' is given twice or has no subgraph";
    func::FuncOp function = model.functions[signature->subgraph()];
    const schema::Subgraph &subgraph =
        *source.subgraphs()->Get(signature->subgraph());
    if (findUnknownField(signature, schema::Signature::VT_SUBGRAPH))
      model.notKept.insert("an unknown field of a signature");
    for (bool isInput : {true, false})
      bindNames({function, subgraph, isInput}, *signature, model);
    SmallVector<Attribute> names;
    if (auto earlier = function->getAttrOfType<ArrayAttr>(exportedName))
      llvm::append_range(names, earlier);
    names.push_back(builder.getStringAttr(key));
    function->setAttr(exportedName, builder.getArrayAttr(names));
    function.setPublic();
    module->setAttr("tf_saved_model.semantics", builder.getUnitAttr());
  }
  if (!keys.empty() && model.functions.front().isPrivate())
    model.notKept.insert("signatures that leave out the first subgraph");
  model.functions.front().setPublic();
  return success();
}

static LogicalResult readSubgraphs(const schema::Model &source,
                                   ImportedModel &model, ModuleOp module) {
  auto subgraphs = items(source.subgraphs());
  if (subgraphs.empty())
    return emitError(model.file) << "the TFLite model has no subgraph";
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  std::vector<std::vector<TensorInfo>> tensors;
  llvm::StringSet<> names;
  for (auto [index, subgraph] : llvm::enumerate(subgraphs)) {
    auto read = readTensors(*subgraph, index == 0, model);
    if (failed(read))
      return failure();
    tensors.push_back(std::move(*read));
    std::string name = bytesOf(subgraph->name()).str();
    if (index == 0 && (name.empty() || items(source.signatures()).empty()))
      name = "main";
    while (name.empty() || !names.insert(name).second)
      name += "_" + std::to_string(index);
    model.functions.push_back(
        declareFunction(*subgraph, tensors.back(), name, builder, model.file));
  }
  if (failed(readSignatures(source, model, module)))
    return failure();
  for (auto [subgraph, own, function] :
       llvm::zip_equal(subgraphs, tensors, model.functions)) {
    if (function.isPublic())
      makeEntry(function, *subgraph, own);
    if (failed(importSubgraph(*subgraph, own, function, model)))
      return failure();
  }
  model.versions.record(module);
  if (!model.notKept.empty())
    module->setAttr(
        notKeptName,
        builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(model.notKept)));
  return success();
}

bool mlird::tflite::looksLikeModel(StringRef bytes) {
  // Text may have these letters there too, but no zero in the offset before.
  return bytes.substr(4, 4) == schema::ModelIdentifier() &&
         bytes.take_front(4).contains('\0');
}

OwningOpRef<ModuleOp> mlird::tflite::importModel(llvm::MemoryBufferRef input,
                                                 MLIRContext *context) {
  context->loadDialect<TFLDialect, func::FuncDialect>();
  Location file = FileLineColLoc::get(context, input.getBufferIdentifier(),
                                      /*line=*/0, /*column=*/0);
  StringRef bytes = input.getBuffer();
  if (bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) {
    (void)refuse(file, "files of 2 GiB or more");
    return nullptr;
  }
  // Each use of a table takes an offset of four bytes, unless a file shares
  // whole lists in order to grow.
  flatbuffers::Verifier::Options limits;
  limits.max_tables = bytes.size() / 4;
  flatbuffers::Verifier verifier(bytes.bytes_begin(), bytes.size(), limits);
  if (!schema::VerifyModelBuffer(verifier)) {
    emitError(file) << "the TFLite model is truncated or damaged";
    return nullptr;
  }

  const schema::Model &source = *schema::GetModel(bytes.data());
  ImportedModel model{file, bytes, verifier};
  OwningOpRef<ModuleOp> module = ModuleOp::create(file);
  if (failed(readTables(source, model)) ||
      failed(importMetadata(source, model, *module)) ||
      failed(readSubgraphs(source, model, *module)) || failed(verify(*module)))
    return nullptr;
  return module;
}
