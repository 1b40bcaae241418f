//===- ExportSubgraph.h - A function or region as a subgraph ----*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_EXPORTSUBGRAPH_H
#define MLIRD_PASSES_TFLITE_FORMAT_EXPORTSUBGRAPH_H

#include "passes/tflite/Format/Callees.h"
#include "passes/tflite/Format/Operators.h"
#include "passes/tflite/Format/Tensors.h"
#include "passes/tflite/Format/Versions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringMap.h"

namespace mlird::tflite::file {

/// What the subgraphs of a model share.
class ExportedModel {
public:
  explicit ExportedModel(mlir::ModuleOp module);

  /// Equal bytes share a buffer.
  uint32_t addBuffer(llvm::StringRef bytes);
  /// Fails with an error if the file would pass the format's limit.
  mlir::LogicalResult checkRoom(uint64_t bytes, mlir::Location location) const;
  uint32_t addOpcode(const OperatorInfo &info, mlir::Operation *op);
  std::vector<flatbuffers::Offset<schema::Opcode>> writeOpcodes();
  llvm::VersionTuple getMinRelease() const {
    return versions.getMinRelease(module);
  }

  flatbuffers::FlatBufferBuilder builder;
  mlir::SymbolTable symbols;
  std::vector<flatbuffers::Offset<schema::Buffer>> buffers;
  std::vector<flatbuffers::Offset<schema::Subgraph>> subgraphs;
  llvm::DenseMap<mlir::Operation *, int32_t> subgraphOfFunction;
  /// The functions that control flow runs, other than loop conditions.
  llvm::DenseSet<mlir::Operation *> branches, loopBodies;

private:
  mlir::ModuleOp module;
  llvm::StringMap<uint32_t> bufferIndices;
  llvm::StringMap<uint32_t> opcodeIndices;
  /// A kind is an op's name, and for a custom op also its own.
  std::vector<std::pair<std::string, int32_t>> kindsAndCodes;
  Versions versions;
};

/// The tensors of a subgraph's inputs and outputs.
struct Boundary {
  std::vector<int32_t> inputs, outputs;
};

/// An op of a subgraph, before it is written.
struct Step {
  llvm::StringRef kind;
  /// The op that it comes from, or stands next to.
  mlir::Operation *source;
  uint32_t opcode;
  std::vector<int32_t> inputs, outputs;
  uint8_t optionsKind;
  flatbuffers::Offset<schema::Opaque> options;
  std::vector<uint8_t> customOptions = {};
  std::vector<int32_t> intermediates = {};
};

/// Writes the subgraph that `model` has reserved for `function`, and appends
/// others for the regions in it.
mlir::FailureOr<Boundary> exportFunction(mlir::func::FuncOp function,
                                         ExportedModel &model);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_EXPORTSUBGRAPH_H
