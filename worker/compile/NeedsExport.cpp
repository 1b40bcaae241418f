//===- NeedsExport.cpp - Other frameworks' own files ----------------------===//

#include "worker/compile/NeedsExport.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace {
struct Advice {
  const char *kind;
  /// Python that takes the file as sys.argv[1]. It goes in double quotes.
  const char *program;
};
} // namespace

static constexpr Advice keras = {
    "a Keras model; export it as a SavedModel",
    "import sys, keras; keras.models.load_model(sys.argv[1], "
    "compile=False).export('my_model')"};

static constexpr Advice kerasWeights = {
    "an HDF5 file with no Keras model in it, but perhaps the weights of one; "
    "put the code that builds the model for MODEL, and export a SavedModel",
    "import sys, keras; m = MODEL; m.load_weights(sys.argv[1]); "
    "m.export('my_model')"};

static constexpr Advice frozenGraph = {
    "a frozen TensorFlow GraphDef, which has no signature; put the names of "
    "its nodes for INPUT and OUTPUT, and export it as a SavedModel",
    "import sys, tensorflow.compat.v1 as tf; tf.disable_eager_execution(); "
    "x, y = tf.import_graph_def(tf.GraphDef.FromString(open(sys.argv[1], "
    "'rb').read()), return_elements=['INPUT:0', 'OUTPUT:0']); "
    "tf.saved_model.simple_save(tf.Session(), 'my_model', {'x': x}, {'y': y})"};

static constexpr Advice savedModelText = {
    "a TensorFlow SavedModel in text form; write its binary form beside it",
    "import sys; from google.protobuf.text_format import Parse; "
    "from tensorflow.core.protobuf.saved_model_pb2 import SavedModel; "
    "m = Parse(open(sys.argv[1]).read(), SavedModel()); "
    "open(sys.argv[1].removesuffix('.pbtxt') + '.pb', "
    "'wb').write(m.SerializeToString())"};

static constexpr Advice torchCheckpoint = {
    "a PyTorch checkpoint; put the code that builds the model for MODEL and "
    "its input's shape for SHAPE, and export it to ONNX",
    "import sys, torch; m = MODEL; m.load_state_dict(torch.load(sys.argv[1])); "
    "torch.onnx.export(m.eval(), (torch.zeros(SHAPE),), 'model.onnx', "
    "dynamo=False)"};

static constexpr Advice torchPickle = {
    "a pickled PyTorch model, whose loading runs its code; if you trust it, "
    "put its input's shape for SHAPE, and where Python can import its class, "
    "export it to ONNX",
    "import sys, torch; m = torch.load(sys.argv[1], weights_only=False); "
    "torch.onnx.export(m.eval(), (torch.zeros(SHAPE),), 'model.onnx', "
    "dynamo=False)"};

static constexpr Advice torchScript = {
    "a PyTorch model saved as TorchScript; put its input's shape for SHAPE, "
    "and export it to ONNX",
    "import sys, torch; torch.onnx.export(torch.jit.load(sys.argv[1]).eval(), "
    "(torch.zeros(SHAPE),), 'model.onnx', dynamo=False)"};

/// A graph starts with a node, and that with its name and its op.
static bool isGraphDef(StringRef bytes) {
  if (!bytes.consume_front("\n"))
    return false;
  bytes = bytes.drop_while([](char c) { return c & 0x80; }).substr(1);
  if (!bytes.consume_front("\n") || bytes.size() < 2)
    return false;
  size_t size = bytes[0] & 0x7F, start = 1;
  if (bytes[0] & 0x80)
    size |= size_t(uint8_t(bytes[start++])) << 7;
  StringRef rest = bytes.substr(start + size);
  return llvm::all_of(bytes.substr(start, size), llvm::isPrint) &&
         rest.size() > 2 && rest[0] == '\x12' && llvm::isPrint(rest[2]);
}

/// The archive's first file is a pickle, which starts by naming the class of
/// its object. A state dict is an OrderedDict, or a dict, which has no name.
static bool isPickledModel(StringRef archive) {
  StringRef name = archive.take_front(1024).split("\x80\x02").second;
  return name.consume_front("c") && !name.starts_with("collections\n");
}

static const Advice *findAdvice(StringRef bytes) {
  // A zip archive lists its files at its end.
  constexpr size_t reach = 4 << 20;
  if (bytes.starts_with("PK\x03\x04")) {
    StringRef listing = bytes.take_back(reach);
    if (listing.contains("/constants.pkl"))
      return &torchScript;
    if (listing.contains("/data.pkl"))
      return isPickledModel(bytes) ? &torchPickle : &torchCheckpoint;
    bool isKeras =
        listing.contains("config.json") && listing.contains("model.weights.");
    return isKeras ? &keras : nullptr;
  }
  if (bytes.starts_with("\x89HDF"))
    return bytes.contains("model_config") ? &keras : &kerasWeights;
  // Before it used zip archives, PyTorch began by pickling this number.
  if (bytes.starts_with("\x80") &&
      bytes.take_front(32).contains("\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19"))
    return &torchCheckpoint;
  if (bytes.starts_with("saved_model_schema_version:"))
    return &savedModelText;
  return isGraphDef(bytes) ? &frozenGraph : nullptr;
}

std::optional<std::string> mlird::explainExport(llvm::MemoryBufferRef file) {
  const Advice *advice = findAdvice(file.getBuffer());
  if (!advice)
    return std::nullopt;
  StringRef name = file.getBufferIdentifier();
  return absl::StrCat(
      advice->kind, " with: python -c \"", advice->program, "\" '",
      absl::StrReplaceAll(name == "<stdin>" ? "FILE" : name.str(),
                          {{"'", "'\\''"}}),
      "'");
}
