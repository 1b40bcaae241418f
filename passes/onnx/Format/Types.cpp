//===- Types.cpp - ONNX types to MLIR types -------------------------------===//

#include "passes/onnx/Format/Types.h"

#include "passes/onnx/IR/OnnxDialect.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace mlird::onnx::importer {

/// Low enough that no size in bits overflows.
static constexpr uint64_t maxElements = uint64_t(1) << 55;

Type importElementType(MLIRContext *context, int64_t dataType,
                       ErrorEmitter emitError) {
  constexpr int64_t stringDataType = 8;
  if (Type type = getElementType(context, dataType))
    return type;
  if (dataType == stringDataType)
    emitError() << "strings are not supported; give labels and categories "
                   "as numbers, and export the model again";
  else
    emitError() << "unknown data type " << dataType;
  return {};
}

static RankedTensorType getRankedType(ArrayRef<int64_t> shape, Type element,
                                      ErrorEmitter emitError) {
  uint64_t elements = 1;
  for (int64_t size : shape)
    if (size > 0)
      elements = llvm::SaturatingMultiply<uint64_t>(elements, size);
  if (elements <= maxElements)
    return RankedTensorType::get(shape, element);
  emitError() << "the shape has too many elements";
  return {};
}

RankedTensorType importStaticType(MLIRContext *context, int64_t dataType,
                                  ArrayRef<int64_t> dims,
                                  ErrorEmitter emitError) {
  for (int64_t size : dims) {
    if (size < 0) {
      emitError() << "the shape has the negative size " << size;
      return {};
    }
  }
  Type element = importElementType(context, dataType, emitError);
  return element ? getRankedType(dims, element, emitError) : nullptr;
}

static StringRef getPluralName(TypeProto::Kind kind) {
  switch (kind) {
  case TypeProto::Kind::Map:
    return "maps";
  case TypeProto::Kind::Sparse:
    return "sparse tensor values";
  default:
    return "opaque values";
  }
}

TensorType importType(MLIRContext *context, const TypeProto &type,
                      ErrorEmitter emitError) {
  if (type.kind == TypeProto::Kind::Absent ||
      type.kind == TypeProto::Kind::Sequence ||
      type.kind == TypeProto::Kind::Optional)
    return getUnknownTensorType(context);
  if (type.kind != TypeProto::Kind::Tensor) {
    emitError() << getPluralName(type.kind) << " are not supported";
    return {};
  }
  Type element = type.dataType == 0
                     ? UnknownType::get(context)
                     : importElementType(context, type.dataType, emitError);
  if (!element)
    return {};
  if (!type.shape)
    return UnrankedTensorType::get(element);
  SmallVector<int64_t> shape;
  for (const TypeProto::Dimension &dimension : *type.shape)
    shape.push_back(dimension.size < 0 ? ShapedType::kDynamic : dimension.size);
  if (RankedTensorType ranked = getRankedType(shape, element, emitError))
    return ranked;
  return {};
}

} // namespace mlird::onnx::importer
