//===- Variables.cpp - Variables as global tensors ------------------------===//

#include "passes/tf/Format/Variables.h"

#include "passes/tf/Format/Types.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tf::importer {

Variables::Identity Variables::identify(const NodeDef &node) const {
  // TensorFlow 2 writes one node for each variable, whatever their names.
  StringRef shared = meta.hasObjects ? "" : node.getText("shared_name");
  return {node.getText("container"), shared.empty() ? node.name : shared};
}

LogicalResult Variables::followRestoreOp() {
  std::optional<SavedValues> values = findSavedValues(library, meta);
  if (!values)
    return failure();
  savedValues.emplace();
  for (auto [node, value] : *values) {
    SavedValue &known =
        savedValues->try_emplace(identify(*node), value).first->second;
    if (known.key != value.key || known.slice != value.slice)
      known = {};
  }
  return success();
}

LogicalResult Variables::openCheckpoint() {
  std::optional<Checkpoint> opened = Checkpoint::open(folder);
  if (!opened)
    return failure();
  checkpoint.emplace(*std::move(opened));
  if (!checkpoint->contains(objectGraphKey))
    return success();
  ElementsAttr graph = checkpoint->read(objectGraphKey, /*slice=*/"", tensors);
  if (!graph)
    return failure();
  if (auto text = dyn_cast<DenseStringElementsAttr>(graph);
      text && text.size() == 1)
    objectNames = findObjectNames(text.getRawStringData().front());
  return success();
}

/// Null for a variable that the init op or a signature must give a value.
FailureOr<ElementsAttr> Variables::readValue(const NodeDef &node,
                                             Location loc) {
  if (!savedValues && failed(followRestoreOp()))
    return failure();
  auto saved = savedValues->find(identify(node));
  if (saved == savedValues->end() && !meta.hasObjects)
    return ElementsAttr();
  if (saved == savedValues->end() || saved->second.key.empty())
    return emitError(loc)
           << "the model does not restore this variable from one tensor of its "
              "checkpoint; copy its value into a plain tf.Variable, and save "
              "the model with that";
  if (!checkpoint && failed(openCheckpoint()))
    return failure();
  if (ElementsAttr value =
          checkpoint->read(saved->second.key, saved->second.slice, tensors))
    return value;
  return failure();
}

LogicalResult Variables::add(const Node &node, OpBuilder &builder) {
  const NodeDef &def = *node.def;
  if (lookup(def))
    return success();
  Location loc = library.getLocations().locate(def.name, /*function=*/"");
  const AttrValue *element = node.find("dtype", AttrValue::Type);
  const AttrValue *shapes = node.find("shape", AttrValue::Shapes);
  if (!element || !shapes)
    return emitError(loc) << "the graph is damaged: a variable has no type";
  FailureOr<ElementsAttr> value = readValue(def, loc);
  if (failed(value))
    return failure();

  Shape shape = shapes->shapes.front();
  // The oldest op writes an unknown shape as that of a scalar.
  if (def.op == "Variable" && shape.sizes.empty() && *value)
    llvm::append_range(shape.sizes, value->getShapedType().getShape());
  TensorType type = getTensorType(
      shape, getElementType(builder.getContext(), element->numbers.front()));
  StringRef key = savedValues->lookup(identify(def)).key;
  if (*value && (value->getElementType() != type.getElementType() ||
                 failed(verifyCompatibleShape(value->getType(), type))))
    return emitError(loc) << "the variable is " << type << ", but '" << key
                          << "' in variables/variables.index is "
                          << value->getType()
                          << "; use the variables that were saved with this "
                             "graph";

  SmallVector<StringRef> exported;
  if (auto names = objectNames.find(key); names != objectNames.end())
    for (StringRef name : names->second)
      if (symbols.tryTake(name))
        exported.push_back(name);
  std::string symbol = exported.empty()
                           ? symbols.takeUnique(identify(def).second)
                           : exported.front().str();
  auto global = GlobalTensorOp::create(
      builder, loc, symbol, dyn_cast_if_present<TypedAttr>(Attribute(*value)),
      type, /*is_mutable=*/true);
  if (!exported.empty())
    global->setAttr(exportedNamesAttrName, builder.getStrArrayAttr(exported));
  globals[identify(def)] = global;
  return success();
}

LogicalResult Variables::finish() {
  return checkpoint ? checkpoint->verifyRest() : success();
}

} // namespace mlird::tf::importer
