//===- Import.cpp - SavedModels to the tf dialect -------------------------===//
//
// The importer reads a model as a server does: a signature names tensors of the
// main graph, and the restore op says what each variable holds. That is the
// same in TensorFlow 1 and 2.
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/Import.h"

#include "passes/tf/Format/ModuleImporter.h"
#include "passes/tf/IR/Ops.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlird::tf::importer;

namespace mlird::tf {

bool looksLikeModel(StringRef bytes) {
  // It starts with schema version 1 and a meta graph. No ONNX model has IR
  // version 1, but otherwise the two look alike.
  return bytes.starts_with("\x08\x01\x12");
}

/// Takes the graph for serving on a CPU, or else the only one.
static const MetaGraph *chooseGraph(ArrayRef<MetaGraph> graphs,
                                    const Folder &folder) {
  const MetaGraph *best = nullptr;
  for (const MetaGraph &graph : graphs)
    if ((graphs.size() == 1 || llvm::is_contained(graph.tags, "serve")) &&
        (!best || graph.tags.size() < best->tags.size()))
      best = &graph;
  if (!best)
    folder.emitError() << "none of the SavedModel's " << graphs.size()
                       << " graphs has the tag 'serve'; save one with that tag";
  else if (best->signatures.empty())
    folder.emitError()
        << "the SavedModel has no signature; save it with "
           "tf.saved_model.save(model, FOLDER, signatures=f), where f is a "
           "tf.function with an input_signature";
  else
    return best;
  return nullptr;
}

OwningOpRef<ModuleOp> importModel(llvm::MemoryBufferRef model,
                                  MLIRContext *context, FileReader readFile) {
  context->loadDialect<func::FuncDialect, SavedModelDialect, TFDialect>();
  Folder folder(context, model.getBufferIdentifier(), readFile);
  WireReader wire(model.getBuffer());
  std::vector<MetaGraph> graphs;
  decodeFile(wire, at(2, graphs));
  if (failed(checkWire(wire, folder)))
    return nullptr;
  const MetaGraph *meta = chooseGraph(graphs, folder);
  if (!meta)
    return nullptr;

  OwningOpRef<ModuleOp> module = ModuleOp::create(folder.locate());
  if (failed(ModuleImporter(*meta, wire, folder, *module).run()) ||
      failed(verify(*module)))
    return nullptr;
  return module;
}

} // namespace mlird::tf
