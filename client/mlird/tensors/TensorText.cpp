//===- TensorText.cpp - Tensors, for a person to read ---------------------===//

#include "client/mlird/tensors/TensorText.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

#include <charconv>
#include <cmath>

using namespace mlird;
using namespace mlird::client;

static constexpr size_t mostShownWhole = 16, shownOfMany = 6;

/// The magnitude, for a complex number.
static Number getElement(const Tensor &tensor, size_t index) {
  if (tensor.type->kind != ElementType::Complex)
    return tensor.getNumber(index);
  Number real = tensor.getNumber(2 * index),
         imaginary = tensor.getNumber(2 * index + 1);
  return std::sqrt(real * real + imaginary * imaginary);
}

/// A float32 or float64 gets the fewest digits that tell it from the others.
static std::string formatNumber(const ElementType &type, Number value) {
  if (type.kind == ElementType::Bool)
    return value ? "true" : "false";
  if (!type.hasFloats())
    return absl::StrFormat("%.0f", value);
  if (std::isnan(value))
    return "nan";
  if (type.isNarrowFloat())
    return absl::StrFormat("%.5g", value);
  char text[32];
  return {text, type.getPartSize() == sizeof(float)
                    ? std::to_chars(text, std::end(text), float(value)).ptr
                    : std::to_chars(text, std::end(text), double(value)).ptr};
}

std::string client::formatElement(const Tensor &tensor, size_t index) {
  const ElementType &type = *tensor.type;
  if (type.kind != ElementType::Complex)
    return formatNumber(type, tensor.getNumber(index));
  std::string imaginary = formatNumber(type, tensor.getNumber(2 * index + 1));
  return formatNumber(type, tensor.getNumber(2 * index)) +
         (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
}

std::string client::formatShape(const Shape &shape,
                                std::span<const std::string> sizeNames) {
  std::vector<std::string> sizes;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    bool isNamed = axis < sizeNames.size() && !sizeNames[axis].empty();
    sizes.push_back(shape[axis] != dynamicSize ? std::to_string(shape[axis])
                    : isNamed                  ? sizeNames[axis]
                                               : "?");
  }
  return "[" + absl::StrJoin(sizes, ", ") + "]";
}

/// Prints the elements from `next` on, with brackets for each axis.
static std::string formatNested(const Tensor &tensor,
                                std::span<const int64_t> shape, size_t &next) {
  if (shape.empty())
    return formatElement(tensor, next++);
  std::vector<std::string> items(shape.front());
  for (std::string &item : items)
    item = formatNested(tensor, shape.subspan(1), next);
  return "[" + absl::StrJoin(items, ", ") + "]";
}

static std::string formatStatistics(const Tensor &tensor) {
  size_t count = tensor.countElements(), nans = 0;
  Number least = INFINITY, greatest = -INFINITY, sum = 0;
  for (size_t i = 0; i < count; ++i) {
    Number value = getElement(tensor, i);
    if (std::isnan(value)) {
      ++nans;
      continue;
    }
    least = std::min(least, value);
    greatest = std::max(greatest, value);
    sum += value;
  }
  ElementType::Kind kind = tensor.type->kind;
  if (kind == ElementType::Bool)
    return absl::StrFormat("%.0f of %d are true", sum, count);
  if (nans == count)
    return absl::StrCat("all ", count, " are NaN");
  std::string text = absl::StrFormat(
      "%smin %s, max %s, mean %.6g",
      kind == ElementType::Complex ? "magnitudes: " : "",
      formatNumber(*tensor.type, least), formatNumber(*tensor.type, greatest),
      sum / (count - nans));
  if (tensor.type->hasFloats())
    absl::StrAppend(&text, ", ", nans, nans == 1 ? " NaN" : " NaNs");
  return text;
}

std::string client::summarizeValues(const Tensor &tensor) {
  if (tensor.data.empty())
    return "  []\n";
  size_t next = 0;
  if (tensor.countElements() <= mostShownWhole)
    return "  " + formatNested(tensor, tensor.shape, next) + "\n";
  std::string text = "  [";
  while (next < shownOfMany)
    text += formatElement(tensor, next++) + ", ";
  return text + "...]\n  " + formatStatistics(tensor) + "\n";
}
