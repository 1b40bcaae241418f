//===- Attributes.cpp - ONNX attributes to MLIR attributes ----------------===//

#include "passes/onnx/Format/Attributes.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace mlird::onnx::importer {

Attribute importAttribute(MLIRContext *context, const AttributeProto &attribute,
                          TensorImporter &tensors, ErrorEmitter emitError) {
  Builder builder(context);
  auto fromFloat = [&](uint32_t bits) -> Attribute {
    return builder.getFloatAttr(
        builder.getF32Type(), APFloat(APFloat::IEEEsingle(), APInt(32, bits)));
  };
  auto fromInt = [&](int64_t value) -> Attribute {
    return builder.getIntegerAttr(builder.getIntegerType(64, /*isSigned=*/true),
                                  value);
  };
  auto fromString = [&](StringRef text) -> Attribute {
    return builder.getStringAttr(text);
  };
  auto fromTensor = [&](const auto &tensor) -> Attribute {
    return tensors.convert(tensor, emitError);
  };
  auto fromType = [&](const TypeProto &proto) -> Attribute {
    Type type = importType(context, proto, emitError);
    return type ? TypeAttr::get(type) : nullptr;
  };

  // Writers may leave out a number that is zero, and a string that is empty.
  auto scalar = [&]<typename T>(const std::vector<T> &values, auto convert) {
    return convert(values.empty() ? T() : values.back());
  };
  auto message = [&](const auto &values, auto convert) -> Attribute {
    if (values.size() == 1)
      return convert(values.front());
    emitError() << "has no value";
    return {};
  };
  auto list = [&](const auto &values, auto convert) -> Attribute {
    SmallVector<Attribute> elements;
    for (const auto &value : values)
      if (!elements.emplace_back(convert(value)))
        return {};
    return builder.getArrayAttr(elements);
  };

  using enum AttributeProto::Kind;
  switch (attribute.kind) {
  case Float:
    return scalar(attribute.floatBits, fromFloat);
  case Floats:
    return list(attribute.floatBits, fromFloat);
  case Int:
    return scalar(attribute.ints, fromInt);
  case Ints:
    return builder.getI64ArrayAttr(attribute.ints);
  case String:
    return scalar(attribute.strings, fromString);
  case Strings:
    return list(attribute.strings, fromString);
  case Tensor:
    return message(attribute.tensors, fromTensor);
  case Tensors:
    return list(attribute.tensors, fromTensor);
  case SparseTensor:
    return message(attribute.sparseTensors, fromTensor);
  case SparseTensors:
    return list(attribute.sparseTensors, fromTensor);
  case Type:
    return message(attribute.types, fromType);
  case Types:
    return list(attribute.types, fromType);
  default:
    emitError() << "has the unknown type "
                << static_cast<int64_t>(attribute.kind);
    return {};
  }
}

ElementsAttr getConstantValue(NamedAttribute attribute,
                              ErrorEmitter emitError) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  Builder builder(value.getContext());
  if (name == "value_string" || name == "value_strings") {
    emitError() << "strings are not supported";
    return {};
  }
  if ((name == "value" || name == "sparse_value") && isa<ElementsAttr>(value))
    return cast<ElementsAttr>(value);

  auto integer = dyn_cast<IntegerAttr>(value);
  if (name == "value_int" && integer)
    return DenseElementsAttr::get(
        RankedTensorType::get({}, builder.getI64Type()), integer.getSInt());
  if (name == "value_float" && isa<FloatAttr>(value))
    return DenseElementsAttr::get(
        RankedTensorType::get({}, builder.getF32Type()), value);

  if (auto list = dyn_cast<ArrayAttr>(value)) {
    auto getVector = [&](Type element) {
      int64_t size = list.size();
      return DenseElementsAttr::get(RankedTensorType::get({size}, element),
                                    list.getValue());
    };
    if (name == "value_ints" && llvm::all_of(list, llvm::IsaPred<IntegerAttr>))
      return getVector(builder.getI64Type());
    if (name == "value_floats" && llvm::all_of(list, llvm::IsaPred<FloatAttr>))
      return getVector(builder.getF32Type());
  }
  emitError() << "attribute '" << name << "' has the wrong name or type";
  return {};
}

} // namespace mlird::onnx::importer
