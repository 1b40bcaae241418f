//===- Body.cpp - A graph's nodes as the ops of a function ----------------===//

#include "passes/tf/Format/Body.h"

#include "passes/tf/Format/Restore.h"
#include "passes/tf/Format/Types.h"
#include "passes/tf/IR/Ops.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mlird::tf::importer {

void BodyImporter::bind(unsigned node, Value value) {
  const Node &source = graph.nodes[node];
  outputs[node].assign(std::max<size_t>(source.outputTypes.size(), 1),
                       {value, source.getOp().starts_with("Variable")});
}

Value BodyImporter::read(Edge edge, Location loc) {
  auto [value, isReference, array] = lookup(edge);
  if (!isReference)
    return value;
  Type type =
      cast<ResourceType>(getElementTypeOrSelf(value)).getSubtypes().front();
  return b.create(loc, b.getStringAttr("tf.ReadVariableOp"), value, type)
      ->getResult(0);
}

/// The type of an unknown op's result is a guess, until a use tells it.
void BodyImporter::settleType(Edge edge, int64_t type) {
  const Node &source = graph.nodes[edge.node];
  auto [value, isReference, array] = lookup(edge);
  if (source.def && !source.op && !isReference && !array && type != Unknown)
    value.setType(cast<TensorType>(value.getType())
                      .clone(getElementType(b.getContext(), type)));
}

SmallVector<Type> BodyImporter::getResultTypes(const Node &node) {
  MLIRContext *context = b.getContext();
  auto findType = [&](StringRef name) -> Type {
    const AttrValue *type = node.find(name, AttrValue::Type);
    return type ? getElementType(context, type->numbers.front()) : Type();
  };
  const AttrValue *shapes = node.find("_output_shapes", AttrValue::Shapes);
  if (shapes && shapes->shapes.size() != node.outputTypes.size())
    shapes = nullptr;

  SmallVector<Type> types;
  for (auto [index, type] : llvm::enumerate(node.outputTypes)) {
    Type element = getElementType(context, type);
    if (!node.op)
      element = findType("T") ? findType("T") : b.getF32Type();
    else if (Type item = findType("element_dtype"); item && type == Variant)
      element =
          VariantType::get(context, TensorType(UnrankedTensorType::get(item)));
    types.push_back(getTensorType(
        shapes ? shapes->shapes[index] : Shape{.isRanked = false}, element));
  }
  return types;
}

/// The dialect has one op for a stateless branch or loop and for the other.
LogicalResult BodyImporter::nameOp(const Node &node, std::string &name,
                                   NamedAttrList &attributes) {
  StringRef op = name;
  if (library.findFunction(op)) {
    attributes.set("f", findFunction(op));
    name = "LegacyCall";
    return success();
  }
  bool isStateless = op.consume_front("Stateless");
  if (llvm::is_contained({"Case", "If", "While"}, op)) {
    attributes.set("is_stateless", b.getBoolAttr(isStateless));
    if (op == "While" && node.find("output_shapes", AttrValue::Shapes))
      attributes.set("shape_invariant", b.getUnitAttr());
    name = op.str();
    return success();
  }
  auto isPlain = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '>';
  };
  if (name.empty() || !llvm::all_of(name, isPlain) ||
      (OperationName("tf." + name, b.getContext()).isRegistered() &&
       !op.ends_with("PartitionedCall")))
    return graph.emitError(node) << "the graph is damaged: '" << name
                                 << "' is neither an op nor a function";
  return success();
}

LogicalResult BodyImporter::importOp(unsigned index,
                                     const std::optional<ResourceTwin> &twin) {
  const Node &node = graph.nodes[index];
  Location loc = graph.locate(node);
  FailureOr<NamedAttrList> attributes =
      convertAttributes(node, loc, tensors, findFunction);
  std::string name = twin ? twin->name : node.getOp().str();
  if (failed(attributes) || failed(nameOp(node, name, *attributes)))
    return failure();

  // The types of the last inputs, for a call, a branch or a loop.
  if (const AttrValue *types =
          node.find(name == "While" ? "T" : "Tin", AttrValue::Type))
    for (auto [input, type] :
         llvm::zip(llvm::reverse(node.inputs), llvm::reverse(types->numbers)))
      settleType(input, type);
  SmallVector<Value> operands;
  for (auto [position, input] : llvm::enumerate(node.inputs)) {
    bool isWritten = twin && position < twin->variableCount;
    operands.push_back(isWritten ? lookup(input).value : read(input, loc));
  }

  SmallVector<Type> types;
  if (!twin || !twin->givesVariable)
    types = getResultTypes(node);
  if (auto value = dyn_cast_if_present<ElementsAttr>(attributes->get("value"));
      value && name == "Const" && types.size() == 1)
    types[0] = value.getShapedType().clone(getElementTypeOrSelf(types[0]));
  Operation *op = b.create(loc, b.getStringAttr("tf." + name), operands, types,
                           attributes->getAttrs());
  for (Value result : op->getResults())
    outputs[index].push_back({result});
  if (twin && twin->givesVariable)
    outputs[index].assign(node.outputTypes.size(), lookup(node.inputs.front()));
  return success();
}

LogicalResult BodyImporter::importNode(unsigned index) {
  const Node &node = graph.nodes[index];
  StringRef op = node.getOp();
  if (waitsForArrayWrite(node))
    return refuseArrayUse(node);
  if (!outputs[index].empty() || (op == "NoOp" && node.outputTypes.empty()))
    return success();
  if (op == "Placeholder" || op == "PlaceholderV2")
    return graph.emitError(node)
           << "a signature needs this placeholder, but does not have it as an "
              "input; add it to the signature's inputs";
  if (isVariable(*node.def))
    return graph.emitError(node)
           << "a variable that is made inside a function is not supported; "
              "make it outside, and let the function capture it";

  Output first = node.inputs.empty() ? Output() : lookup(node.inputs.front());
  if (getRole(node) != Role::None ||
      (op == "PlaceholderWithDefault" && first.value) ||
      ((first.isReference || first.array) &&
       (op == "Identity" || op == "RefIdentity"))) {
    outputs[index].assign(node.outputTypes.size(), first);
    return success();
  }
  if (usesArray(node))
    return importArrayOp(index);
  return importOp(index,
                  first.isReference ? findResourceTwin(op) : std::nullopt);
}

Type BodyImporter::getJoinedType(const Join &join) {
  const Output &first = lookup(join.values[0]);
  return first.array ? first.value.getType()
                     : getResultTypes(graph.nodes[join.merge]).front();
}

void BodyImporter::bindJoins(const Construct &construct, ValueRange values) {
  for (auto [join, value] : llvm::zip_equal(construct.joins, values)) {
    value.setType(getJoinedType(join));
    outputs[join.merge].assign(
        1, {.value = value, .array = lookup(join.values[0]).array});
  }
}

/// Turns the Switch and Merge nodes of a branch into
///
///   %merged = "tf.IfRegion"(%predicate) ({ ... "tf.Yield"(%a) }, { ... })
LogicalResult BodyImporter::importBranch(unsigned index) {
  const Construct &branch = schedule.constructs[index];
  Location loc = graph.locate(graph.nodes[branch.joins.front().merge]);
  // The types are known once the regions are there.
  SmallVector<Type> types(branch.joins.size(), b.getNoneType());
  auto op = IfRegionOp::create(b, loc, types, read(*branch.condition, loc),
                               b.getBoolAttr(false), nullptr, nullptr);
  for (unsigned side : {0, 1}) {
    OpBuilder::InsertionGuard guard(b);
    b.createBlock(side ? &op.getThenBranch() : &op.getElseBranch());
    if (failed(importSteps({index, side})))
      return failure();
    SmallVector<Value> results;
    for (const Join &join : branch.joins) {
      settleType(join.values[side], graph.nodes[join.merge].outputTypes[0]);
      results.push_back(read(join.values[side], loc));
    }
    YieldOp::create(b, loc, results);
  }
  bindJoins(branch, op.getResults());
  return success();
}

/// Turns the nodes of a loop's frame into a tf.WhileRegion. A Merge stands for
/// an argument of each region in turn, and then for the loop's result.
LogicalResult BodyImporter::importLoop(unsigned index) {
  const Construct &loop = schedule.constructs[index];
  Location loc = graph.locate(graph.nodes[loop.condition->node]);
  SmallVector<Value> initial;
  SmallVector<Type> types;
  for (const Join &join : loop.joins) {
    initial.push_back(read(join.values[0], loc));
    types.push_back(getJoinedType(join));
  }
  auto op =
      WhileRegionOp::create(b, loc, types, initial, ArrayRef<NamedAttribute>());
  op.setIsStateless(false);
  op.setShapeInvariant(true);
  for (unsigned side : {Place::Condition, Place::Body}) {
    OpBuilder::InsertionGuard guard(b);
    bindJoins(loop, b.createBlock(&op->getRegion(side), {}, types,
                                  SmallVector<Location>(types.size(), loc))
                        ->getArguments());
    if (failed(importSteps({index, side})))
      return failure();
    SmallVector<Value> yielded;
    if (side == Place::Condition)
      yielded.push_back(read(*loop.condition, loc));
    else
      for (const Join &join : loop.joins)
        yielded.push_back(read(join.values[1], loc));
    YieldOp::create(b, loc, yielded);
  }
  bindJoins(loop, op.getResults());
  return success();
}

LogicalResult BodyImporter::importSteps(Place place) {
  for (auto [isConstruct, index] : schedule.steps[place.construct][place.side])
    if (failed(!isConstruct                        ? importNode(index)
               : schedule.constructs[index].isLoop ? importLoop(index)
                                                   : importBranch(index)))
      return failure();
  return success();
}

FailureOr<SmallVector<Value>> BodyImporter::run(ArrayRef<int64_t> resultTypes) {
  std::optional<Schedule> made = makeSchedule(graph);
  if (!made)
    return failure();
  schedule = *std::move(made);
  if (failed(importSteps({})))
    return failure();
  SmallVector<Value> results;
  for (auto [edge, type] : llvm::zip_equal(graph.results, resultTypes)) {
    if (lookup(edge).array)
      return refuseArrayUse(graph.nodes[edge.node]);
    settleType(edge, type);
    results.push_back(read(edge, graph.locate(graph.nodes[edge.node])));
  }
  return results;
}

} // namespace mlird::tf::importer
