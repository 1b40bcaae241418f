//===- Elements.cpp - Questions about constants ---------------------------===//

#include "passes/tflite/Analysis/Elements.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace mlird::tflite {

/// Tables of indices are short, but a splat can claim any length.
constexpr int64_t maxIntegers = 1 << 16;

std::optional<Dims> getIntegers(DenseElementsAttr elements) {
  if (!elements || elements.getType().getRank() > 1 ||
      elements.size() > maxIntegers)
    return std::nullopt;
  if (elements.getElementType().isSignlessInteger(32))
    return llvm::to_vector_of<int64_t>(elements.getValues<int32_t>());
  if (elements.getElementType().isSignlessInteger(64))
    return llvm::to_vector_of<int64_t>(elements.getValues<int64_t>());
  return std::nullopt;
}

std::optional<Dims> getPermutation(DenseElementsAttr elements, size_t rank) {
  std::optional<Dims> integers = getIntegers(elements);
  if (!integers || !isPermutation(*integers, rank))
    return std::nullopt;
  return integers;
}

static bool isUnsigned(Type type) {
  return type.isUnsignedInteger() || type.isInteger(1);
}

std::optional<double> getUniformValue(DenseElementsAttr elements) {
  // MLIR keeps equal elements as a splat.
  if (!elements || elements.empty() || !elements.isSplat())
    return std::nullopt;
  Type type = elements.getElementType();
  APFloat value(0.0);
  APFloat::opStatus status = APFloat::opInvalidOp;
  if (isa<IntegerType>(type)) {
    status = value.convertFromAPInt(elements.getSplatValue<APInt>(),
                                    !isUnsigned(type), APFloat::rmTowardZero);
  } else if (isa<FloatType>(type)) {
    bool losesInfo = false;
    value = elements.getSplatValue<APFloat>();
    status =
        value.convert(APFloat::IEEEdouble(), APFloat::rmTowardZero, &losesInfo);
  }
  if (status != APFloat::opOK)
    return std::nullopt;
  return value.convertToDouble();
}

bool isAllOnes(DenseElementsAttr elements) {
  return getUniformValue(elements) == 1.0;
}

bool isAllZeros(DenseElementsAttr elements) {
  return getUniformValue(elements) == 0.0;
}

bool isAllInfinity(DenseElementsAttr elements, bool negative) {
  double infinity = std::numeric_limits<double>::infinity();
  return getUniformValue(elements) == (negative ? -infinity : infinity);
}

bool isAllNonNegative(DenseElementsAttr elements) {
  if (!elements || !elements.getElementType().isIntOrFloat())
    return false;
  if (std::optional<double> value = getUniformValue(elements))
    return *value >= 0;
  if (isa<FloatType>(elements.getElementType()))
    return llvm::all_of(elements.getValues<APFloat>(), [](const APFloat &x) {
      return x.isZero() || !(x.isNegative() || x.isNaN());
    });
  return isUnsigned(elements.getElementType()) ||
         llvm::all_of(elements.getValues<APInt>(),
                      [](const APInt &x) { return x.isNonNegative(); });
}

DenseElementsAttr getStridedElements(DenseElementsAttr elements, DimsRef shape,
                                     int64_t offset, DimsRef strides) {
  std::optional<int64_t> count = countElements(shape);
  if (!elements || elements.empty() || !count || *count == 0 ||
      !elements.getElementType().isIntOrFloat())
    return {};
  ShapedType type = elements.getType().clone(shape);
  if (elements.isSplat())
    return elements.resizeSplat(type);
  if (type.getElementTypeBitWidth() % 8 != 0)
    return {};
  size_t width = type.getElementTypeBitWidth() / 8;
  const char *source = elements.getRawData().data();
  std::vector<char> bytes(*count * width);
  Dims index(shape.size(), 0);
  for (int64_t i = 0; i < *count; ++i) {
    std::copy_n(source + offset * width, width, &bytes[i * width]);
    for (size_t dim = shape.size(); dim-- > 0;) {
      offset += strides[dim];
      if (++index[dim] < shape[dim])
        break;
      offset -= strides[dim] * std::exchange(index[dim], 0);
    }
  }
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

DenseElementsAttr transposeElements(DenseElementsAttr elements, DimsRef shape,
                                    DimsRef permutation) {
  std::optional<Dims> result = getTransposedShape(shape, permutation);
  if (!elements || !result || countElements(shape) != elements.size())
    return {};
  return getStridedElements(
      elements, *result, 0,
      applyPermutation(computeStrides(shape), permutation));
}

DenseElementsAttr broadcastElements(DenseElementsAttr elements, DimsRef shape) {
  if (!elements || !broadcastTo({elements.getType().getShape(), shape}, shape))
    return {};
  Dims source = getExpandedShape(elements.getType().getShape(), shape.size());
  Dims strides = computeStrides(source);
  for (auto [stride, size] : llvm::zip_equal(strides, source))
    if (size == 1)
      stride = 0;
  return getStridedElements(elements, shape, 0, strides);
}

} // namespace mlird::tflite
