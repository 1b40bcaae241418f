//===- Node.cpp - A source op, as its operator sees it --------------------===//

#include "passes/lowering/Driver/Node.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/Driver/FunctionLowering.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::lowering {

/// An unregistered op keeps its `<{...}>` apart from its attributes.
static DictionaryAttr getAllAttributes(Operation *op) {
  if (op->isRegistered())
    return op->getAttrDictionary();
  NamedAttrList all(op->getRawDictionaryAttrs());
  if (auto properties =
          dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute()))
    for (NamedAttribute property : properties)
      all.set(property.getName(), property.getValue());
  return all.getDictionary(op->getContext());
}

Node::Node(FunctionLowering &function, Operation *op)
    : function(function), b(function.getEmitter()), op(op),
      attributes(getAllAttributes(op)), inputTypes(op->getOperandTypes()),
      resultTypes(op->getResultTypes()), inputsRead(op->getNumOperands()),
      attributesRead(attributes.size()) {}

bool Node::has(unsigned index) const {
  return index < inputTypes.size() && !isa<NoneType>(inputTypes[index]);
}

Tensor Node::input(unsigned index) {
  if (!has(index))
    return b.fail("input {0} is missing", index);
  inputsRead.set(index);
  Tensor x = substitutes ? (*substitutes)[index]
                         : function.lookup(op->getOperand(index));
  if (!x || !isa<RankedTensorType>(x.getValue().getType()))
    return b.fail("input {0} is not a tensor", index);
  return x;
}

Tensor Node::optionalInput(unsigned index) {
  return has(index) ? input(index) : Tensor();
}

Tensors Node::inputs(unsigned first) {
  Tensors all;
  for (unsigned index = first; index < inputTypes.size(); ++index)
    all.push_back(input(index));
  return all;
}

RankedTensorType Node::getDeclaredType(unsigned index) const {
  if (index >= resultTypes.size())
    return {};
  auto type = dyn_cast<RankedTensorType>(resultTypes[index]);
  if (type && function.widensFloats)
    return type.clone(widenType(type.getElementType()));
  return type;
}

Attribute Node::find(StringRef name, bool required) {
  for (auto [index, attribute] : llvm::enumerate(attributes)) {
    if (attribute.getName() == name) {
      attributesRead.set(index);
      return attribute.getValue();
    }
  }
  b.require(!required, "attribute '{0}' is missing", name);
  return {};
}

void Node::reject(StringRef name) {
  b.fail(ErrorCode::UnsupportedAttribute,
         "attribute '{0}' has an invalid value: {1}", name,
         attributes.get(name));
}

static std::optional<int64_t> toInt(Attribute attribute) {
  auto integer = dyn_cast<IntegerAttr>(attribute);
  if (!integer)
    return std::nullopt;
  bool isSigned = kindOf(integer.getType()) == NumberKind::Signed;
  return APSInt(integer.getValue(), !isSigned).tryExtValue();
}

int64_t Node::getInt(StringRef name, std::optional<int64_t> otherwise) {
  Attribute attribute = find(name, /*required=*/!otherwise);
  std::optional<int64_t> value = attribute ? toInt(attribute) : otherwise;
  if (attribute && !value)
    reject(name);
  return value.value_or(0);
}

bool Node::getBool(StringRef name, std::optional<bool> otherwise) {
  if (isa_and_present<UnitAttr>(find(name, /*required=*/false)))
    return true;
  int64_t value = getInt(name, otherwise);
  if (value != 0 && value != 1)
    reject(name);
  return value;
}

double Node::getFloat(StringRef name, std::optional<double> otherwise) {
  find(name, /*required=*/!otherwise);
  auto value = getOptional<FloatAttr>(name);
  return value ? value.getValueAsDouble() : otherwise.value_or(0);
}

StringRef Node::getString(StringRef name, std::optional<StringRef> otherwise) {
  find(name, /*required=*/!otherwise);
  auto value = getOptional<StringAttr>(name);
  return value ? value.getValue() : otherwise.value_or("");
}

unsigned Node::getChoice(StringRef name, ArrayRef<StringRef> choices,
                         std::optional<StringRef> otherwise) {
  const StringRef *found = llvm::find(choices, getString(name, otherwise));
  if (found != choices.end())
    return found - choices.begin();
  if (attributes.contains(name))
    reject(name);
  return 0;
}

std::optional<SmallVector<int64_t>> Node::getInts(StringRef name) {
  Attribute attribute = find(name, /*required=*/false);
  if (!attribute)
    return std::nullopt;
  if (auto array = dyn_cast<DenseI64ArrayAttr>(attribute))
    return llvm::to_vector(array.asArrayRef());
  if (auto array = dyn_cast<DenseI32ArrayAttr>(attribute))
    return llvm::to_vector_of<int64_t>(array.asArrayRef());
  if (auto dense = dyn_cast<DenseIntElementsAttr>(attribute))
    return toConstants(b, constant(b, dense), name);

  SmallVector<int64_t> values;
  if (auto array = getOptional<ArrayAttr>(name)) {
    for (Attribute element : array) {
      std::optional<int64_t> value = toInt(element);
      if (!value)
        reject(name);
      values.push_back(value.value_or(0));
    }
  }
  return values;
}

Tensors Node::checkCount(Tensors results, size_t count) {
  b.require(results.size() == count,
            "expected a body with {0} results, but it has {1}", count,
            results.size());
  return b.hasFailed() ? Tensors(count, b.placeholder()) : results;
}

Tensors Node::lowerRegion(Region &region, ArrayRef<Tensor> arguments,
                          size_t resultCount) {
  return checkCount(function.inlineRegion(region, arguments), resultCount);
}

void Node::withFloatsWidened(function_ref<void()> lower) {
  llvm::SaveAndRestore widens(function.widensFloats, true);
  lower();
}

Tensors Node::call(StringRef name, ArrayRef<Tensor> arguments,
                   size_t resultCount) {
  return call(get<FlatSymbolRefAttr>(name), arguments, resultCount);
}

Tensors Node::call(FlatSymbolRefAttr callee, ArrayRef<Tensor> arguments,
                   size_t resultCount) {
  return checkCount(callee ? function.call(callee, arguments) : Tensors(),
                    resultCount);
}

Tensors Node::lowerWith(ArrayRef<Tensor> inputs, ArrayRef<Type> types,
                        ArrayRef<NamedAttribute> overrides) {
  if (b.hasFailed())
    return Tensors(types.size(), b.placeholder());
  attributesRead.set();
  NamedAttrList options(attributes);
  for (NamedAttribute option : overrides)
    if (options.get(option.getName()))
      options.set(option.getName(), option.getValue());

  Node variant(function, op);
  variant.attributes = options.getDictionary(op->getContext());
  variant.substitutes = inputs;
  variant.inputsRead.resize(inputs.size());
  variant
      .inputTypes = llvm::map_to_vector(inputs, [&](const Tensor &x) -> Type {
    if (!x)
      return b.getNoneType();
    return cast<TensorType>(x.getValue().getType()).clone(x.getElementType());
  });
  variant.resultTypes.assign(types.begin(), types.end());
  Tensors results = (*function.getFrontEnd().findOperator(op))(b, variant);
  variant.checkAllRead();

  results.resize(types.size());
  for (auto [index, x] : llvm::enumerate(results)) {
    b.require(static_cast<bool>(x), "result {0} is not supported", index);
    x = function.conform(x, types[index]);
  }
  return checkCount(results, types.size());
}

void Node::checkAllRead() {
  for (unsigned index = 0; index < inputTypes.size(); ++index)
    b.require(inputsRead[index] || !has(index), "input {0} is not supported",
              index);
  for (auto [index, attribute] : llvm::enumerate(attributes))
    if (!attributesRead[index] &&
        !function.getFrontEnd().ignoresAttribute(attribute.getName()))
      b.fail(ErrorCode::UnsupportedAttribute,
             "attribute '{0}' is not supported", attribute.getName().strref());
}

Tensors mapWidened(Emitter &b, ArrayRef<Tensor> inputs,
                   function_ref<Scalar(ArrayRef<Scalar>)> function) {
  Type type = inputs.front().getElementType();
  return {elementwise(b, inputs, [&](ArrayRef<Scalar> elements) {
    Scalars wide;
    for (const Scalar &element : elements)
      wide.push_back(widen(b.scalar(element, type)));
    Scalar result = function(wide);
    return result.getType() == widenType(type) ? convert(b, result, type)
                                               : result;
  })};
}

Lowering unary(Scalar (*function)(Scalar)) {
  return [=](Emitter &b, Node &node) {
    return mapWidened(b, node.input(0),
                      [&](ArrayRef<Scalar> x) { return function(x[0]); });
  };
}

Lowering binary(Scalar (*function)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) {
    return mapWidened(b, {node.input(0), node.input(1)},
                      [&](ArrayRef<Scalar> x) { return function(x[0], x[1]); });
  };
}

Lowering variadic(Scalar (*function)(Scalar, Scalar)) {
  return [=](Emitter &b, Node &node) {
    Tensors inputs = {node.input(0)};
    inputs.append(node.inputs(1));
    return mapWidened(b, inputs, [&](ArrayRef<Scalar> x) {
      return std::accumulate(x.begin() + 1, x.end(), x[0], function);
    });
  };
}

} // namespace mlird::lowering
