//===- TensorText.cpp - Tensors, for a person to read ---------------------===//

#include "client/mlird/tensors/TensorText.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

#include <charconv>
#include <cmath>

using namespace mlird;
using namespace mlird::client;

static constexpr size_t mostShownWhole = 16, shownOfMany = 6;

/// A long double holds every float64 and every 64-bit integer.
using Number = long double;

namespace {
/// Reads and prints the elements of a tensor.
class Elements {
public:
  explicit Elements(const Tensor &tensor) : tensor(tensor), type(*tensor.type) {
    if (type.isNarrowFloat())
      narrowValues = listValues(type);
  }

  /// The magnitude, for a complex number.
  Number get(size_t index) const {
    if (type.kind != ElementType::Complex)
      return getPart(index);
    Number real = getPart(2 * index), imaginary = getPart(2 * index + 1);
    return std::sqrt(real * real + imaginary * imaginary);
  }

  std::string format(size_t index) const {
    if (type.kind != ElementType::Complex)
      return formatNumber(getPart(index));
    std::string imaginary = formatNumber(getPart(2 * index + 1));
    return formatNumber(getPart(2 * index)) +
           (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
  }

  /// A float32 or float64 gets the fewest digits that tell it from the others.
  std::string formatNumber(Number value) const {
    if (type.kind == ElementType::Bool)
      return value ? "true" : "false";
    if (type.kind == ElementType::Signed || type.kind == ElementType::Unsigned)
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

private:
  Number getPart(size_t index) const {
    if (type.isNarrowFloat())
      return narrowValues[tensor.getBits(index)];
    if (type.kind == ElementType::Float || type.kind == ElementType::Complex)
      return type.getPartSize() == sizeof(float) ? tensor.get<float>(index)
                                                 : tensor.get<double>(index);
    if (type.kind != ElementType::Signed)
      return tensor.getBits(index);
    int unused = 64 - 8 * type.size;
    return int64_t(tensor.getBits(index) << unused) >> unused;
  }

  const Tensor &tensor;
  const ElementType &type;
  std::vector<float> narrowValues;
};
} // namespace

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
static std::string formatNested(const Elements &elements,
                                std::span<const int64_t> shape, size_t &next) {
  if (shape.empty())
    return elements.format(next++);
  std::vector<std::string> items(shape.front());
  for (std::string &item : items)
    item = formatNested(elements, shape.subspan(1), next);
  return "[" + absl::StrJoin(items, ", ") + "]";
}

static std::string formatStatistics(const Tensor &tensor,
                                    const Elements &elements) {
  size_t count = tensor.countElements(), nans = 0;
  Number least = INFINITY, greatest = -INFINITY, sum = 0;
  for (size_t i = 0; i < count; ++i) {
    Number value = elements.get(i);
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
  std::string text =
      absl::StrFormat("%smin %s, max %s, mean %.6g",
                      kind == ElementType::Complex ? "magnitudes: " : "",
                      elements.formatNumber(least),
                      elements.formatNumber(greatest), sum / (count - nans));
  if (kind == ElementType::Float || kind == ElementType::Complex)
    absl::StrAppend(&text, ", ", nans, nans == 1 ? " NaN" : " NaNs");
  return text;
}

std::string client::summarizeValues(const Tensor &tensor) {
  if (tensor.data.empty())
    return "  []\n";
  Elements elements(tensor);
  size_t next = 0;
  if (tensor.countElements() <= mostShownWhole)
    return "  " + formatNested(elements, tensor.shape, next) + "\n";
  std::string text = "  [";
  while (next < shownOfMany)
    text += elements.format(next++) + ", ";
  return text + "...]\n  " + formatStatistics(tensor, elements) + "\n";
}
