//===- BuiltinEntries.cpp - The builtin dialect's encoding ----------------===//

// An artifact has these in its locations, in the names of its attributes, and
// on the ops that are not VHLO's.

#include "passes/stablehlo/Format/Entries.h"

#include "mlir/IR/TypeRange.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace mlird::stablehlo::bytecode {

/// Older releases of MLIR write those from 21 on as text.
static constexpr PlainType plainTypes[] = {
    {1, "index"},
    {3, "bf16"},
    {4, "f16"},
    {5, "f32"},
    {6, "f64"},
    {12, "none"},
    {21, "tf32"},
    {22, "f8E5M2"},
    {23, "f8E4M3"},
    {24, "f8E4M3FN"},
    {25, "f8E5M2FNUZ"},
    {26, "f8E4M3FNUZ"},
    {27, "f8E4M3B11FNUZ"},
    {28, "f8E3M4"},
    {29, "f4E2M1FN"},
    {30, "f6E2M3FN"},
    {31, "f6E3M2FN"},
    {32, "f8E8M0FNU"},
};

static bool isNumber(Type type) {
  if (auto complex = dyn_cast_if_present<ComplexType>(type))
    type = complex.getElementType();
  return type && (type.isIndex() ||
                  (type.isIntOrFloat() && type.getIntOrFloatBitWidth() >= 1 &&
                   type.getIntOrFloatBitWidth() <= 64));
}

static unsigned getWidth(Type type) {
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

Attribute readArray(Fields &in) {
  return build<ArrayAttr>(in, in.context, in.attributes());
}

Attribute readDictionary(Fields &in) {
  SmallVector<NamedAttribute> items;
  for (uint64_t left = in.count(); left && in.ok(); --left) {
    auto name = in.attribute<StringAttr>();
    Attribute value = in.attribute();
    if (in.getProgress().require(name && !name.empty(), "a name is empty") &&
        in.getProgress().spend(name.size()))
      items.emplace_back(name, value);
  }
  in.getProgress().require(
      !DictionaryAttr::findDuplicate(items, /*isSorted=*/false),
      "a name repeats");
  return build<DictionaryAttr>(in, in.context, items);
}

/// They take a bit or a byte each, by the release that wrote them.
static Attribute makeBools(ShapedType type, StringRef bytes) {
  uint64_t size = type.getNumElements();
  if (size > 0 && (bytes == "\xff" || bytes == StringRef("\0", 1)))
    return DenseElementsAttr::get(type, bytes == "\xff");
  SmallVector<bool> bools;
  if (bytes.size() == size)
    for (char byte : bytes)
      bools.push_back(byte != 0);
  else if (bytes.size() == llvm::divideCeil(size, 8))
    for (uint64_t i = 0; i < size; ++i)
      bools.push_back(bytes[i / 8] >> i % 8 & 1);
  else if (bytes == "\x01" && size > 0)
    bools.push_back(true);
  else
    return {};
  return DenseElementsAttr::get(type, bools);
}

Attribute readElements(Fields &in) {
  auto type = in.type<RankedTensorType>();
  StringRef bytes = in.blob();
  if (!in.ok() || !type.hasStaticShape() || !isNumber(type.getElementType()))
    return {};
  Type element = type.getElementType();
  if (element.isInteger(1))
    return element.isSignlessInteger() ? makeBools(type, bytes) : Attribute();

  ArrayRef<char> raw(bytes.data(), bytes.size());
  bool isSplat = false;
  if (!DenseElementsAttr::isValidRawBuffer(type, raw, isSplat))
    return {};
  // Some writers extend the sign of a narrow element through its byte.
  SmallVector<char> masked;
  if (element.isIntOrFloat() && getWidth(element) < 8) {
    for (char byte : raw)
      masked.push_back(
          static_cast<char>(byte & ((1 << getWidth(element)) - 1)));
    raw = masked;
  }
  return DenseElementsAttr::getFromRawBuffer(type, raw);
}

Attribute readFloat(Fields &in) {
  auto type = in.type<FloatType>();
  if (!isNumber(type))
    return {};
  return FloatAttr::get(type, in.real(type.getFloatSemantics()));
}

Attribute readInteger(Fields &in) {
  Type type = in.type();
  if (!isNumber(type) || !type.isIntOrIndex())
    return {};
  return IntegerAttr::get(type, in.integer(getWidth(type)));
}

static Attribute readFileRange(Fields &in) {
  auto file = in.attribute<StringAttr>();
  auto at = in.list([&] { return static_cast<unsigned>(in.number()); });
  if (!in.ok() || at.size() > 4)
    return {};
  if (at.size() == 4)
    return FileLineColRange::get(file, at[0], at[1], at[2], at[3]);
  if (at.size() == 3)
    return FileLineColRange::get(file, at[0], at[1], at[2]);
  at.resize(2);
  return FileLineColRange::get(file, at[0], at[1]);
}

static Attribute readFusedLocation(Fields &in, bool hasMetadata) {
  auto parts = in.list([&] { return in.attribute<LocationAttr>(); });
  Attribute metadata = hasMetadata ? in.attribute() : Attribute();
  if (!in.ok())
    return {};
  return FusedLoc::get(in.context, llvm::to_vector_of<Location>(parts),
                       metadata);
}

static Attribute readSymbol(Fields &in) {
  auto name = in.attribute<StringAttr>();
  return in.ok() && !name.empty() ? FlatSymbolRefAttr::get(name) : Attribute();
}

static Attribute readDenseArray(Fields &in) {
  Type type = in.type();
  uint64_t size = in.count();
  StringRef bytes = in.blob();
  if (!isNumber(type) || !type.isIntOrFloat() ||
      !llvm::is_contained({8u, 16u, 32u, 64u}, getWidth(type)) ||
      bytes.size() != size * getWidth(type) / 8)
    return {};
  return DenseArrayAttr::get(in.context, type, static_cast<int64_t>(size),
                             ArrayRef(bytes.data(), bytes.size()));
}

Attribute readBuiltinAttribute(Fields &in) {
  switch (uint64_t code = in.number()) {
  case 0:
    return readArray(in);
  case 1:
    return readDictionary(in);
  case 2:
    return StringAttr::get(in.context, in.string());
  case 4:
    return readSymbol(in);
  case 6:
    return build<TypeAttr>(in, in.type());
  case 7:
    return UnitAttr::get(in.context);
  case 8:
    return readInteger(in);
  case 9:
    return readFloat(in);
  case 10: {
    auto callee = in.attribute<LocationAttr>();
    return build<CallSiteLoc>(in, callee, in.attribute<LocationAttr>());
  }
  case 11: {
    auto file = in.attribute<StringAttr>();
    auto line = static_cast<unsigned>(in.number());
    return build<FileLineColLoc>(in, file, line,
                                 static_cast<unsigned>(in.number()));
  }
  case 12:
  case 13:
    return readFusedLocation(in, /*hasMetadata=*/code == 13);
  case 14: {
    auto name = in.attribute<StringAttr>();
    return build<NameLoc>(in, name, in.attribute<LocationAttr>());
  }
  case 15:
    return UnknownLoc::get(in.context);
  case 17:
    return readDenseArray(in);
  case 18:
    return readElements(in);
  case 22:
    return readFileRange(in);
  default:
    return in.unknownCode("builtin attribute", code);
  }
}

Type readComplexType(Fields &in) {
  return build<ComplexType>(in, in.type<FloatType>());
}

Type readFunctionType(Fields &in) {
  SmallVector<Type> inputs = in.types();
  return build<FunctionType>(in, in.context, inputs, in.types());
}

RankedTensorType readTensorType(Fields &in, bool hasEncoding) {
  Attribute encoding = hasEncoding ? in.attribute() : Attribute();
  SmallVector<int64_t> shape = in.signedNumbers();
  Type element = in.type();
  // The limit leaves room to count the elements' bits.
  uint64_t size = 1;
  for (int64_t extent : shape)
    if (ShapedType::isStatic(extent) && extent != 0)
      size = llvm::SaturatingMultiply<uint64_t>(size, extent);
  if (!in.getProgress().require(size < uint64_t(1) << 56,
                                "a tensor's size is negative or too large") ||
      !TensorType::isValidElementType(element))
    return {};
  return RankedTensorType::get(shape, element, encoding);
}

Type readTupleType(Fields &in) {
  return build<TupleType>(in, in.context, in.types());
}

Type readUnrankedType(Fields &in) {
  Type element = in.type();
  if (!in.ok() || !TensorType::isValidElementType(element))
    return {};
  return UnrankedTensorType::get(element);
}

static Type readIntegerType(Fields &in) {
  uint64_t both = in.number(), width = both >> 2, signedness = both & 3;
  if (width == 0 || width > 64 || signedness > IntegerType::Unsigned)
    return {};
  return IntegerType::get(
      in.context, width,
      static_cast<IntegerType::SignednessSemantics>(signedness));
}

Type readBuiltinType(Fields &in) {
  uint64_t code = in.number();
  for (const PlainType &type : plainTypes)
    if (type.code == code)
      return in.entries.parseType(type.text);
  switch (code) {
  case 0:
    return readIntegerType(in);
  case 2:
    return readFunctionType(in);
  case 9:
    return readComplexType(in);
  case 13:
  case 14:
    return readTensorType(in, /*hasEncoding=*/code == 14);
  case 15:
    return readTupleType(in);
  case 18:
    return readUnrankedType(in);
  default:
    return in.unknownCode("builtin type", code);
  }
}

} // namespace mlird::stablehlo::bytecode
