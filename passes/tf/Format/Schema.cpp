//===- Schema.cpp - The field numbers of saved_model.pb -------------------===//

#include "passes/tf/Format/Schema.h"

#include "mlir/IR/BuiltinTypeInterfaces.h"
#include "llvm/Support/Endian.h"

using namespace mlird::protobuf;
using llvm::StringRef;

namespace mlird::tf::importer {

const AttrValue *findAttribute(const Attributes &attributes, StringRef name,
                               AttrValue::Kind kind) {
  auto found = attributes.find(name);
  return found != attributes.end() && found->second.kind == kind
             ? &found->second
             : nullptr;
}

StringRef NodeDef::getText(StringRef attribute) const {
  const AttrValue *value =
      findAttribute(attributes, attribute, AttrValue::Text);
  return value ? value->texts.front() : "";
}

const NodeDef *NodeList::find(StringRef name) const {
  auto found = positions.find(name);
  return found == positions.end() ? nullptr : &nodes[found->second];
}

/// The string that is field 1 of a message.
static StringRef decodeName(WireReader &wire, const Field &field) {
  StringRef name;
  decodeFields(wire, field, at(1, name));
  return name;
}

void decode(WireReader &wire, const Field &field, Shape &shape) {
  int64_t isUnranked = 0;
  auto addSize = [&](const Field &dimension) {
    int64_t size = 0;
    decodeFields(wire, dimension, at(1, size));
    shape.sizes.push_back(size < 0 ? mlir::ShapedType::kDynamic : size);
  };
  decodeFields(wire, field, at(2, addSize), at(3, isUnranked));
  if (isUnranked)
    shape = {.isRanked = false};
}

static void decode(WireReader &wire, const Field &field, TensorProto &tensor) {
  wire.readMessage(field, [&](const Field &inner) {
    if (inner.number > 4)
      tensor.lists.push_back(inner);
    decodeMember(wire, inner, at(1, tensor.type), at(2, tensor.shape),
                 at(4, tensor.content));
  });
}

/// Adds the elements that `field` holds. A value has a kind only once it has an
/// element of it.
static void addElements(WireReader &wire, const Field &field,
                        AttrValue::Kind kind, AttrValue &value) {
  if (value.kind != AttrValue::None && value.kind != kind)
    return wire.fail("has an attribute with values of two kinds");
  switch (kind) {
  case AttrValue::Text:
  case AttrValue::Placeholder:
    decode(wire, field, value.texts);
    break;
  case AttrValue::Function:
    value.texts.push_back(decodeName(wire, field));
    break;
  case AttrValue::Float:
    for (StringRef bytes = wire.readRepeated(field, WireType::Fixed32);
         !bytes.empty(); bytes = bytes.drop_front(4))
      value.numbers.push_back(llvm::support::endian::read32le(bytes.data()));
    break;
  case AttrValue::Shapes:
    decode(wire, field, value.shapes);
    break;
  case AttrValue::Tensor:
    decode(wire, field, value.tensors);
    break;
  default:
    decode(wire, field, value.numbers);
  }
  if (!value.numbers.empty() || kind == AttrValue::Text ||
      kind >= AttrValue::Shapes)
    value.kind = kind;
}

static void decode(WireReader &wire, const Field &field, AttrValue &value) {
  auto add = [&](const Field &elements, bool isList) {
    uint64_t kind =
        isList && elements.number == 9 ? AttrValue::Function : elements.number;
    if (kind >= AttrValue::Text && kind <= AttrValue::Function)
      addElements(wire, elements, AttrValue::Kind(kind), value);
  };
  wire.readMessage(field, [&](const Field &inner) {
    if (inner.number != 1)
      return add(inner, /*isList=*/false);
    value.isList = true;
    wire.readMessage(inner, [&](const Field &list) { add(list, true); });
  });
}

static void decode(WireReader &wire, const Field &field, NodeList &list) {
  NodeDef &node = list.nodes.emplace_back();
  decodeFields(wire, field, at(1, node.name), at(2, node.op),
               at(3, node.inputs), at(5, node.attributes));
  if (!list.positions.try_emplace(node.name, list.nodes.size() - 1).second)
    wire.fail("has two nodes named '" + node.name + "'");
}

static void decode(WireReader &wire, const Field &field, ArgDef &argument) {
  decodeFields(wire, field, at(1, argument.name), at(3, argument.type),
               at(4, argument.typeAttribute), at(5, argument.countAttribute),
               at(6, argument.typeListAttribute));
}

void decode(WireReader &wire, const Field &field, OpDef &op) {
  auto addDefault = [&](const Field &attribute) {
    StringRef name;
    std::optional<AttrValue> value;
    decodeFields(wire, attribute, at(1, name), at(3, value));
    if (value)
      op.defaults[name] = *std::move(value);
  };
  decodeFields(wire, field, at(1, op.name), at(2, op.inputs), at(3, op.outputs),
               at(4, addDefault));
}

void decode(WireReader &wire, const Field &field, FunctionDef &function) {
  auto addArgument = [&](const Field &entry) {
    int64_t position = 0;
    Attributes attributes;
    decodeFields(wire, entry, at(1, position), at(2, [&](const Field &list) {
                   decodeFields(wire, list, at(1, attributes));
                 }));
    function.argumentAttributes[position] = std::move(attributes);
  };
  decodeFields(wire, field, at(1, function.signature), at(3, function.body),
               at(4, function.results), at(6, function.controlResults),
               at(7, addArgument));
}

static void decode(WireReader &wire, const Field &field, TensorInfo &info) {
  decodeFields(wire, field, at(1, info.name), at(2, info.type),
               at(3, info.shape));
}

static void decode(WireReader &wire, const Field &field,
                   SignatureDef &signature) {
  decodeFields(wire, field, at(1, signature.inputs), at(2, signature.outputs));
}

static void decodeGraph(WireReader &wire, const Field &field, MetaGraph &meta) {
  auto addFunction = [&](const Field &function) {
    decodeFields(wire, function, at(1, [&](const Field &signature) {
                   meta.functions[decodeName(wire, signature)] = function;
                 }));
  };
  auto addLibrary = [&](const Field &library) {
    decodeFields(wire, library, at(1, addFunction));
  };
  auto setVersions = [&](const Field &versions) {
    decodeFields(wire, versions, at(1, meta.producer), at(2, meta.minConsumer));
  };
  decodeFields(wire, field, at(1, meta.graph), at(2, addLibrary),
               at(4, setVersions));
}

/// The init op has been kept in three places, the newest of which counts.
static void findInitOp(WireReader &wire,
                       const std::map<StringRef, Field> &collections,
                       MetaGraph &meta) {
  for (StringRef key : {"legacy_init_op", "saved_model_main_op"})
    if (auto found = collections.find(key);
        found != collections.end() && !found->second.bytes.empty())
      decodeFields(wire, found->second, at(1, [&](const Field &nodes) {
                     meta.initOp = decodeName(wire, nodes);
                   }));
  if (auto entry = meta.signatures.extract("__saved_model_init_op"))
    meta.initOp = entry.mapped().outputs[entry.key()].name;
  meta.signatures.erase("__saved_model_train_op");
}

void decode(WireReader &wire, const Field &field, MetaGraph &meta) {
  auto addOps = [&](const Field &list) {
    decodeFields(wire, list, at(1, [&](const Field &op) {
                   meta.opDefs[decodeName(wire, op)] = op;
                 }));
  };
  auto setInfo = [&](const Field &info) {
    decodeFields(wire, info, at(2, addOps), at(4, meta.tags));
  };
  auto setSaver = [&](const Field &saver) {
    decodeFields(wire, saver, at(3, meta.restoreOp));
  };
  std::map<StringRef, Field> collections;
  decodeFields(
      wire, field, at(1, setInfo),
      at(2, [&](const Field &graph) { decodeGraph(wire, graph, meta); }),
      at(3, setSaver), at(4, collections), at(5, meta.signatures),
      at(7, [&](const Field &) { meta.hasObjects = true; }));
  findInitOp(wire, collections, meta);
}

} // namespace mlird::tf::importer
