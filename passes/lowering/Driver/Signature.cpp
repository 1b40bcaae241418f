//===- Signature.cpp - A model's own words for its tensors ----------------===//

#include "passes/lowering/Driver/Signature.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
namespace json = llvm::json;

namespace mlird::lowering {

constexpr StringLiteral dimsAttribute = "mlird.dims";
constexpr StringLiteral unsignedAttribute = "mlird.unsigned";
constexpr StringLiteral quantizationAttribute = "mlird.quantization";

ArrayRef<int64_t> Port::getShape() const {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasRank() ? shaped.getShape() : ArrayRef<int64_t>();
}

std::string Port::getElementName() const {
  Type element = getElementTypeOrSelf(type);
  if (auto quantized = dyn_cast<quant::QuantizedType>(element))
    element = quantized.getStorageType();
  auto pair = dyn_cast<ComplexType>(element);
  Type part = pair ? pair.getElementType() : element;
  if (element.isInteger(1))
    return "bool";
  if (element.isIndex())
    return "int64";
  if (element.isInteger())
    return (isUnsigned ? "uint" : "int") +
           std::to_string(element.getIntOrFloatBitWidth());
  if (element.isBF16())
    return "bfloat16";
  if (part.isF32() || part.isF64() || element.isF16())
    return pair ? "complex" + std::to_string(2 * part.getIntOrFloatBitWidth())
                : "float" + std::to_string(part.getIntOrFloatBitWidth());
  std::string name;
  llvm::raw_string_ostream(name) << element;
  return name;
}

static std::optional<PortQuantization> readQuantization(DictionaryAttr fields) {
  if (!fields)
    return std::nullopt;
  auto scales = fields.getAs<DenseF64ArrayAttr>("scales");
  auto zeroPoints = fields.getAs<DenseI64ArrayAttr>("zero_points");
  if (!scales || !zeroPoints || scales.empty() ||
      scales.size() != zeroPoints.size() ||
      !llvm::all_of(scales.asArrayRef(),
                    [](double x) { return std::isfinite(x); }))
    return std::nullopt;
  PortQuantization quantization = {llvm::to_vector(scales.asArrayRef()),
                                   llvm::to_vector(zeroPoints.asArrayRef()),
                                   std::nullopt};
  if (auto axis = fields.getAs<IntegerAttr>("axis"))
    quantization.axis = axis.getValue().trySExtValue();
  return quantization;
}

Port readType(Type type) {
  Port port;
  port.type = type;
  Type element = getElementTypeOrSelf(type);
  auto quantized = dyn_cast<quant::QuantizedType>(element);
  port.isUnsigned =
      quantized ? !quantized.isSigned() : element.isUnsignedInteger();
  if (auto whole = dyn_cast<quant::UniformQuantizedType>(element))
    port.quantization = {
        {whole.getScale()}, {whole.getZeroPoint()}, std::nullopt};
  if (auto sliced = dyn_cast<quant::UniformQuantizedPerAxisType>(element))
    port.quantization = {llvm::to_vector(sliced.getScales()),
                         llvm::to_vector(sliced.getZeroPoints()),
                         sliced.getQuantizedDimension()};
  return port;
}

static void readAttributes(Port &port, DictionaryAttr attributes) {
  if (auto name = attributes.getAs<StringAttr>(nameAttribute))
    port.name = name.str();
  port.isUnsigned |= attributes.contains(unsignedAttribute);
  if (auto dims = attributes.getAs<ArrayAttr>(dimsAttribute);
      dims && llvm::all_of(dims, llvm::IsaPred<StringAttr>))
    port.dimNames =
        llvm::map_to_vector(dims.getAsRange<StringAttr>(),
                            [](StringAttr dim) { return dim.str(); });
  if (auto quantization = readQuantization(
          attributes.getAs<DictionaryAttr>(quantizationAttribute)))
    port.quantization = std::move(quantization);
}

/// A size may have become static since it got its name.
static void dropStaleDimNames(Port &port) {
  for (auto [name, size] : llvm::zip(port.dimNames, port.getShape()))
    if (ShapedType::isStatic(size))
      name.clear();
  if (port.dimNames.size() != port.getShape().size() ||
      llvm::all_of(port.dimNames, std::mem_fn(&std::string::empty)))
    port.dimNames.clear();
}

Signature readSignature(FunctionOpInterface function, TypeRange resultTypes,
                        function_ref<void(Signature &)> addNames) {
  Signature signature = {
      llvm::map_to_vector<0>(function.getArgumentTypes(), readType),
      llvm::map_to_vector<0>(resultTypes, readType)};
  addNames(signature);
  auto finish = [](Port &port, DictionaryAttr attributes) {
    if (attributes)
      readAttributes(port, attributes);
    dropStaleDimNames(port);
  };
  for (auto [number, port] : llvm::enumerate(signature.inputs))
    finish(port, function.getArgAttrDict(number));
  for (auto [number, port] : llvm::enumerate(signature.outputs))
    finish(port, function.getResultAttrDict(number));
  return signature;
}

std::string toUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

/// The first port with a name keeps it, and the others yield to that.
static void completeNames(MutableArrayRef<Port> ports, StringRef stem) {
  llvm::StringSet<> taken;
  SmallVector<size_t> others;
  for (auto [number, port] : llvm::enumerate(ports))
    if (port.name.empty() || !taken.insert(toUtf8(port.name)).second)
      others.push_back(number);
  for (size_t number : others) {
    std::string &name = ports[number].name;
    name = (name.empty() ? stem.str() : name + "_") + std::to_string(number);
    while (!taken.insert(toUtf8(name)).second)
      name += "_";
  }
}

void completeNames(Signature &signature) {
  completeNames(signature.inputs, "arg");
  completeNames(signature.outputs, "result");
}

Signature getSignature(FunctionOpInterface function) {
  Signature signature =
      readSignature(function, function.getResultTypes(), [](Signature &) {});
  completeNames(signature);
  return signature;
}

NamedAttrList getPortAttributes(const Port &port) {
  Builder b(port.type.getContext());
  NamedAttrList attributes;
  if (!port.name.empty())
    attributes.set(nameAttribute, b.getStringAttr(port.name));
  if (port.isUnsigned)
    attributes.set(unsignedAttribute, b.getUnitAttr());
  if (!llvm::all_of(port.dimNames, std::mem_fn(&std::string::empty)))
    attributes.set(
        dimsAttribute,
        b.getStrArrayAttr(llvm::to_vector_of<StringRef>(port.dimNames)));
  if (const auto &quantization = port.quantization) {
    NamedAttrList fields;
    fields.set("scales", b.getDenseF64ArrayAttr(quantization->scales));
    fields.set("zero_points", b.getDenseI64ArrayAttr(quantization->zeroPoints));
    if (quantization->axis)
      fields.set("axis", b.getI64IntegerAttr(*quantization->axis));
    attributes.set(quantizationAttribute, fields.getDictionary(b.getContext()));
  }
  return attributes;
}

json::Object describePort(const Port &port) {
  json::Array shape, dims;
  for (int64_t size : port.getShape())
    shape.push_back(ShapedType::isDynamic(size) ? json::Value(nullptr) : size);
  json::Object object{{"name", toUtf8(port.name)},
                      {"dtype", port.getElementName()},
                      {"shape", std::move(shape)}};
  if (isa<UnrankedTensorType>(port.type))
    object["shape"] = nullptr;
  for (const std::string &name : port.dimNames)
    dims.push_back(name.empty() ? json::Value(nullptr) : toUtf8(name));
  if (!dims.empty())
    object["dims"] = std::move(dims);
  if (const auto &quantization = port.quantization) {
    json::Object fields{{"scales", json::Array(quantization->scales)},
                        {"zero_points", json::Array(quantization->zeroPoints)}};
    if (quantization->axis)
      fields["axis"] = *quantization->axis;
    object["quantization"] = std::move(fields);
  }
  return object;
}

json::Array describePorts(ArrayRef<Port> ports) {
  json::Array described;
  for (const Port &port : ports)
    described.push_back(describePort(port));
  return described;
}

} // namespace mlird::lowering
