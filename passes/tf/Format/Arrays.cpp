//===- Arrays.cpp - TensorFlow 1's arrays as tensor lists -----------------===//
//
// An array is a handle to mutable storage, and a dummy "flow" that orders the
// ops on it. Here the flow carries a list, and the handle is not needed:
//
//   flow = TensorArrayWriteV3(handle, index, item, flow)
//
// becomes
//
//   %new = "tf.TensorListSetItem"(%list, %index, %item)
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/Body.h"

#include "passes/tf/Format/Types.h"
#include "passes/tf/IR/Types.h"

using namespace mlir;

namespace mlird::tf::importer {

namespace {
struct ArrayOp {
  StringLiteral name, listOp;
  /// The inputs to pass after the list. Input 0, the handle, stands for the
  /// shape of the items. The flow is the last input.
  SmallVector<unsigned, 2> operands;
  unsigned inputCount;
  bool writes;
};
} // namespace

static const ArrayOp *findArrayOp(StringRef name) {
  static const ArrayOp ops[] = {
      {"TensorArrayGatherV3", "tf.TensorListGather", {1, 0}, 3, false},
      {"TensorArrayReadV3", "tf.TensorListGetItem", {1, 0}, 3, false},
      {"TensorArrayScatterV3",
       "tf.TensorListScatterIntoExistingList",
       {2, 1},
       4,
       true},
      {"TensorArraySizeV3", "tf.TensorListLength", {}, 2, false},
      {"TensorArrayWriteV3", "tf.TensorListSetItem", {1, 2}, 4, true}};
  const ArrayOp *found =
      llvm::find_if(ops, [&](const ArrayOp &op) { return op.name == name; });
  return found == std::end(ops) ? nullptr : found;
}

LogicalResult BodyImporter::refuseArrayUse(const Node &node) const {
  return graph.emitError(node)
         << "this " << node.getOp()
         << " uses a TensorArray in a way that a tensor list cannot express; "
            "call tf.compat.v1.enable_control_flow_v2() before you build the "
            "graph, and export it again";
}

/// As the ops on lists take it: -1 for an unknown size or rank.
static Value buildItemShape(OpBuilder &b, Location loc, const Node &array) {
  const AttrValue *shapes = array.find("element_shape", AttrValue::Shapes);
  Attribute value = DenseElementsAttr::get(
      RankedTensorType::get({}, b.getI32Type()), int32_t(-1));
  if (shapes && shapes->shapes.front().isRanked)
    value = b.getI32TensorAttr(
        llvm::map_to_vector(shapes->shapes.front().sizes, [](int64_t size) {
          return llvm::isInt<32>(size) ? int32_t(size) : -1;
        }));
  return b
      .create(loc, b.getStringAttr("tf.Const"), {},
              cast<TypedAttr>(value).getType(), b.getNamedAttr("value", value))
      ->getResult(0);
}

bool BodyImporter::usesArray(const Node &node) const {
  return node.getOp() == "TensorArrayV3" ||
         llvm::any_of(node.inputs,
                      [&](Edge input) { return lookup(input).array; });
}

bool BodyImporter::waitsForArrayWrite(const Node &node) const {
  return llvm::any_of(node.controls, [&](unsigned control) {
    const ArrayOp *op = findArrayOp(graph.nodes[control].getOp());
    return op && op->writes;
  });
}

LogicalResult BodyImporter::importArrayOp(unsigned index) {
  const Node &node = graph.nodes[index];
  Location loc = graph.locate(node);
  const AttrValue *item = node.find("dtype", AttrValue::Type);
  if (node.getOp() == "TensorArrayV3" && node.inputs.size() == 1 && item) {
    TensorType items = UnrankedTensorType::get(
        getElementType(b.getContext(), item->numbers.front()));
    Type type =
        RankedTensorType::get({}, VariantType::get(b.getContext(), items));
    Operation *list = b.create(
        loc, b.getStringAttr("tf.TensorListReserve"),
        {buildItemShape(b, loc, node), read(node.inputs.front(), loc)}, type);
    outputs[index].assign(node.outputTypes.size(),
                          {.value = list->getResult(0), .array = &node});
    return success();
  }

  const ArrayOp *op = findArrayOp(node.getOp());
  if (!op || node.inputs.size() != op->inputCount ||
      node.outputTypes.size() != 1 || !lookup(node.inputs.back()).array)
    return refuseArrayUse(node);
  Output flow = lookup(node.inputs.back());
  SmallVector<Value> operands = {flow.value};
  for (unsigned input : op->operands)
    operands.push_back(input ? read(node.inputs[input], loc)
                             : buildItemShape(b, loc, *flow.array));
  Operation *made =
      b.create(loc, b.getStringAttr(op->listOp), operands,
               op->writes ? flow.value.getType() : getResultTypes(node)[0]);
  if (const AttrValue *grows =
          flow.array->find("dynamic_size", AttrValue::Bool);
      grows && op->listOp == "tf.TensorListSetItem")
    made->setAttr("resize_if_index_out_of_bounds",
                  b.getBoolAttr(grows->numbers.front()));
  outputs[index].push_back({.value = made->getResult(0),
                            .array = op->writes ? flow.array : nullptr});
  return success();
}

} // namespace mlird::tf::importer
