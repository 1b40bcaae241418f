//===- Graphs.cpp - Importing graphs and their signatures -----------------===//

#include "passes/onnx/Format/GraphImporter.h"

#include "passes/onnx/IR/OnnxDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mlird::onnx::importer {

/// The inputs that a caller gives: those without an initializer.
static SmallVector<const ValueInfoProto *>
getParameters(const GraphProto &graph) {
  DenseSet<StringRef> initialized;
  for (const TensorProto &tensor : graph.initializers)
    initialized.insert(tensor.name);
  for (const SparseTensorProto &tensor : graph.sparseInitializers)
    initialized.insert(tensor.values.name);
  SmallVector<const ValueInfoProto *> parameters;
  for (const ValueInfoProto &input : graph.inputs)
    if (!initialized.contains(input.name))
      parameters.push_back(&input);
  return parameters;
}

/// The name of an input or output, and its symbolic sizes as in "0:N,2:width".
static Attribute describe(Builder &builder, const ValueInfoProto &value) {
  NamedAttrList attributes;
  attributes.set(valueNameAttrName, builder.getStringAttr(value.name));
  SmallVector<std::string> symbols;
  if (value.type.shape)
    for (auto [axis, dimension] : llvm::enumerate(*value.type.shape))
      if (!dimension.symbol.empty())
        symbols.push_back((Twine(axis) + ":" + dimension.symbol).str());
  if (!symbols.empty())
    attributes.set(dimParamsAttrName,
                   builder.getStringAttr(llvm::join(symbols, ",")));
  return attributes.getDictionary(builder.getContext());
}

/// Sequences and optionals exist only inside a model.
static LogicalResult checkPort(const TypeProto &type, ErrorEmitter emitError) {
  if (type.kind == TypeProto::Kind::Sequence)
    return emitError() << "sequences are not supported as a model's inputs or "
                          "outputs; export the model with a tensor for each "
                          "item, or with the items stacked";
  if (type.kind == TypeProto::Kind::Optional)
    return emitError()
           << "optionals are not supported as a model's inputs or outputs; "
              "export the model with a tensor in this place, or without it";
  return success();
}

Location GraphImporter::getLoc(StringRef name) {
  return NameLoc::get(builder.getStringAttr(name), file);
}

InFlightDiagnostic GraphImporter::emitValueError(StringRef role,
                                                 StringRef name) {
  return emitError(getLoc(name)) << role << " '" << name << "': ";
}

LogicalResult GraphImporter::importInitializers(const GraphProto &graph,
                                                Scope &scope) {
  auto define = [&](StringRef name, const auto &tensor) -> LogicalResult {
    auto emitError = [&] { return emitValueError("initializer", name); };
    ElementsAttr value = tensors.convert(tensor, emitError);
    if (!value)
      return failure();
    if (failed(scope.define(name,
                            ConstantOp::create(builder, getLoc(name), value))))
      return emitError() << "is defined twice";
    return success();
  };
  for (const TensorProto &tensor : graph.initializers)
    if (failed(define(tensor.name, tensor)))
      return failure();
  for (const SparseTensorProto &tensor : graph.sparseInitializers)
    if (failed(define(tensor.values.name, tensor)))
      return failure();
  return success();
}

std::optional<GraphImporter::Values>
GraphImporter::importGraph(const GraphProto &graph, Scope &scope,
                           Block &block) {
  for (const ValueInfoProto *input : getParameters(graph)) {
    auto emitError = [&] { return emitValueError("input", input->name); };
    TensorType type = importType(builder.getContext(), input->type, emitError);
    if (!type)
      return std::nullopt;
    if (&graph != &*model.graph) {
      // The shape of a carried value may change from one trip to the next.
      type = UnrankedTensorType::get(type.getElementType());
    } else if (failed(checkPort(input->type, emitError))) {
      return std::nullopt;
    } else if (isa<UnknownType>(type.getElementType())) {
      emitError() << "has no element type";
      return std::nullopt;
    }
    Value argument = block.addArgument(type, getLoc(input->name));
    if (failed(scope.define(input->name, argument))) {
      emitError() << "is defined twice";
      return std::nullopt;
    }
  }

  builder.setInsertionPointToEnd(&block);
  if (failed(importInitializers(graph, scope)) ||
      failed(importNodes(graph.nodes, scope)))
    return std::nullopt;

  Values outputs;
  for (const ValueInfoProto &output : graph.outputs) {
    if (!outputs.emplace_back(scope.lookup(output.name).value_or(Value()))) {
      emitValueError("output", output.name) << "nothing gives it a value";
      return std::nullopt;
    }
  }
  return outputs;
}

LogicalResult GraphImporter::importSubgraph(const NodeInstance &node,
                                            BoundAttribute attribute,
                                            Region &region) {
  OpBuilder::InsertionGuard guard(builder);
  Scope scope(attribute.scope->getFrame(), attribute.scope);
  std::optional<Values> outputs = importGraph(attribute.proto->graphs.front(),
                                              scope, region.emplaceBlock());
  if (!outputs)
    return failure();
  YieldOp::create(builder, node.loc, *outputs);
  return success();
}

LogicalResult GraphImporter::applyDeclaredType(const ValueInfoProto &output,
                                               Value value) {
  auto emitError = [&] { return emitValueError("output", output.name); };
  TensorType declared =
      importType(builder.getContext(), output.type, emitError);
  if (!declared || failed(checkPort(output.type, emitError)))
    return failure();
  Type element = declared.getElementType();
  Type known = cast<TensorType>(value.getType()).getElementType();
  if (!isa<UnknownType>(known)) {
    if (known != element && !isa<UnknownType>(element))
      return emitError() << "is declared as " << element << ", but is "
                         << known;
    return success();
  }
  if (declared.hasRank())
    declared = RankedTensorType::get(
        SmallVector<int64_t>(declared.getRank(), ShapedType::kDynamic),
        element);
  value.setType(declared);
  return success();
}

LogicalResult GraphImporter::importInto(ModuleOp module) {
  for (const FunctionProto &function : model.functions)
    if (!functions
             .try_emplace({function.domain, function.name, function.overload},
                          &function)
             .second)
      return emitValueError("function", function.name) << "is defined twice";

  builder.setInsertionPointToEnd(module.getBody());
  auto main = func::FuncOp::create(builder, file, "main",
                                   builder.getFunctionType({}, {}));
  if (model.opset >= oldestOpset && model.opset <= newestOpset)
    main->setAttr(opsetAttrName, builder.getI64IntegerAttr(*model.opset));

  const GraphProto &graph = *model.graph;
  Frame frame{model.opset};
  Scope scope(frame);
  Block &block = *main.addEntryBlock();
  std::optional<Values> outputs = importGraph(graph, scope, block);
  if (!outputs)
    return failure();

  SmallVector<Attribute> inputAttrs, outputAttrs;
  for (const ValueInfoProto *input : getParameters(graph))
    inputAttrs.push_back(describe(builder, *input));
  for (auto [output, value] : llvm::zip_equal(graph.outputs, *outputs)) {
    if (failed(applyDeclaredType(output, value)))
      return failure();
    outputAttrs.push_back(describe(builder, output));
  }
  auto returnOp = func::ReturnOp::create(builder, file, *outputs);
  main.setFunctionType(builder.getFunctionType(block.getArgumentTypes(),
                                               returnOp.getOperandTypes()));
  main.setAllArgAttrs(inputAttrs);
  main.setAllResultAttrs(outputAttrs);
  return success();
}

} // namespace mlird::onnx::importer
