//===- Attributes.cpp - A node's attributes as an op's --------------------===//

#include "passes/tf/Format/Attributes.h"

#include "passes/tf/Format/Types.h"
#include "passes/tf/IR/Types.h"

#include "mlir/IR/Builders.h"

#include <bit>

using namespace mlir;

namespace mlird::tf::importer {

static bool isImplied(const Node &node, StringRef name,
                      const AttrValue &value) {
  static constexpr StringLiteral names[] = {"", "N", "output_shapes"};
  auto isForOutput = [&](const ArgDef &output) {
    return name == output.countAttribute || name == output.typeListAttribute;
  };
  bool isEmpty = value.kind == AttrValue::None;
  // Of an op that is not in the table, nothing says which types are implied.
  return (value.kind == AttrValue::Type && node.op && node.op->isFromTable) ||
         (name.starts_with("_") && name != "_XlaMustCompile") ||
         (isEmpty && (!value.isList || name.starts_with("T"))) ||
         llvm::is_contained(names, name) ||
         (node.op && llvm::any_of(node.op->outputs, isForOutput));
}

/// Null after an error.
static Attribute convert(StringRef name, const AttrValue &value, Location loc,
                         TensorImporter &tensors, FunctionFinder findFunction) {
  Builder b(loc.getContext());
  auto fail = [&] { return emitError(loc) << "attribute '" << name << "': "; };
  if (value.kind == AttrValue::Placeholder) {
    fail() << "it is a parameter of its function, which is not supported; "
              "define the function with tf.function";
    return {};
  }
  SmallVector<Attribute> elements;
  for (int64_t number : value.numbers) {
    if (value.kind == AttrValue::Float)
      elements.push_back(b.getF32FloatAttr(
          std::bit_cast<float>(static_cast<uint32_t>(number))));
    else if (value.kind == AttrValue::Bool)
      elements.push_back(b.getBoolAttr(number));
    else if (value.kind == AttrValue::Type)
      elements.push_back(TypeAttr::get(getElementType(b.getContext(), number)));
    else
      elements.push_back(b.getI64IntegerAttr(number));
  }
  for (StringRef text : value.texts) {
    Attribute symbol;
    if (value.kind == AttrValue::Function)
      symbol = findFunction(text);
    // A gradient may name an op in a function's place.
    elements.push_back(symbol ? symbol : b.getStringAttr(text));
  }
  for (const Shape &shape : value.shapes)
    elements.push_back(
        ShapeAttr::get(b.getContext(), shape.sizes, shape.isRanked));
  for (const TensorProto &tensor : value.tensors)
    if (!elements.emplace_back(tensors.convert(tensor, fail)))
      return {};
  return value.isList ? b.getArrayAttr(elements) : elements.back();
}

FailureOr<NamedAttrList> convertAttributes(const Node &node, Location loc,
                                           TensorImporter &tensors,
                                           FunctionFinder findFunction) {
  std::map<StringRef, const AttrValue *> all;
  for (const auto &[name, value] : node.def->attributes)
    all.emplace(name, &value);
  if (node.op)
    for (const auto &[name, value] : node.op->defaults)
      all.emplace(name, &value);

  NamedAttrList attributes;
  for (auto [name, value] : all) {
    if (isImplied(node, name, *value))
      continue;
    Attribute attribute = convert(name, *value, loc, tensors, findFunction);
    if (!attribute)
      return failure();
    attributes.append(name, attribute);
  }
  return attributes;
}

} // namespace mlird::tf::importer
