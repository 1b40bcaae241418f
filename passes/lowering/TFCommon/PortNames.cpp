//===- PortNames.cpp - TensorFlow's names for inputs and outputs ----------===//

#include "passes/lowering/TFCommon/PortNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace mlird::lowering::tfcommon {

constexpr StringLiteral tensorListsName = "tf.entry_function";
constexpr StringLiteral shapeListName = "tf._input_shapes";

static StringRef getText(DictionaryAttr attributes, StringRef name) {
  auto text = attributes ? attributes.getAs<StringAttr>(name) : nullptr;
  return text ? text.getValue() : "";
}

/// `side` is "inputs" or "outputs".
static SmallVector<StringRef> listTensors(Operation *function, StringRef side) {
  SmallVector<StringRef> names;
  StringRef list =
      getText(function->getAttrOfType<DictionaryAttr>(tensorListsName), side);
  if (!list.empty())
    list.split(names, ',');
  return names;
}

/// [0, "a"]  ->  0.a
static std::string joinPath(ArrayRef<Attribute> path) {
  SmallVector<std::string> steps;
  for (Attribute step : path) {
    if (auto key = dyn_cast<StringAttr>(step))
      steps.push_back(key.str());
    else if (auto position = dyn_cast<IntegerAttr>(step))
      steps.push_back(llvm::toString(position.getValue(), 10, /*Signed=*/true));
  }
  return llvm::join(steps, ".");
}

/// Variables are not in the list of tensors.
static bool isVariable(DictionaryAttr attributes) {
  return attributes && attributes.contains("tf_saved_model.bound_input");
}

static void nameSide(MutableArrayRef<Port> ports,
                     function_ref<DictionaryAttr(unsigned)> getAttributes,
                     ArrayRef<StringRef> tensors, StringRef stem) {
  constexpr StringLiteral parameterName = "tf._user_specified_name";
  SmallVector<unsigned> given;
  llvm::StringMap<int> portsOfParameter;
  for (unsigned index : llvm::seq<unsigned>(ports.size())) {
    DictionaryAttr attributes = getAttributes(index);
    if (isVariable(attributes))
      continue;
    given.push_back(index);
    ++portsOfParameter[getText(attributes, parameterName)];
  }

  for (auto [position, index] : llvm::enumerate(given)) {
    DictionaryAttr attributes = getAttributes(index);
    ArrayRef<Attribute> path;
    if (attributes)
      if (auto steps = attributes.getAs<ArrayAttr>("tf_saved_model.index_path"))
        path = steps.getValue();
    StringRef parameter = getText(attributes, parameterName);
    StringRef exact = getText(attributes, "mlird.tensor_name");
    std::string &name = ports[index].name;
    if (!path.empty() && isa<StringAttr>(path.front()))
      name = joinPath(path);
    else if (!parameter.empty() && path.size() > 1 &&
             portsOfParameter[parameter] > 1)
      name = parameter.str() + "." + joinPath(path.drop_front());
    else if (!parameter.empty())
      name = parameter;
    else if (!exact.empty())
      name = exact;
    else if (tensors.size() == given.size())
      name = tensors[position];
    else if (llvm::any_of(path, llvm::IsaPred<StringAttr>))
      name = stem.str() + joinPath(path);
  }
}

void namePorts(FunctionOpInterface function, Signature &signature) {
  nameSide(
      signature.inputs,
      [&](unsigned index) { return function.getArgAttrDict(index); },
      listTensors(function, "inputs"), "arg");
  nameSide(
      signature.outputs,
      [&](unsigned index) { return function.getResultAttrDict(index); },
      listTensors(function, "outputs"), "result");
}

void unlistArgument(FunctionOpInterface function, unsigned index) {
  Builder b(function);
  size_t position = llvm::count_if(llvm::seq(index), [&](unsigned earlier) {
    return !isVariable(function.getArgAttrDict(earlier));
  });
  if (auto names = listTensors(function, "inputs"); position < names.size()) {
    names.erase(names.begin() + position);
    NamedAttrList lists(
        function->getAttrOfType<DictionaryAttr>(tensorListsName));
    lists.set("inputs", b.getStringAttr(llvm::join(names, ",")));
    function->setAttr(tensorListsName, b.getDictionaryAttr(lists));
  }
  if (auto list = function->getAttrOfType<ArrayAttr>(shapeListName);
      list && index < list.size()) {
    SmallVector<Attribute> shapes(list.getValue());
    shapes.erase(shapes.begin() + index);
    function->setAttr(shapeListName, b.getArrayAttr(shapes));
  }
}

} // namespace mlird::lowering::tfcommon
