//===- Tensor.cpp - A lowered value and what is known of it ---------------===//

#include "passes/lowering/Core/Tensor.h"

#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ComplexParts.h"
#include "passes/lowering/Core/Emitter.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace mlird::lowering {

/// The most elements that are read one by one.
static constexpr int64_t maxListedElements = 4096;
/// A larger constant that changes its type keeps its bytes where they are.
static constexpr size_t maxCopiedBytes = 256 << 10;

Tensor::Tensor(Emitter &b, Value value, Type elementType, ArrayRef<Dim> shape)
    : emitter(&b), value(value), elementType(normalizeType(elementType)),
      shape(shape) {}

Tensor::Tensor(Emitter &b, Value value, Type elementType)
    : Tensor(b, value, elementType, {}) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type ||
      !b.require(type.getRank() <= maxRank, "rank {0} is past the limit of {1}",
                 type.getRank(), maxRank))
    return;
  for (auto [axis, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size)) {
      shape.push_back(size);
      continue;
    }
    Value index = b.constant(b.getIndexAttr(axis));
    shape.emplace_back(b, tensor::DimOp::create(b, value, index),
                       b.getIndexType());
  }
}

Dim Tensor::dim(int64_t axis) const {
  if (!emitter)
    return {};
  axis = normalizeAxis(*emitter, axis, getRank());
  return emitter->hasFailed() ? Dim() : shape[axis];
}

std::optional<int64_t> Tensor::getStaticCount() const {
  if (llvm::any_of(shape, [](const Dim &size) { return size.getValue(); }))
    return std::nullopt;
  return product(shape).getConstant();
}

Tensor Tensor::reinterpret(Type type) const {
  if (lowerType(type) != lowerType(elementType))
    return emitter->fail("cannot read {0} as {1}", elementType, type);
  return Tensor(*emitter, value, type, shape);
}

int64_t normalizeAxis(Emitter &b, int64_t axis, int64_t rank) {
  if (axis >= -rank && axis < rank)
    return axis < 0 ? axis + rank : axis;
  b.fail("axis {0} is out of range for rank {1}", axis, rank);
  return 0;
}

RankedTensorType tensorType(Emitter &b, ArrayRef<Dim> shape, Type elementType) {
  b.require(std::ssize(shape) <= maxRank, "rank {0} is past the limit of {1}",
            shape.size(), maxRank);
  b.require(isStorable(elementType), "tensors of {0} are not supported",
            elementType);
  SmallVector<int64_t> sizes;
  Dim count = 1;
  for (const Dim &dim : shape) {
    if (dim.getType()) {
      b.materialize(dim, b.getIndexType());
      sizes.push_back(ShapedType::kDynamic);
      continue;
    }
    count = count * max(dim, 1);
    if (!count.getConstant())
      b.fail("a size overflows or is divided by zero");
    sizes.push_back(dim.getConstant().value_or(0));
    if (sizes.back() < 0)
      b.fail("the shape {0} has a negative size", describe(shape));
  }
  if (b.hasFailed())
    return {};
  return RankedTensorType::get(sizes, lowerType(elementType));
}

Tensor uninitialized(Emitter &b, ArrayRef<Dim> shape, Type elementType) {
  RankedTensorType type = tensorType(b, shape, elementType);
  if (!type)
    return b.placeholder();
  Value empty =
      tensor::EmptyOp::create(b, b.mixed(shape), type.getElementType());
  return Tensor(b, empty, elementType, shape);
}

FailureOr<ElementsAttr> lowerElements(ElementsAttr value) {
  auto type = dyn_cast<RankedTensorType>(lowerType(value.getType()));
  if (!type || !isStorable(type.getElementType()))
    return failure();
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value)) {
    if (dense.getType() == type)
      return value;
    ArrayRef<char> bytes = dense.getRawData();
    if (bytes.size() <= maxCopiedBytes || !type.getElementType().isInteger() ||
        type.getElementTypeBitWidth() < 8)
      return ElementsAttr(DenseElementsAttr::getFromRawBuffer(type, bytes));
    // An attribute lives as long as the context.
    return ElementsAttr(DenseResourceElementsAttr::get(
        type, "weights",
        UnmanagedAsmResourceBlob::allocateWithAlign(bytes, alignof(uint64_t))));
  }
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  if (!resource || !resource.getRawHandle().getBlob())
    return failure();

  Type element = type.getElementType();
  auto complex = dyn_cast<ComplexType>(element);
  Type part = complex ? complex.getElementType() : element;
  int64_t bits = part.isIndex() ? 64 : part.getIntOrFloatBitWidth();
  Dim bytes = product(Shape(type.getShape().begin(), type.getShape().end())) *
              llvm::divideCeil(bits, 8) * (complex ? 2 : 1);
  if (!bytes.is(resource.getData().size()))
    return failure();
  if (type.getNumElements() <= maxFoldedElements && bits > 1)
    return ElementsAttr(
        DenseElementsAttr::getFromRawBuffer(type, resource.getData()));
  return ElementsAttr(
      DenseResourceElementsAttr::get(type, resource.getRawHandle()));
}

Tensor constant(Emitter &b, ElementsAttr value) {
  if (b.hasFailed())
    return b.placeholder();
  FailureOr<ElementsAttr> lowered = lowerElements(value);
  if (failed(lowered))
    return b.fail(ErrorCode::ElidedConstant,
                  "cannot read the constant of type {0}: {1}", value.getType(),
                  unreadableElementsReason);
  Tensor result(b, b.constant(*lowered), value.getElementType());
  if (lowered->empty())
    return uninitialized(b, result.getShape(), value.getElementType());
  return result;
}

Tensor fromElements(Emitter &b, ArrayRef<Dim> shape, Type elementType,
                    ArrayRef<Scalar> elements) {
  if (!product(shape).is(elements.size()))
    return b.fail("{0} elements do not fill the shape {1}", elements.size(),
                  describe(shape));
  if (elements.empty())
    return uninitialized(b, shape, elementType);
  SmallVector<Value> values;
  SmallVector<Attribute> constants;
  for (const Scalar &element : elements) {
    values.push_back(b.materialize(element, elementType));
    Attribute constant;
    if (values.back() && matchPattern(values.back(), m_Constant(&constant)) &&
        isa<IntegerAttr, FloatAttr>(constant))
      constants.push_back(constant);
  }
  RankedTensorType type = tensorType(b, shape, elementType);
  if (!type)
    return b.placeholder();
  Value result = constants.size() == values.size()
                     ? b.constant(DenseElementsAttr::get(type, constants))
                     : tensor::FromElementsOp::create(b, type, values);
  return Tensor(b, result, elementType, shape);
}

Tensor assumeShape(Emitter &b, const Tensor &x, ArrayRef<Dim> shape) {
  RankedTensorType type = tensorType(b, shape, x.getElementType());
  if (!type)
    return b.placeholder();
  Value value = x.getValue();
  if (failed(verifyCompatibleShape(value.getType(), type)))
    return b.fail("expected the shape {0}, but got {1}", describe(shape),
                  describe(x.getShape()));
  if (value.getType() != type)
    value = tensor::CastOp::create(b, type, value);
  return Tensor(b, value, x.getElementType(), shape);
}

/// The elements of `x`, if it is a dense constant of integers or floats.
static DenseElementsAttr getDense(const Tensor &x) {
  DenseElementsAttr dense;
  if (x && matchPattern(x.getValue(), m_Constant(&dense)) &&
      dense.getElementType().isIntOrIndexOrFloat())
    return dense;
  return {};
}

bool isKnown(const Tensor &x) {
  std::optional<int64_t> count = x.getStaticCount();
  if (!x || !count || *count > maxFoldedElements)
    return false;
  return count == 0 || getDense(x) ||
         x.getValue().getDefiningOp<tensor::FromElementsOp>();
}

std::optional<Scalar> getUniformValue(Emitter &b, const Tensor &x) {
  DenseElementsAttr dense = getDense(x);
  if ((dense && dense.isSplat() && !dense.empty()) ||
      (isKnown(x) && x.getStaticCount() == 1))
    return extract(b, x, Shape(x.getRank(), 0));
  return std::nullopt;
}

/// The row-major offset of `position`, if that is static and in bounds.
static std::optional<int64_t> getOffset(const Tensor &x,
                                        ArrayRef<Dim> position) {
  Dim offset = 0;
  for (auto [index, size] : llvm::zip_equal(position, x.getShape())) {
    if (index.getValue() || size.getValue() ||
        !((index >= 0) & (index < size)).is(true))
      return std::nullopt;
    offset = offset * size + index;
  }
  return offset.getConstant();
}

/// Gives an element of a complex constant by its parts. A later pass would fold
/// a tensor.extract to a complex.constant, and then apply the
/// [complex-folders].
static std::optional<Scalar> getComplexConstant(Emitter &b, const Tensor &x,
                                                std::optional<int64_t> offset) {
  DenseElementsAttr dense;
  if (kindOf(x.getElementType()) != NumberKind::Complex ||
      !matchPattern(x.getValue(), m_Constant(&dense)) || dense.empty() ||
      !(offset || dense.isSplat()))
    return std::nullopt;
  auto parts =
      cast<ArrayAttr>(dense.getValues<Attribute>()[offset.value_or(0)]);
  auto getPart = [&](unsigned index) {
    auto part = cast<FloatAttr>(parts[index]);
    return Scalar(b, b.constant(part), part.getType());
  };
  Scalar real = getPart(0), imaginary = getPart(1);
  return makeComplex(real, imaginary);
}

Scalar extract(Emitter &b, const Tensor &x, ArrayRef<Dim> position) {
  b.require(std::ssize(position) == x.getRank(),
            "expected rank {0}, but got rank {1}", position.size(),
            x.getRank());
  if (b.hasFailed())
    return {};
  std::optional<int64_t> offset = getOffset(x, position);
  if (std::optional<Scalar> element = getComplexConstant(b, x, offset))
    return *element;
  if (offset) {
    if (DenseElementsAttr dense = getDense(x))
      return Scalar(
          b, b.constant(cast<TypedAttr>(dense.getValues<Attribute>()[*offset])),
          x.getElementType());
    if (auto list = x.getValue().getDefiningOp<tensor::FromElementsOp>())
      return Scalar(b, list.getElements()[*offset], x.getElementType());
  }
  SmallVector<Value> indices;
  for (const Dim &index : position)
    indices.push_back(b.materialize(index, b.getIndexType()));
  if (b.hasFailed())
    return {};
  return Scalar(b, tensor::ExtractOp::create(b, x.getValue(), indices),
                x.getElementType());
}

Scalars toScalars(Emitter &b, const Tensor &x) {
  std::optional<int64_t> count = x.getStaticCount();
  if (!count || *count > maxListedElements)
    b.fail("expected a list of a static length up to {0}, but got the shape "
           "{1}",
           maxListedElements, describe(x.getShape()));
  Scalars elements;
  if (!b.hasFailed())
    forEachPosition(x.getShape(), [&](ArrayRef<Dim> position) {
      elements.push_back(extract(b, x, position));
    });
  return elements;
}

Scalar toScalar(Emitter &b, const Tensor &x) {
  requireShowing(b, product(x.getShape()) == 1,
                 "expected one element, but got the shape {0}", {x.getShape()});
  return extract(b, x, Shape(x.getRank(), 0));
}

Shape toDims(Emitter &b, const Tensor &x) {
  b.require(isInteger(x.getElementType()), "expected integers, but got {0}",
            x.getElementType());
  Shape dims;
  for (const Scalar &element : toScalars(b, x))
    dims.push_back(convert(b, element, b.getIndexType()));
  return dims;
}

Shape toShape(Emitter &b, const Tensor &x) {
  Shape shape = toDims(b, x);
  Scalar valid = true;
  for (const Dim &size : shape)
    valid = valid & (size >= 0);
  requireShowing(b, valid, "the shape {0} has a negative size", {shape});
  requireCountable(b, shape);
  return shape;
}

SmallVector<int64_t> toConstants(Emitter &b, const Tensor &x, StringRef name) {
  return llvm::map_to_vector(toDims(b, x), [&](const Dim &dim) {
    b.require(dim.getConstant().has_value(),
              "'{0}' must be known at compile time", name);
    return dim.getConstant().value_or(0);
  });
}

void forEachPosition(ArrayRef<Dim> shape,
                     function_ref<void(ArrayRef<Dim>)> visit) {
  int64_t count = product(shape).getConstant().value_or(0);
  Shape position(shape.size());
  for (int64_t offset = 0; offset < count; ++offset) {
    Dim rest = offset;
    for (size_t axis = shape.size(); axis-- > 0; rest = rest / shape[axis])
      position[axis] = rest % shape[axis];
    visit(position);
  }
}

} // namespace mlird::lowering
