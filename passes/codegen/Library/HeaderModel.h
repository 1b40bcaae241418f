//===- HeaderModel.h - The description, as the header needs it --*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_HEADERMODEL_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_HEADERMODEL_H

#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen::header {

struct Quantization {
  std::vector<double> scales;
  std::vector<int64_t> zeroPoints;
  std::optional<int64_t> axis;
};

struct Tensor {
  std::string name, dtype;
  std::vector<std::optional<int64_t>> shape;
  std::vector<std::optional<std::string>> dims;
  std::optional<Quantization> quantization;
  /// Its name in its struct, and the start of the names of its macros.
  std::string field, macro;

  bool isStatic() const { return !llvm::is_contained(shape, std::nullopt); }
};

struct Entry {
  std::string name, symbol, headerSymbol;
  bool allocates = true;
  std::vector<Tensor> inputs, outputs;
  /// What follows "run_" in `symbol`.
  std::string identifier;
};

struct Skipped {
  std::string name, reason;
};

struct Model {
  std::string prefix;
  int64_t stateBytes = 0, scratchBytes = 0;
  std::vector<Entry> entries;
  std::vector<Skipped> skipped;
};

/// Reads the module's description, and chooses the names of fields and macros.
mlir::FailureOr<Model> readModel(mlir::ModuleOp module);

} // namespace mlird::codegen::header

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_HEADERMODEL_H
