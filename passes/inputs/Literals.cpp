//===- Literals.cpp - Shapes and values as users write them ---------------===//

#include "passes/inputs/Literals.h"

#include "passes/lowering/Core/ElementType.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::createStringError;
using llvm::Expected;
using mlird::lowering::Port;

namespace mlird::inputs {

/// Low enough that no size in bits overflows.
static constexpr uint64_t maxElements = uint64_t(1) << 55;

Expected<SmallVector<int64_t>> parseShape(StringRef text) {
  SmallVector<int64_t> shape;
  if (text.trim().empty())
    return shape;
  uint64_t count = 1;
  for (StringRef word : llvm::split(text, 'x')) {
    uint64_t size = 0;
    bool isDynamic = word.trim() == "?";
    if (!isDynamic && word.trim().getAsInteger(10, size))
      return createStringError(
          "'" + text +
          "' is no shape; write sizes with an x between them, as in "
          "1x3x224x224, and ? for one that is not fixed");
    count = llvm::SaturatingMultiply(count, std::max<uint64_t>(size, 1));
    shape.push_back(isDynamic ? ShapedType::kDynamic : int64_t(size));
  }
  if (count > maxElements)
    return createStringError("the shape " + text + " has too many elements");
  return shape;
}

std::string formatShape(ArrayRef<int64_t> shape) {
  auto format = [](int64_t size) {
    return ShapedType::isDynamic(size) ? "?" : std::to_string(size);
  };
  return shape.empty() ? "a scalar"
                       : llvm::join(llvm::map_range(shape, format), "x");
}

static Expected<Attribute> parseBool(StringRef word, Type type) {
  bool isTrue = word == "1" || word.equals_insensitive("true");
  if (!isTrue && word != "0" && !word.equals_insensitive("false"))
    return createStringError("it takes true or false, and not '" + word + "'");
  return IntegerAttr::get(type, APInt(1, isTrue));
}

static Expected<Attribute> parseInteger(StringRef word, Type type,
                                        const Port &port) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  APSInt least = APSInt::getMinValue(width, port.isUnsigned);
  APSInt most = APSInt::getMaxValue(width, port.isUnsigned);
  if (auto quantized =
          dyn_cast<quant::QuantizedType>(getElementTypeOrSelf(port.type))) {
    least = APSInt::get(quantized.getStorageTypeMin());
    most = APSInt::get(quantized.getStorageTypeMax());
  }
  StringRef digits = word;
  bool isNegative = digits.consume_front("-");
  if (!isNegative)
    digits.consume_front("+");
  APInt size;
  if (!digits.getAsInteger(10, size)) {
    APSInt number(size.zext(size.getBitWidth() + 1), /*isUnsigned=*/false);
    if (isNegative)
      number.negate();
    if (APSInt::compareValues(least, number) <= 0 &&
        APSInt::compareValues(number, most) <= 0)
      return IntegerAttr::get(type, number.sextOrTrunc(width));
  }
  return createStringError(
      Twine(port.quantization
                ? "it is quantized, and takes its stored integers, from "
                : "it takes integers from ") +
      llvm::toString(least, 10) + " to " + llvm::toString(most, 10) +
      ", and not '" + word + "'");
}

/// The smallest floats lack some of infinity, NaN, zero and a sign.
static bool holds(const llvm::fltSemantics &format, const APFloat &number) {
  if (number.isNaN())
    return APFloat::semanticsHasNaN(format);
  if ((number.isNegative() && !APFloat::semanticsHasSignedRepr(format)) ||
      (number.isZero() && !APFloat::semanticsHasZero(format)))
    return false;
  if (APFloat::semanticsHasInf(format))
    return true;
  APFloat largest = APFloat::getLargest(format);
  bool isInexact = false;
  largest.convert(number.getSemantics(), APFloat::rmNearestTiesToEven,
                  &isInexact);
  return abs(number) <= largest;
}

static Expected<Attribute> parseFloat(StringRef word, FloatType type,
                                      const Port &port) {
  APFloat number(APFloat::IEEEquad());
  std::optional<APFloat::opStatus> status = llvm::expectedToOptional(
      number.convertFromString(word, APFloat::rmNearestTiesToEven));
  if (!status)
    return createStringError("it takes numbers, and not '" + word + "'");
  const llvm::fltSemantics &format = type.getFloatSemantics();
  bool isInexact = false;
  if ((*status & APFloat::opOverflow) || !holds(format, number) ||
      (number.convert(format, APFloat::rmNearestTiesToEven, &isInexact) &
       APFloat::opOverflow))
    return createStringError(word + " is out of the range of " +
                             port.getElementName());
  return FloatAttr::get(type, number);
}

static Expected<Attribute> parseNumber(StringRef word, Type type,
                                       const Port &port) {
  if (type.isInteger(1))
    return parseBool(word, type);
  if (lowering::isInteger(type))
    return parseInteger(word, type, port);
  if (auto real = dyn_cast<FloatType>(type))
    return parseFloat(word, real, port);
  return createStringError(
      "its elements are " + port.getElementName() +
      ", and only bools, integers and floats can be given");
}

Expected<TypedAttr> parseValue(StringRef text, const Port &port) {
  auto tensor = dyn_cast<RankedTensorType>(port.type);
  Type element = getElementTypeOrSelf(port.type);
  if (isa<quant::QuantizedType>(element))
    element = lowering::lowerType(element);
  SmallVector<Attribute> numbers;
  for (StringRef word : llvm::split(text, ','))
    if (llvm::Error error = parseNumber(word.trim(), element, port)
                                .moveInto(numbers.emplace_back()))
      return error;
  int64_t count = tensor ? tensor.getNumElements() : 1;
  if (numbers.size() != 1 && std::ssize(numbers) != count)
    return createStringError(
        "it has " + Twine(count) + (count == 1 ? " element" : " elements") +
        ", but " + Twine(numbers.size()) +
        " values are given; give all of them, or one to fill it with");
  if (!tensor)
    return cast<TypedAttr>(numbers.front());
  numbers.truncate(std::min<size_t>(numbers.size(), count));
  return TypedAttr(DenseElementsAttr::get(tensor.clone(element), numbers));
}

} // namespace mlird::inputs
