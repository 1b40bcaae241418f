//===- Tensors.h - ONNX tensors to MLIR attributes --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_TENSORS_H
#define MLIRD_PASSES_ONNX_FORMAT_TENSORS_H

#include "passes/onnx/Format/ExternalData.h"
#include "passes/onnx/Format/Types.h"

#include "mlir/IR/AsmState.h"

namespace mlird::onnx::importer {

/// Converts the tensors of one model, each once however often a function that
/// holds it is called. Large ones are not copied if MLIR can use their bytes.
class TensorImporter {
public:
  TensorImporter(mlir::MLIRContext *context, ExternalFiles files)
      : context(context), files(std::move(files)) {}

  /// These return null after an error.
  mlir::ElementsAttr convert(const TensorProto &tensor, ErrorEmitter emitError);
  mlir::ElementsAttr convert(const SparseTensorProto &tensor,
                             ErrorEmitter emitError);

private:
  /// Elements in row-major order, each in whole bytes of its own.
  struct Elements {
    mlir::RankedTensorType type;
    mlir::AsmResourceBlob blob;
  };

  std::optional<Elements> read(const TensorProto &tensor,
                               ErrorEmitter emitError);
  std::optional<Elements> read(const SparseTensorProto &tensor,
                               ErrorEmitter emitError);
  std::optional<llvm::StringRef> readExternal(const TensorProto &tensor,
                                              uint64_t size,
                                              ErrorEmitter emitError);
  mlir::ElementsAttr makeAttribute(Elements elements);
  template <typename Proto>
  mlir::ElementsAttr convertOnce(const Proto &tensor, ErrorEmitter emitError);

  mlir::MLIRContext *context;
  ExternalFiles files;
  llvm::DenseMap<const void *, mlir::ElementsAttr> converted;
  unsigned blobCount = 0;
  uint64_t densifiedBytes = 0;
};

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_TENSORS_H
