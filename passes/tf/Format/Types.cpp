//===- Types.cpp - TensorFlow's data types --------------------------------===//

#include "passes/tf/Format/Types.h"

#include "passes/tf/IR/Types.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace mlird::tf::importer {

/// In the order of their numbers.
static constexpr StringLiteral names[] = {
    "invalid",     "float32",      "float64",   "int32",   "uint8",   "int16",
    "int8",        "string",       "complex64", "int64",   "bool",    "qint8",
    "quint8",      "qint32",       "bfloat16",  "qint16",  "quint16", "uint16",
    "complex128",  "float16",      "resource",  "variant", "uint32",  "uint64",
    "float8_e5m2", "float8_e4m3fn"};

static StringRef getName(int64_t type) {
  constexpr int64_t referenceOffset = 100;
  uint64_t number = type > referenceOffset ? type - referenceOffset : type;
  return number < std::size(names) ? names[number] : names[Unknown];
}

std::optional<int64_t> findDataType(StringRef name) {
  const StringLiteral *found = llvm::find(names, name);
  if (found == std::end(names))
    return std::nullopt;
  return found - names;
}

Type getStorageType(MLIRContext *context, int64_t type) {
  Builder b(context);
  StringRef name = getName(type);
  name.consume_front("q");
  bool isUnsigned = name.consume_front("u");
  if (unsigned bits = 0;
      name.consume_front("int") && !name.getAsInteger(10, bits))
    return isUnsigned ? b.getIntegerType(bits, /*isSigned=*/false)
                      : b.getIntegerType(bits);
  return llvm::StringSwitch<Type>(name)
      .Case("bool", b.getI1Type())
      .Case("bfloat16", b.getBF16Type())
      .Case("float16", b.getF16Type())
      .Case("float32", b.getF32Type())
      .Case("float64", b.getF64Type())
      .Case("float8_e5m2", b.getType<Float8E5M2Type>())
      .Case("float8_e4m3fn", b.getType<Float8E4M3FNType>())
      .Case("complex64", ComplexType::get(b.getF32Type()))
      .Case("complex128", ComplexType::get(b.getF64Type()))
      .Default({});
}

Type getElementType(MLIRContext *context, int64_t type) {
  StringRef name = getName(type);
  if (name == names[Resource])
    return ResourceType::get(context, {});
  if (name == names[Variant])
    return VariantType::get(context, {});
  if (Type storage = getStorageType(context, type);
      storage && !name.starts_with("q"))
    return storage;
  return OpaqueType::get(
      StringAttr::get(context, TypeDialect::getDialectNamespace()), name);
}

TensorType getTensorType(const Shape &shape, Type element) {
  if (!shape.isRanked)
    return UnrankedTensorType::get(element);
  return RankedTensorType::get(shape.sizes, element);
}

std::optional<int64_t> countElements(const Shape &shape) {
  // Sizes of zero are left out, so that no part of the product overflows.
  uint64_t count = 1;
  for (int64_t size : shape.sizes)
    count = llvm::SaturatingMultiply<uint64_t>(count, size ? size : 1);
  if (!shape.isRanked || count > 1ull << 56)
    return std::nullopt;
  return llvm::is_contained(shape.sizes, 0) ? 0 : count;
}

} // namespace mlird::tf::importer
