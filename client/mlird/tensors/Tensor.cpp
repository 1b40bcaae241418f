//===- Tensor.cpp - An input or a result of a model -----------------------===//

#include "client/mlird/tensors/Tensor.h"

#include "support/Text.h"

#include "absl/strings/str_format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unistd.h>
#include <unordered_map>

using namespace mlird;
using namespace mlird::client;

static_assert(std::endian::native == std::endian::little);

uint64_t Tensor::getBits(size_t index) const {
  uint64_t bits = 0;
  std::memcpy(&bits, data.data() + index * type->size, type->size);
  return bits;
}

void Tensor::setBits(size_t index, uint64_t bits) {
  std::memcpy(data.data() + index * type->size, &bits, type->size);
}

Number Tensor::getNumber(size_t index) const {
  if (type->isNarrowFloat())
    return decode(*type, getBits(index));
  if (type->hasFloats())
    return type->getPartSize() == sizeof(float) ? get<float>(index)
                                                : get<double>(index);
  if (type->kind != ElementType::Signed)
    return getBits(index);
  int unused = 64 - 8 * type->size;
  return int64_t(getBits(index) << unused) >> unused;
}

void Tensor::setFloat(size_t index, double value) {
  size_t size = type->getPartSize();
  uint64_t bits = type->isNarrowFloat() ? encode(*type, value)
                  : size == sizeof(float)
                      ? std::bit_cast<uint32_t>(float(value))
                      : std::bit_cast<uint64_t>(value);
  std::memcpy(data.data() + index * size, &bits, size);
}

absl::StatusOr<size_t> client::countBytes(const ElementType &type,
                                          const Shape &shape) {
  if (std::ranges::count(shape, 0))
    return 0;
  size_t memory = sysconf(_SC_PHYS_PAGES) * getpagesize();
  size_t bytes = type.size;
  for (size_t size : shape)
    if (__builtin_mul_overflow(bytes, size, &bytes) || bytes > memory)
      return absl::ResourceExhaustedError(
          "it is larger than this machine's memory of " + formatSize(memory));
  return bytes;
}

absl::StatusOr<Tensor> client::createTensor(const ElementType &type,
                                            Shape shape) {
  MLIRD_ASSIGN_OR_RETURN(size_t bytes, countBytes(type, shape));
  return Tensor{&type, std::move(shape), std::string(bytes, '\0')};
}

Tensor client::widen(const Tensor &tensor) {
  std::vector<float> values = listValues(*tensor.type);
  size_t count = tensor.countElements();
  Tensor wide = {findElementType("float32"), tensor.shape,
                 std::string(count * sizeof(float), '\0')};
  for (size_t i = 0; i < count; ++i)
    wide.setBits(i, std::bit_cast<uint32_t>(values[tensor.getBits(i)]));
  return wide;
}

/// Tells the two zeros apart, and takes all NaNs for one.
static uint32_t toKey(float value) {
  return std::bit_cast<uint32_t>(std::isnan(value) ? NAN : value);
}

absl::StatusOr<Tensor> client::narrowExactly(const Tensor &tensor,
                                             const ElementType &type) {
  // Of the NaNs, the last stays, which is a quiet one.
  std::unordered_map<uint32_t, uint64_t> patterns;
  for (uint64_t bits = 0; float value : listValues(type))
    patterns[toKey(value)] = bits++;
  MLIRD_ASSIGN_OR_RETURN(Tensor narrow, createTensor(type, tensor.shape));
  for (size_t i = 0; i < narrow.countElements(); ++i) {
    float value = tensor.get<float>(i);
    auto pattern = patterns.find(toKey(value));
    if (pattern == patterns.end())
      return absl::InvalidArgumentError(absl::StrFormat(
          "it holds the float32 %.9g, which %s lacks", value, type.name));
    narrow.setBits(i, pattern->second);
  }
  return narrow;
}
