//===- Tensors.cpp - Tensors as tables and as types -----------------------===//

#include "passes/tflite/Format/Tensors.h"

#include "passes/tflite/Format/SparseLayouts.h"
#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/Resources.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/Endian.h"

using namespace mlir;

namespace mlird::tflite::file {

/// By number.
static constexpr StringLiteral elementNames[] = {
    "FLOAT32", "FLOAT16",       "INT32",      "UINT8",     "INT64",
    "STRING",  "BOOL",          "INT16",      "COMPLEX64", "INT8",
    "FLOAT64", "COMPLEX128",    "UINT64",     "RESOURCE",  "VARIANT",
    "UINT32",  "UINT16",        "INT4",       "BFLOAT16",  "INT2",
    "UINT4",   "FLOAT8_E4M3FN", "FLOAT8_E5M2"};

static constexpr int8_t resourceCode = 13;

/// Null for a resource, and for one that is not supported.
static Type getElement(size_t code, Builder builder) {
  switch (code) {
  case 0:
    return builder.getF32Type();
  case 1:
    return builder.getF16Type();
  case 2:
    return builder.getI32Type();
  case 3:
    return builder.getIntegerType(8, /*isSigned=*/false);
  case 4:
    return builder.getI64Type();
  case 6:
    return builder.getI1Type();
  case 7:
    return builder.getI16Type();
  case 8:
    return ComplexType::get(builder.getF32Type());
  case 9:
    return builder.getI8Type();
  case 10:
    return builder.getF64Type();
  case 11:
    return ComplexType::get(builder.getF64Type());
  case 12:
    return builder.getIntegerType(64, /*isSigned=*/false);
  case 15:
    return builder.getIntegerType(32, /*isSigned=*/false);
  case 16:
    return builder.getIntegerType(16, /*isSigned=*/false);
  case 18:
    return builder.getBF16Type();
  default:
    return {};
  }
}

std::optional<int8_t> getElementCode(Type tensor) {
  if (isResource(tensor))
    return resourceCode;
  Builder builder(tensor.getContext());
  Type element = getElementTypeOrSelf(tensor);
  if (isa<quant::UniformQuantizedType, quant::UniformQuantizedPerAxisType>(
          element)) {
    auto quantized = cast<quant::QuantizedType>(element);
    element = IntegerType::get(
        tensor.getContext(), quantized.getStorageTypeIntegralWidth(),
        quantized.isSigned() ? IntegerType::Signless : IntegerType::Unsigned);
  }
  for (size_t code = 0; code < std::size(elementNames); ++code)
    if (getElement(code, builder) == element)
      return int8_t(code);
  return std::nullopt;
}

static bool hasOneScalePerSlice(ArrayRef<int64_t> shape, int64_t axis,
                                size_t scales) {
  return axis >= 0 && size_t(axis) < shape.size() &&
         (ShapedType::isDynamic(shape[axis]) || size_t(shape[axis]) == scales);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

static FailureOr<Type> readQuantization(const schema::Quantization &source,
                                        Type element, ArrayRef<int64_t> shape,
                                        Location location,
                                        NamedAttrList &notes) {
  if (source.details_kind())
    return refuse(location, "custom, blockwise or multi-axis quantization");
  if (failed(checkKnownFields(&source, schema::Quantization::VT_AXIS,
                              "a quantization", location)))
    return failure();
  Builder builder(location.getContext());
  for (auto [name, bounds] :
       {std::pair("min", source.min()), {"max", source.max()}})
    if (bounds && bounds->size())
      notes.set(name, builder.getDenseF32ArrayAttr(items(bounds)));

  SmallVector<float> scales = items(source.scales());
  // The verifier checks only that a vector is aligned to 4 bytes.
  SmallVector<int64_t> zeroPoints;
  if (const auto *stored = source.zero_points())
    llvm::append_range(
        zeroPoints,
        ArrayRef(
            reinterpret_cast<const llvm::support::little64_t *>(stored->Data()),
            stored->size()));
  if (scales.empty())
    return element;
  // Old converters give a depthwise bias the axis of its filter.
  int32_t axis = shape.size() == 1 ? 0 : source.axis();
  if (zeroPoints.size() == 1)
    zeroPoints.resize(scales.size(), zeroPoints.front());
  if (zeroPoints.size() != scales.size() ||
      (scales.size() > 1 && !hasOneScalePerSlice(shape, axis, scales.size())))
    return emitError(location)
           << "the numbers of scales, zero points and channels differ";

  // The scale of a bias follows from those of the other operands.
  unsigned width = element.isInteger() ? element.getIntOrFloatBitWidth() : 0;
  if (width == 8 || width == 16)
    llvm::replace(scales, 0.0F, zeroScale);
  bool hasValidScales = llvm::all_of(
      scales, [](float scale) { return scale > 0 && std::isfinite(scale); });
  if (width != 8 && width != 16 && (width != 32 || !hasValidScales)) {
    notes.set("scales", builder.getDenseF32ArrayAttr(scales));
    notes.set("zero_points", builder.getDenseI64ArrayAttr(zeroPoints));
    notes.set("axis", builder.getI32IntegerAttr(axis));
    return element;
  }
  if (!hasValidScales)
    return emitError(location)
           << "a scale is negative or not finite; quantize the model again";

  bool isSigned = !element.isUnsignedInteger();
  unsigned flags = isSigned ? quant::QuantizationFlags::Signed : 0;
  int64_t min =
      quant::QuantizedType::getDefaultMinimumForInteger(isSigned, width);
  int64_t max =
      quant::QuantizedType::getDefaultMaximumForInteger(isSigned, width);
  if (llvm::any_of(zeroPoints,
                   [](int64_t point) { return !llvm::isInt<32>(point); }))
    return emitError(location) << "a zero point does not fit in 32 bits";
  Type storage = builder.getIntegerType(width);
  if (scales.size() == 1)
    return Type(
        quant::UniformQuantizedType::get(flags, storage, builder.getF32Type(),
                                         scales[0], zeroPoints[0], min, max));
  return Type(quant::UniformQuantizedPerAxisType::get(
      flags, storage, builder.getF32Type(), llvm::to_vector_of<double>(scales),
      zeroPoints, axis, min, max));
}

FailureOr<TensorInfo> readTensor(const schema::Tensor &tensor,
                                 bool hasKnownRank, bool isConstant,
                                 Location location) {
  Builder builder(location.getContext());
  uint8_t code = tensor.element();
  Type element = code == resourceCode ? getResourceType(builder.getContext())
                                      : getElement(code, builder);
  if (!element)
    return refuse(location, "tensors of type " + (code < std::size(elementNames)
                                                      ? elementNames[code].str()
                                                      : std::to_string(code)));
  std::optional<Sparsity> sparsity;
  if (tensor.sparsity()) {
    if (!element.isIntOrFloat() || element.isInteger(1))
      return refuse(location, "sparse tensors of type " + elementNames[code]);
    sparsity = readSparsity(*tensor.sparsity(), location);
    if (!sparsity)
      return failure();
  }
  if (tensor.external_buffer())
    return refuse(location, "external buffers");
  if (!items(tensor.variants()).empty())
    return refuse(location, "variant tensors");
  if (failed(checkKnownFields(&tensor, schema::Tensor::VT_EXTERNAL_BUFFER,
                              "a tensor", location)))
    return failure();

  SmallVector<int32_t> sizes = items(tensor.shape());
  SmallVector<int32_t> declared = items(tensor.dynamic_shape());
  if (declared.empty() || isConstant)
    declared = sizes;
  if (!llvm::equal(sizes, declared, [](int32_t size, int32_t other) {
        return size >= 0 && (other == size || other == -1);
      }))
    return emitError(location)
           << "the shape of a tensor is negative or differs from its signature";
  NamedAttrList notes;
  SmallVector<int64_t> shape;
  uint64_t volume = 1;
  for (auto [size, other] : llvm::zip_equal(sizes, declared)) {
    shape.push_back(other < 0 ? ShapedType::kDynamic : size);
    volume = llvm::SaturatingMultiply<uint64_t>(volume, std::max(size, 1));
  }
  if (!llvm::isUInt<56>(volume))
    return emitError(location) << "a tensor has more than 2^56 elements";
  if (!llvm::equal(sizes, declared, [](int32_t size, int32_t other) {
        return other >= 0 || size == 1;
      }))
    notes.set("placeholder", builder.getDenseI32ArrayAttr(sizes));

  if (const schema::Quantization *quantization = tensor.quantization()) {
    FailureOr<Type> quantized =
        readQuantization(*quantization, element, shape, location, notes);
    if (failed(quantized))
      return failure();
    element = *quantized;
  }
  bool isRanked = hasKnownRank || tensor.has_rank() || !shape.empty();
  return TensorInfo{isRanked ? Type(RankedTensorType::get(shape, element))
                             : UnrankedTensorType::get(element),
                    bytesOf(tensor.name()),
                    notes.getDictionary(builder.getContext()),
                    tensor.buffer(),
                    tensor.is_variable(),
                    std::move(sparsity)};
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

LogicalResult checkWritable(Type type, Location location) {
  auto tensor = dyn_cast<TensorType>(type);
  bool fits = tensor && getElementCode(type);
  if (auto ranked = dyn_cast<RankedTensorType>(type)) {
    auto perAxis =
        dyn_cast<quant::UniformQuantizedPerAxisType>(ranked.getElementType());
    fits = fits && !ranked.getEncoding() &&
           llvm::all_of(ranked.getShape(),
                        [](int64_t size) { return size <= INT32_MAX; }) &&
           (!perAxis || hasOneScalePerSlice(ranked.getShape(),
                                            perAxis.getQuantizedDimension(),
                                            perAxis.getScales().size()));
  }
  if (!fits)
    return emitError(location)
           << "a .tflite file cannot hold a value of type " << type;
  return success();
}

template <typename T>
static std::vector<T> getNote(const TensorInfo &tensor, StringRef name) {
  auto note = tensor.notes
                  ? tensor.notes.getAs<detail::DenseArrayAttrImpl<T>>(name)
                  : nullptr;
  return note ? note.asArrayRef().vec() : std::vector<T>();
}

template <typename T>
static const std::vector<T> *unlessEmpty(const std::vector<T> &list) {
  return list.empty() ? nullptr : &list;
}

static flatbuffers::Offset<schema::Quantization>
writeQuantization(const TensorInfo &tensor,
                  flatbuffers::FlatBufferBuilder &builder) {
  auto min = getNote<float>(tensor, "min"), max = getNote<float>(tensor, "max");
  auto scales = getNote<float>(tensor, "scales");
  auto zeroPoints = getNote<int64_t>(tensor, "zero_points");
  auto notedAxis =
      tensor.notes ? tensor.notes.getAs<IntegerAttr>("axis") : nullptr;
  auto axis = int32_t(notedAxis ? notedAxis.getValue().getLimitedValue() : 0);
  Type element = getElementTypeOrSelf(tensor.type);
  if (auto uniform = dyn_cast<quant::UniformQuantizedType>(element)) {
    scales = {float(uniform.getScale())};
    zeroPoints = {uniform.getZeroPoint()};
  } else if (auto perAxis =
                 dyn_cast<quant::UniformQuantizedPerAxisType>(element)) {
    scales.assign(perAxis.getScales().begin(), perAxis.getScales().end());
    zeroPoints = perAxis.getZeroPoints();
    axis = perAxis.getQuantizedDimension();
  }
  if (isa<quant::QuantizedType>(element))
    llvm::replace(scales, zeroScale, 0.0F);
  if (min.empty() && max.empty() && scales.empty())
    return {};
  return schema::CreateQuantizationDirect(
      builder, unlessEmpty(min), unlessEmpty(max), unlessEmpty(scales),
      unlessEmpty(zeroPoints), /*details_kind=*/0, /*details=*/0, axis);
}

flatbuffers::Offset<schema::Tensor>
writeTensor(const TensorInfo &tensor, flatbuffers::FlatBufferBuilder &builder) {
  auto type = cast<TensorType>(tensor.type);
  std::vector<int32_t> sizes, declared;
  for (int64_t size : type.hasRank() ? type.getShape() : ArrayRef<int64_t>()) {
    sizes.push_back(ShapedType::isDynamic(size) ? 1 : int32_t(size));
    declared.push_back(ShapedType::isDynamic(size) ? -1 : int32_t(size));
  }
  // A pass may have changed the type since the note was made.
  std::vector<int32_t> noted = getNote<int32_t>(tensor, "placeholder");
  if (llvm::equal(noted, declared, [](int32_t size, int32_t other) {
        return size >= 0 && (other < 0 || other == size);
      }))
    sizes = noted;

  auto shape = builder.CreateVector(sizes);
  auto dynamicShape = sizes == declared ? 0 : builder.CreateVector(declared);
  auto name =
      builder.CreateSharedString(tensor.name.data(), tensor.name.size());
  auto quantization = writeQuantization(tensor, builder);
  auto sparsity =
      tensor.sparsity ? writeSparsity(*tensor.sparsity, builder) : 0;
  return schema::CreateTensor(
      builder, shape, getElementCode(type).value_or(0), tensor.buffer, name,
      quantization, tensor.isVariable, sparsity, dynamicShape, type.hasRank());
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

static ShapedType getStorageType(ShapedType type) {
  auto quantized = dyn_cast<quant::QuantizedType>(type.getElementType());
  return quantized ? type.clone(quantized.getStorageType()) : type;
}

uint64_t countBytes(ShapedType type) {
  if (isResource(type))
    return sizeof(int32_t);
  Type element = getStorageType(type).getElementType();
  auto complex = dyn_cast<ComplexType>(element);
  uint64_t bytes = llvm::divideCeil(
      complex ? 2 * complex.getElementType().getIntOrFloatBitWidth()
              : element.getIntOrFloatBitWidth(),
      8);
  for (int64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  return bytes;
}

FailureOr<DenseElementsAttr> readElements(StringRef bytes, ShapedType type,
                                          Location location) {
  if (bytes.size() != countBytes(type))
    return emitError(location)
           << "a constant of type " << type << " needs " << countBytes(type)
           << " bytes, but its buffer has " << bytes.size();
  ArrayRef<char> raw(bytes.data(), bytes.size());
  if (type.getElementType().isInteger(1))
    return DenseElementsAttr::get(type,
                                  SmallVector<bool>(raw.begin(), raw.end()));
  return DenseElementsAttr::getFromRawBuffer(getStorageType(type), raw);
}

StringRef getBytes(DenseElementsAttr elements, std::string &storage) {
  StringRef raw(elements.getRawData().data(), elements.getRawData().size());
  if (elements.getElementType().isInteger(1)) {
    for (bool bit : elements.getValues<bool>())
      storage.push_back(char(bit));
    return storage;
  }
  if (!elements.isSplat())
    return raw;
  for (int64_t i = 0, count = elements.size(); i < count; ++i)
    storage += raw;
  return storage;
}

DenseElementsAttr getInitialState(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !tensor.hasStaticShape())
    return {};
  ShapedType stored = getStorageType(tensor);
  auto quantized =
      dyn_cast<quant::UniformQuantizedType>(tensor.getElementType());
  if (quantized && quantized.isSigned() && stored.getElementType().isInteger(8))
    return DenseElementsAttr::get(stored, int8_t(quantized.getZeroPoint()));
  return dyn_cast_if_present<DenseElementsAttr>(
      Builder(type.getContext()).getZeroAttr(stored));
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

Location locateTensors(ArrayRef<StringRef> names, Location file) {
  if (names.empty())
    return file;
  Builder builder(file.getContext());
  Location first = NameLoc::get(builder.getStringAttr(names.front()), file);
  return names.size() == 1
             ? first
             : builder.getFusedLoc(first, builder.getStrArrayAttr(names));
}

StringRef getTensorName(Value value) {
  auto result = dyn_cast<OpResult>(value);
  auto fused = dyn_cast<FusedLoc>(value.getLoc());
  auto names =
      fused ? dyn_cast_if_present<ArrayAttr>(fused.getMetadata()) : nullptr;
  if (result && names && result.getResultNumber() < names.size())
    if (auto name = dyn_cast<StringAttr>(names[result.getResultNumber()]))
      return name;
  auto named = value.getLoc()->findInstanceOf<NameLoc>();
  return named ? named.getName().getValue() : "";
}

} // namespace mlird::tflite::file
