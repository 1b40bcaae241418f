//===- Tensors.h - Constants and weights as attributes ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_TENSORS_H
#define MLIRD_PASSES_TF_FORMAT_TENSORS_H

#include "passes/tf/Format/Schema.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"

namespace mlird::tf::importer {

using ErrorEmitter = llvm::function_ref<mlir::InFlightDiagnostic()>;

/// The size of an element in a file, where a bool takes a byte.
size_t getElementBytes(mlir::Type storage);

/// A blob that uses `bytes` in place. They need not be aligned.
mlir::AsmResourceBlob borrow(llvm::StringRef bytes, mlir::Type storage);

class TensorImporter {
public:
  explicit TensorImporter(mlir::MLIRContext *context) : context(context) {}

  /// `blob` must have the size that `type` needs.
  mlir::ElementsAttr makeAttribute(mlir::RankedTensorType type,
                                   mlir::AsmResourceBlob blob);

  /// Null after an error. Signatures that share a constant share its blob.
  mlir::ElementsAttr convert(const TensorProto &tensor, ErrorEmitter emitError);

private:
  mlir::ElementsAttr convertAnew(const TensorProto &tensor,
                                 ErrorEmitter emitError);
  mlir::ElementsAttr convertStrings(const TensorProto &tensor, size_t count,
                                    ErrorEmitter emitError);
  bool mayExpand(uint64_t bytes, ErrorEmitter emitError);

  mlir::MLIRContext *context;
  llvm::DenseMap<const TensorProto *, mlir::ElementsAttr> converted;
  unsigned blobCount = 0;
  uint64_t expandedBytes = 0;
};

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_TENSORS_H
