//===- ElementType.cpp - The types of a tensor's elements -----------------===//

#include "client/mlird/tensors/ElementType.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace mlird;
using client::ElementType;
using llvm::APFloat;

namespace {
struct Row {
  ElementType type;
  /// Only for a narrow float.
  APFloat::Semantics semantics;
};
} // namespace

static constexpr Row extension(const char *name, const char *extensionName,
                               APFloat::Semantics semantics, size_t size = 1) {
  return {{name, ElementType::Float, size, extensionName}, semantics};
}

static constexpr Row rows[] = {
    {{"bool", ElementType::Bool, 1}},
    {{"int8", ElementType::Signed, 1}},
    {{"int16", ElementType::Signed, 2}},
    {{"int32", ElementType::Signed, 4}},
    {{"int64", ElementType::Signed, 8}},
    {{"uint8", ElementType::Unsigned, 1}},
    {{"uint16", ElementType::Unsigned, 2}},
    {{"uint32", ElementType::Unsigned, 4}},
    {{"uint64", ElementType::Unsigned, 8}},
    {{"float16", ElementType::Float, 2}, APFloat::S_IEEEhalf},
    {{"float32", ElementType::Float, 4}},
    {{"float64", ElementType::Float, 8}},
    {{"complex64", ElementType::Complex, 8}},
    {{"complex128", ElementType::Complex, 16}},
    extension("bfloat16", "bfloat16", APFloat::S_BFloat, /*size=*/2),
    extension("f8E3M4", "float8_e3m4", APFloat::S_Float8E3M4),
    extension("f8E4M3", "float8_e4m3", APFloat::S_Float8E4M3),
    extension("f8E4M3B11FNUZ", "float8_e4m3b11fnuz",
              APFloat::S_Float8E4M3B11FNUZ),
    extension("f8E4M3FN", "float8_e4m3fn", APFloat::S_Float8E4M3FN),
    extension("f8E4M3FNUZ", "float8_e4m3fnuz", APFloat::S_Float8E4M3FNUZ),
    extension("f8E5M2", "float8_e5m2", APFloat::S_Float8E5M2),
    extension("f8E5M2FNUZ", "float8_e5m2fnuz", APFloat::S_Float8E5M2FNUZ),
    extension("f8E8M0FNU", "float8_e8m0fnu", APFloat::S_Float8E8M0FNU),
};

const ElementType *client::findElementType(std::string_view name) {
  for (const Row &row : rows)
    if (row.type.name == name)
      return &row.type;
  return nullptr;
}

const ElementType *client::findNumpyType(char kind, size_t size) {
  for (const Row &row : rows)
    if (row.type.kind == kind && row.type.size == size &&
        !row.type.extensionName)
      return &row.type;
  return nullptr;
}

static const llvm::fltSemantics &getSemantics(const ElementType &type) {
  if (!type.isNarrowFloat())
    return type.getPartSize() == sizeof(float) ? APFloat::IEEEsingle()
                                               : APFloat::IEEEdouble();
  const Row *row = std::ranges::find_if(
      rows, [&](const Row &row) { return &row.type == &type; });
  return APFloat::EnumToSemantics(row->semantics);
}

double client::decode(const ElementType &type, uint64_t bits) {
  return APFloat(getSemantics(type), llvm::APInt(8 * type.size, bits))
      .convertToDouble();
}

uint64_t client::encode(const ElementType &type, double value) {
  const llvm::fltSemantics &semantics = getSemantics(type);
  APFloat number(APFloat::semanticsHasSignedRepr(semantics) ? value
                                                            : std::abs(value));
  bool losesDigits;
  number.convert(semantics, APFloat::rmNearestTiesToEven, &losesDigits);
  return number.bitcastToAPInt().getZExtValue();
}

double client::getEpsilon(const ElementType &type) {
  return std::ldexp(1,
                    1 - int(APFloat::semanticsPrecision(getSemantics(type))));
}

double client::getLeastNormal(const ElementType &type) {
  return std::ldexp(1, APFloat::semanticsMinExponent(getSemantics(type)));
}

std::vector<float> client::listValues(const ElementType &type) {
  std::vector<float> values;
  for (uint64_t bits = 0; bits < 1u << 8 * type.size; ++bits)
    values.push_back(decode(type, bits));
  return values;
}
