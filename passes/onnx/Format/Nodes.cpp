//===- Nodes.cpp - Importing nodes and expanding function calls -----------===//

#include "passes/onnx/Format/GraphImporter.h"

#include "passes/onnx/Format/Attributes.h"
#include "passes/onnx/Format/Limits.h"
#include "passes/onnx/Format/NodeOrder.h"
#include "passes/onnx/IR/OnnxDialect.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mlird::onnx::importer {

/// Whether the node is "onnx.<op_type>", and not "onnx.Custom".
static bool isStandard(const NodeProto &node) {
  return node.domain == defaultDomain && node.overload.empty() &&
         llvm::all_of(node.opType, llvm::isAlnum) &&
         !llvm::is_contained({"Custom", "NoValue", "Yield"}, node.opType);
}

static bool isStandard(const NodeProto &node, StringRef opType) {
  return node.opType == opType && isStandard(node);
}

static LogicalResult checkOpset(const NodeInstance &node,
                                std::optional<int64_t> opset) {
  if (!opset)
    return node.emitError() << "the model imports no opset of the default "
                               "domain; it may be truncated";
  if (*opset < oldestOpset || *opset > newestOpset)
    return node.emitError() << "opset " << *opset << " is not supported, only "
                            << oldestOpset << " to " << newestOpset;
  return success();
}

/// Exporters of classifiers give maps by default, and strings if the training
/// labels were. Their types would be refused later, but with no advice.
static LogicalResult checkClassifierOutputs(const NodeInstance &node,
                                            const BoundAttributes &attributes) {
  if (node.proto.domain != "ai.onnx.ml")
    return success();
  if (node.proto.opType == "ZipMap")
    return node.emitError()
           << "maps are not supported; export the model with "
              "options={'zipmap': False} in skl2onnx, or zipmap=False in "
              "onnxmltools, to get the probabilities as a tensor";
  const AttributeProto *labels = attributes.lookup("classlabels_strings").proto;
  if (labels && !labels->strings.empty())
    return node.emitError()
           << "string labels are not supported; train the model on class "
              "numbers, such as those of scikit-learn's LabelEncoder, and "
              "export it again";
  return success();
}

/// The attributes that become the regions of a registered op, in order.
static SmallVector<StringRef, 2> getRegionNames(const NodeProto &node) {
  if (isStandard(node, "If"))
    return {"then_branch", "else_branch"};
  if (isStandard(node, "Loop") || isStandard(node, "Scan"))
    return {"body"};
  return {};
}

static bool isSubgraph(const AttributeProto &attribute) {
  return attribute.kind == AttributeProto::Kind::Graph &&
         attribute.graphs.size() == 1;
}

Attribute GraphImporter::convertAttribute(const NodeInstance &node,
                                          StringRef name,
                                          const AttributeProto &attribute) {
  auto emitError = [&] {
    return node.emitError() << "attribute '" << name << "': ";
  };
  if (name.empty() || name.starts_with("onnx.") ||
      llvm::is_contained({nodeNameAttrName, domainAttrName, functionAttrName},
                         name)) {
    emitError() << "this name is reserved";
    return {};
  }
  if (attribute.kind == AttributeProto::Kind::Graph ||
      attribute.kind == AttributeProto::Kind::Graphs) {
    emitError() << "is not a graph that this operator can take";
    return {};
  }
  MLIRContext *context = builder.getContext();
  Attribute value = importAttribute(context, attribute, tensors, emitError);
  auto number = dyn_cast_if_present<IntegerAttr>(value);
  if (!number || name != "to" || !isStandard(node.proto, "Cast"))
    return value;
  Type type = importElementType(context, number.getSInt(), emitError);
  return type ? TypeAttr::get(type) : nullptr;
}

std::optional<GraphImporter::Values>
GraphImporter::createConstant(const NodeInstance &node,
                              const BoundAttributes &attributes) {
  if (!node.proto.inputs.empty() || node.proto.outputs.size() != 1 ||
      attributes.size() != 1) {
    node.emitError() << "needs no input, one output and one attribute";
    return std::nullopt;
  }
  auto [name, bound] = attributes.front();
  Attribute attribute = convertAttribute(node, name, *bound.proto);
  if (!attribute)
    return std::nullopt;
  ElementsAttr value = getConstantValue(builder.getNamedAttr(name, attribute),
                                        [&] { return node.emitError(); });
  if (!value)
    return std::nullopt;
  return Values{ConstantOp::create(builder, node.loc, value)};
}

std::optional<GraphImporter::Values>
GraphImporter::createOp(const NodeInstance &node, const Frame &frame,
                        Values inputs, const BoundAttributes &attributes) {
  if (failed(checkClassifierOutputs(node, attributes)))
    return std::nullopt;
  const NodeProto &proto = node.proto;
  bool isCustom = !isStandard(proto);
  OperationState state(node.loc, isCustom ? customOpName.str()
                                          : ("onnx." + proto.opType).str());
  bool isControlFlow = state.name.isRegistered();

  while (!inputs.empty() && !inputs.back())
    inputs.pop_back();
  if (isStandard(proto, "Loop") && inputs.size() < 2)
    inputs.resize(2);
  if (isStandard(proto, "Scan") && *frame.opset < 9 && !inputs.empty()) {
    if (inputs.front()) {
      node.emitError() << "the input 'sequence_lens' is not supported; export "
                          "the model with opset 9 or later";
      return std::nullopt;
    }
    inputs.erase(inputs.begin());
  }
  for (Value input : inputs)
    state.addOperands(input ? input
                            : NoValueOp::create(builder, node.loc,
                                                builder.getNoneType(),
                                                builder.getUnitAttr()));
  for (StringRef output : proto.outputs)
    state.addTypes(output.empty() && !isControlFlow
                       ? Type(builder.getNoneType())
                       : getUnknownTensorType(builder.getContext()));

  SmallVector<StringRef, 2> regionNames = getRegionNames(proto);
  for (StringRef name : regionNames) {
    const AttributeProto *attribute = attributes.lookup(name).proto;
    if (!attribute || !isSubgraph(*attribute)) {
      node.emitError() << "needs a graph as its attribute '" << name << "'";
      return std::nullopt;
    }
  }
  for (auto [name, bound] : attributes) {
    if (isControlFlow && llvm::is_contained(regionNames, name))
      continue;
    if (!isControlFlow && isSubgraph(*bound.proto))
      regionNames.push_back(name);
    else if (Attribute value = convertAttribute(node, name, *bound.proto))
      state.addAttribute(name, value);
    else
      return std::nullopt;
  }
  state.addAttribute(nodeNameAttrName, node.name);
  if (isCustom) {
    state.addAttribute(domainAttrName, builder.getStringAttr(proto.domain));
    state.addAttribute(functionAttrName, builder.getStringAttr(proto.opType));
  }
  if (!isControlFlow && !regionNames.empty())
    state.addAttribute(regionNamesAttrName,
                       builder.getStrArrayAttr(regionNames));
  for (size_t count = regionNames.size(); count > 0; --count)
    state.addRegion();

  Operation *op = builder.create(state);
  // A registered op silently drops a property of the wrong kind.
  for (NamedAttribute attribute : state.attributes) {
    if (isControlFlow && !op->getAttr(attribute.getName())) {
      node.emitError() << "attribute '" << attribute.getName().getValue()
                       << "' has the wrong type";
      return std::nullopt;
    }
  }
  if (!isCustom && getOpset(op) != *frame.opset)
    op->setAttr(opsetAttrName, builder.getI64IntegerAttr(*frame.opset));
  for (auto [name, region] : llvm::zip_equal(regionNames, op->getRegions()))
    if (failed(importSubgraph(node, attributes.lookup(name), region)))
      return std::nullopt;
  return Values(op->getResults());
}

const FunctionProto *GraphImporter::findFunction(const NodeProto &node) const {
  return functions.lookup({node.domain, node.opType, node.overload});
}

size_t GraphImporter::countInnerNodes(const NodeProto &node, unsigned depth) {
  if (depth > maxNesting)
    return 0;
  size_t count = 0;
  auto add = [&](ArrayRef<NodeProto> nodes) {
    for (const NodeProto &inner : nodes)
      count = std::min(count + 1 + countInnerNodes(inner, depth + 1),
                       maxExpandedNodes + 1);
  };
  const FunctionProto *function = findFunction(node);
  if (!function) {
    for (const AttributeProto &attribute : node.attributes)
      if (isSubgraph(attribute))
        add(attribute.graphs.front().nodes);
    return count;
  }
  // The zero ends a recursion, which is reported when it is expanded.
  if (auto [known, isNew] = functionSizes.try_emplace(function, 0); !isNew)
    return known->second;
  add(function->nodes);
  return functionSizes[function] = count;
}

std::optional<GraphImporter::Values>
GraphImporter::expandCall(const NodeInstance &node,
                          const FunctionProto &function, const Frame &caller,
                          const Values &inputs, BoundAttributes attributes) {
  for (const Frame *active = &caller; active; active = active->caller) {
    if (active->function == &function) {
      node.emitError() << "the function calls itself";
      return std::nullopt;
    }
  }
  if (inputs.size() > function.inputs.size() ||
      node.proto.outputs.size() > function.outputs.size()) {
    node.emitError() << "has " << inputs.size() << " inputs and "
                     << node.proto.outputs.size()
                     << " outputs, but the function has "
                     << function.inputs.size() << " and "
                     << function.outputs.size();
    return std::nullopt;
  }

  Frame frame{function.opset ? function.opset : model.opset, &function, &node,
              &caller, std::move(attributes)};
  Scope scope(frame);
  for (const AttributeProto &attribute : function.defaults)
    frame.attributes.insert({attribute.name, {&attribute, &scope}});
  for (auto [index, name] : llvm::enumerate(function.inputs)) {
    if (failed(scope.define(name,
                            index < inputs.size() ? inputs[index] : Value()))) {
      node.emitError() << "the function has two inputs named '" << name << "'";
      return std::nullopt;
    }
  }
  llvm::SaveAndRestore expanding(isExpandingCall, true);
  if (failed(importNodes(function.nodes, scope)))
    return std::nullopt;

  Values outputs;
  for (auto [used, name] : llvm::zip(node.proto.outputs, function.outputs)) {
    outputs.push_back(scope.lookup(name).value_or(Value()));
    if (!outputs.back() && !used.empty()) {
      node.emitError() << "nothing gives the function's output '" << name
                       << "' a value";
      return std::nullopt;
    }
  }
  return outputs;
}

LogicalResult GraphImporter::importNode(const NodeInstance &node,
                                        Scope &scope) {
  const NodeProto &proto = node.proto;
  llvm::SaveAndRestore nested(nesting, nesting + 1);
  if (nesting > maxNesting)
    return node.emitError() << "subgraphs and function calls nest more than "
                            << maxNesting << " deep";
  // Looking ahead refuses such a model before it is built.
  const FunctionProto *function = findFunction(proto);
  expandedNodes += isExpandingCall;
  if (expandedNodes + (function ? countInnerNodes(proto, nesting) : 0) >
      maxExpandedNodes)
    return emitError(file) << "the model's functions expand to more than "
                           << maxExpandedNodes << " nodes";
  if (proto.opType.empty())
    return node.emitError() << "has no operator";

  Values inputs;
  for (StringRef name : proto.inputs) {
    std::optional<Value> input = name.empty() ? Value() : scope.lookup(name);
    if (!input)
      return node.emitError()
             << "nothing gives its input '" << name << "' a value";
    inputs.push_back(*input);
  }
  std::optional<BoundAttributes> attributes = scope.bindAttributes(node);
  if (!attributes)
    return failure();

  const Frame &frame = scope.getFrame();
  std::optional<Values> outputs;
  if (function)
    outputs =
        expandCall(node, *function, frame, inputs, std::move(*attributes));
  else if (isStandard(proto) && failed(checkOpset(node, frame.opset)))
    return failure();
  else if (isStandard(proto, "Constant"))
    outputs = createConstant(node, *attributes);
  else
    outputs = createOp(node, frame, std::move(inputs), *attributes);
  if (!outputs)
    return failure();

  for (auto [name, value] : llvm::zip_equal(proto.outputs, *outputs))
    if (failed(scope.define(name, value)))
      return node.emitError() << "its output '" << name << "' is defined twice";
  return success();
}

LogicalResult GraphImporter::importNodes(ArrayRef<NodeProto> nodes,
                                         Scope &scope) {
  NodeOrder order = orderNodes(nodes);
  if (!order.cycle.empty()) {
    InFlightDiagnostic error =
        NodeInstance(*order.cycle.front(), scope, file).emitError();
    error << "is in a cycle: it needs its own output";
    if (order.cycle.size() > 1)
      error << ", through node '"
            << NodeInstance(*order.cycle[1], scope, file).name.getValue()
            << "'";
    return error;
  }
  for (const NodeProto *node : order.nodes)
    if (failed(importNode(NodeInstance(*node, scope, file), scope)))
      return failure();
  return success();
}

} // namespace mlird::onnx::importer
