//===- Import.cpp - ONNX models to the onnx dialect -----------------------===//

#include "passes/onnx/Format/Import.h"

#include "passes/onnx/Format/GraphImporter.h"
#include "passes/onnx/Format/NodeOrder.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/protobuf/Wire.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace mlird::onnx {

static constexpr int64_t oldestIrVersion = 3;
static constexpr int64_t newestIrVersion = 14;

bool looksLikeModel(StringRef bytes) {
  // A model has no magic number, but it has an IR version, and nearly every
  // writer puts that first. No MLIR starts with one of these tags.
  constexpr StringLiteral irVersionTag = "\x08";
  constexpr StringLiteral producerGraphAndOpsetTags = "\x12\x1a\x3a\x42";
  while (!bytes.empty() && producerGraphAndOpsetTags.contains(bytes.front())) {
    bytes = bytes.drop_front();
    std::optional<uint64_t> size = protobuf::consumeVarint(bytes);
    bytes = size ? bytes.substr(*size) : StringRef();
  }
  // A flatbuffer starts with an offset, whose upper bytes are zero. Neither a
  // version nor the tag after it is.
  return bytes.consume_front(irVersionTag) &&
         !bytes.take_front(2).contains('\0');
}

OwningOpRef<ModuleOp> importModel(llvm::MemoryBufferRef model,
                                  MLIRContext *context, FileReader readFile) {
  context->loadDialect<OnnxDialect, func::FuncDialect>();
  Location file = FileLineColLoc::get(context, model.getBufferIdentifier(),
                                      /*line=*/0, /*column=*/0);
  std::optional<importer::ModelProto> proto =
      importer::decodeModel(model.getBuffer(), file);
  if (!proto)
    return nullptr;
  if (!proto->graph) {
    emitError(file) << "the ONNX model has no graph; the file is truncated, or "
                       "is another kind of protobuf message";
    return nullptr;
  }
  if (proto->irVersion < oldestIrVersion ||
      proto->irVersion > newestIrVersion) {
    emitError(file) << "ONNX IR version " << proto->irVersion
                    << " is not supported, only " << oldestIrVersion << " to "
                    << newestIrVersion;
    return nullptr;
  }
  importer::dropUnused(*proto);
  std::optional<importer::ExternalFiles> files =
      importer::readExternalFiles(proto->externalUses, readFile, file);
  if (!files)
    return nullptr;

  OwningOpRef<ModuleOp> module = ModuleOp::create(file);
  importer::GraphImporter graphImporter(*proto, std::move(*files), file);
  if (failed(graphImporter.importInto(*module)) || failed(verify(*module)))
    return nullptr;
  return module;
}

} // namespace mlird::onnx
