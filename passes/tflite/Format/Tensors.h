//===- Tensors.h - Tensors as tables and as types ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_TENSORS_H
#define MLIRD_PASSES_TFLITE_FORMAT_TENSORS_H

#include "passes/tflite/Format/Schema.h"
#include "passes/tflite/IR/Sparsity.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlird::tflite::file {

/// What a file says of a tensor and its type cannot: the sizes that stand in
/// for dynamic ones, calibration ranges, and scales that no quantized type can
/// hold. An argument has a dictionary, and an op a list with one per result.
inline constexpr llvm::StringLiteral argumentNotesName = "mlird.tensor";
inline constexpr llvm::StringLiteral resultNotesName = "mlird.tensors";
/// On an argument or result whose name does not fit in `tf.entry_function`.
inline constexpr llvm::StringLiteral tensorNameName = "mlird.tensor_name";

struct TensorInfo {
  mlir::Type type;
  llvm::StringRef name;
  /// May be null.
  mlir::DictionaryAttr notes = {};
  uint32_t buffer = 0;
  bool isVariable = false;
  std::optional<Sparsity> sparsity = {};
};

/// The format's number for the elements of a tensor, or for their storage.
std::optional<int8_t> getElementCode(mlir::Type tensor);

/// Older files do not tell a scalar from a tensor of unknown rank, so the
/// caller says whether it `hasKnownRank`.
mlir::FailureOr<TensorInfo> readTensor(const schema::Tensor &tensor,
                                       bool hasKnownRank, bool isConstant,
                                       mlir::Location location);

/// Fails with an error unless `writeTensor` can write the type.
mlir::LogicalResult checkWritable(mlir::Type type, mlir::Location location);
flatbuffers::Offset<schema::Tensor>
writeTensor(const TensorInfo &tensor, flatbuffers::FlatBufferBuilder &builder);

/// `type` has a static shape.
mlir::FailureOr<mlir::DenseElementsAttr> readElements(llvm::StringRef bytes,
                                                      mlir::ShapedType type,
                                                      mlir::Location location);
/// The size of the elements in a file. It saturates.
uint64_t countBytes(mlir::ShapedType type);
/// The bytes are those of the attribute, or else are put in `storage`.
llvm::StringRef getBytes(mlir::DenseElementsAttr elements,
                         std::string &storage);

/// What the runtime fills a variable with. Null unless the shape is static.
mlir::DenseElementsAttr getInitialState(mlir::Type type);

/// The names of an op's tensors are kept in its location.
mlir::Location locateTensors(llvm::ArrayRef<llvm::StringRef> names,
                             mlir::Location file);
llvm::StringRef getTensorName(mlir::Value value);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_TENSORS_H
