//===- VhloEntries.cpp - VHLO's attributes and types ----------------------===//

#include "passes/stablehlo/Format/Entries.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace mlird::stablehlo::bytecode {

namespace {
struct Enumeration {
  uint64_t code;
  /// The attribute's text, around the name of a case.
  const char *format;
  StringLiteral cases;
  uint64_t firstValue = 0;
};
} // namespace

static constexpr Enumeration enumerations[] = {
    {2, "{0}", "false true"},
    {3, "#stablehlo<comparison_direction {0}>", "EQ NE GE GT LE LT"},
    {4, "#stablehlo<comparison_type {0}>",
     "NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED"},
    {5, "{0} : i32", "0 1 2 3 4"}, // A custom call's api_version.
    {7, "#stablehlo<fft_type {0}>", "FFT IFFT RFFT IRFFT"},
    {11, "#stablehlo<precision {0}>", "DEFAULT HIGH HIGHEST"},
    {12, "#stablehlo<rng_algorithm {0}>", "DEFAULT THREE_FRY PHILOX"},
    {13, "#stablehlo<rng_distribution {0}>", "UNIFORM NORMAL", 1},
    {16, "#stablehlo<transpose {0}>",
     "TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT"},
    {19, "#stablehlo.result_accuracy_mode<{0}>", "DEFAULT HIGHEST TOLERANCE"},
};

static constexpr PlainType plainTypes[] = {
    {0, "i1"},
    {2, "bf16"},
    {3, "f16"},
    {4, "f32"},
    {5, "f64"},
    {6, "f8E4M3FN"},
    {7, "f8E5M2"},
    {9, "index"},
    {10, "i4"},
    {11, "i8"},
    {12, "i16"},
    {13, "i32"},
    {14, "i64"},
    {15, "ui4"},
    {16, "ui8"},
    {17, "ui16"},
    {18, "ui32"},
    {19, "ui64"},
    {22, "!stablehlo.token"},
    {26, "!shape.witness"},
    {27, "f8E4M3FNUZ"},
    {28, "f8E5M2FNUZ"},
    {29, "f8E4M3B11FNUZ"},
    {31, "i2"},
    {32, "ui2"},
    {33, "none"},
    {34, "tf32"},
    {35, "f8E4M3"},
    {36, "f8E3M4"},
    {37, "f4E2M1FN"},
    {38, "f6E2M3FN"},
    {39, "f6E3M2FN"},
    {40, "f8E8M0FNU"},
};

static Attribute readCase(Fields &in, const Enumeration &enumeration) {
  SmallVector<StringRef> cases;
  enumeration.cases.split(cases, ' ');
  uint64_t value = in.number();
  if (value - enumeration.firstValue >= cases.size())
    return in.unknownCode("case of a vhlo enumeration", value);
  return in.entries.parseAttribute(
      formatv(enumeration.format, cases[value - enumeration.firstValue]));
}

/// The text of an attribute or a type that is part of another.
template <typename T>
static std::string getText(Fields &in, T part) {
  std::string text;
  if (in.ok() && part)
    llvm::raw_string_ostream(text) << part;
  in.getProgress().spend(text.size());
  return text;
}

static std::string readSizes(Fields &in) {
  SmallVector<std::string> sizes;
  for (int64_t size : in.signedNumbers())
    sizes.push_back(ShapedType::isDynamic(size) ? "?" : llvm::itostr(size));
  return llvm::join(sizes, ", ");
}

static std::string readAlias(Fields &in) {
  std::string output = readSizes(in);
  int64_t operand = in.signedNumber();
  return formatv("output_operand_alias<output_tuple_indices = [{0}], "
                 "operand_index = {1}, operand_tuple_indices = [{2}]>",
                 output, operand, readSizes(in));
}

static std::string readAccuracy(Fields &in) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "result_accuracy<";
  for (StringRef name : {"atol", "rtol"}) {
    APFloat tolerance = in.real(APFloat::IEEEdouble());
    if (tolerance.isZero())
      continue;
    out << name << " = ";
    FloatAttr::get(Float64Type::get(in.context), tolerance)
        .print(out, /*elideType=*/true);
    out << ", ";
  }
  if (int64_t ulps = in.signedNumber())
    out << "ulps = " << ulps << ", ";
  out << "mode = " << getText(in, in.attribute()) << '>';
  return text;
}

static std::string readAxis(Fields &in) {
  std::string text = "axis_ref<name = " + getText(in, in.attribute());
  if (in.number())
    text += ", sub_axis_info = " + in.strip(in.attribute(), "sub_axis_info");
  return text + '>';
}

static std::string readReplicaGroups(Fields &in) {
  Attribute mesh = in.attribute();
  if (auto name = dyn_cast_if_present<StringAttr>(mesh); name && !name.empty())
    mesh = FlatSymbolRefAttr::get(name);
  return formatv("replica_group_mesh_axes<mesh = {0}, axes = {1}>",
                 getText(in, mesh), getText(in, in.attribute()));
}

static std::string readMesh(Fields &in) {
  SmallVector<std::string> axes;
  if (auto list = in.attribute<ArrayAttr>())
    for (Attribute axis : list)
      axes.push_back(in.strip(axis, "mesh_axis"));
  std::string text = "mesh<axes=[" + llvm::join(axes, ", ") + "]";
  if (Attribute devices = in.optionalAttribute())
    text += ", device_ids=" + getText(in, devices);
  return text + '>';
}

Attribute readVhloAttribute(Fields &in) {
  uint64_t code = in.number();
  for (const Enumeration &enumeration : enumerations)
    if (enumeration.code == code)
      return readCase(in, enumeration);
  auto parse = [&](const std::string &text) {
    return in.entries.parseAttribute("#stablehlo<" + text + ">");
  };
  switch (code) {
  case 1:
    return readArray(in);
  case 6:
    return readDictionary(in);
  case 8:
    return readFloat(in);
  case 9:
    return readInteger(in);
  case 10:
    return parse(readAlias(in));
  case 14:
    return StringAttr::get(in.context, in.string());
  case 15:
    return readElements(in);
  case 17:
    return build<TypeAttr>(in, in.type());
  case 18:
    return parse("bounds<" + readSizes(in) + ">");
  case 20:
    return parse(readAccuracy(in));
  case 21: {
    int64_t before = in.signedNumber();
    return parse(formatv("sub_axis_info({0}){1}", before, in.signedNumber()));
  }
  case 22:
    return parse(readAxis(in));
  case 23:
    return parse(readReplicaGroups(in));
  case 24: {
    std::string name = getText(in, in.attribute());
    return parse(
        formatv("mesh_axis<name = {0}, size = {1}>", name, in.signedNumber()));
  }
  case 25:
    return parse(readMesh(in));
  default:
    return in.unknownCode("vhlo attribute", code);
  }
}

static Type readQuantizedType(Fields &in, bool isPerAxis) {
  in.context->getOrLoadDialect<quant::QuantDialect>();
  auto flags = static_cast<unsigned>(in.number());
  Type storage = in.type<IntegerType>();
  Type expressed = in.type<FloatType>();
  auto readScale = [&] {
    return in.real(APFloat::IEEEdouble()).convertToDouble();
  };
  auto report = [&] { return emitError(UnknownLoc::get(in.context)); };
  if (!isPerAxis) {
    double scale = readScale();
    int64_t zero = in.signedNumber();
    int64_t least = in.signedNumber();
    int64_t most = in.signedNumber();
    if (!in.ok())
      return {};
    return quant::UniformQuantizedType::getChecked(
        report, flags, storage, expressed, scale, zero, least, most);
  }
  auto axis = static_cast<int32_t>(in.number());
  int64_t least = in.signedNumber();
  int64_t most = in.signedNumber();
  SmallVector<double> scales = in.list(readScale);
  SmallVector<int64_t> zeros = in.signedNumbers();
  if (!in.ok() || scales.empty())
    return {};
  return quant::UniformQuantizedPerAxisType::getChecked(
      report, flags, storage, expressed, scales, zeros, axis, least, most);
}

static Type readBufferType(Fields &in) {
  RankedTensorType like = readTensorType(in, /*hasEncoding=*/false);
  if (!like || !MemRefType::isValidElementType(like.getElementType()))
    return {};
  return MemRefType::get(like.getShape(), like.getElementType());
}

static Type readFutureType(Fields &in) {
  auto parts = in.list([&] { return getText(in, in.type()); });
  return in.entries.parseType("!stablehlo.future<" + llvm::join(parts, ", ") +
                              ">");
}

Type readVhloType(Fields &in) {
  uint64_t code = in.number();
  for (const PlainType &type : plainTypes)
    if (type.code == code)
      return in.entries.parseType(type.text);
  switch (code) {
  case 1:
    return readComplexType(in);
  case 8:
    return readFunctionType(in);
  case 20:
  case 21:
    return readTensorType(in, /*hasEncoding=*/code == 21);
  case 23:
    return readTupleType(in);
  case 24:
  case 30:
    return readQuantizedType(in, /*isPerAxis=*/code == 30);
  case 25:
    return readUnrankedType(in);
  case 41:
    return readBufferType(in);
  case 42:
    return readFutureType(in);
  default:
    return in.unknownCode("vhlo type", code);
  }
}

} // namespace mlird::stablehlo::bytecode
