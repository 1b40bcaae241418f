//===- ModuleImporter.cpp - A meta graph as a module ----------------------===//

#include "passes/tf/Format/ModuleImporter.h"

#include "passes/tf/Format/Body.h"
#include "passes/tf/Format/InitOp.h"
#include "passes/tf/Format/Types.h"
#include "passes/tf/IR/Types.h"

using namespace mlir;

namespace mlird::tf::importer {

ModuleImporter::ModuleImporter(const MetaGraph &meta, WireReader &wire,
                               const Folder &folder, ModuleOp module)
    : meta(meta), folder(folder), module(module),
      b(OpBuilder::atBlockEnd(module.getBody())), library(meta, wire, folder),
      tensors(module.getContext()),
      variables(meta, folder, library, tensors, symbols) {}

std::optional<Graph> ModuleImporter::findGraph(StringRef key,
                                               const SignatureDef &signature) {
  for (const auto *side : {&signature.inputs, &signature.outputs})
    for (const auto &[name, info] : *side)
      if (info.name.empty()) {
        folder.emitError() << "'" << name << "' of signature '" << key
                           << "' is a sparse or composite tensor; give the "
                              "signature its dense parts instead";
        return std::nullopt;
      }
  Graph graph(library, meta.graph);
  for (const auto &[name, input] : signature.inputs)
    if (failed(graph.addArgument(input.name)))
      return std::nullopt;
  for (const auto &[name, output] : signature.outputs)
    if (failed(graph.addResult(output.name)))
      return std::nullopt;
  if (failed(graph.complete()))
    return std::nullopt;
  return graph;
}

LogicalResult ModuleImporter::addVariables(const Graph &graph) {
  for (const Node &node : graph.nodes)
    if (node.def && isVariable(*node.def) && failed(variables.add(node, b)))
      return failure();
  return success();
}

func::FuncOp ModuleImporter::addFunction(StringRef name, Location loc) {
  auto function = func::FuncOp::create(b, loc, name, b.getFunctionType({}, {}));
  function.addEntryBlock();
  return function;
}

FlatSymbolRefAttr ModuleImporter::findFunction(StringRef name) {
  const FunctionDef *function = library.findFunction(name);
  if (!function)
    return {};
  FlatSymbolRefAttr &symbol = functions[function];
  if (!symbol)
    symbol = FlatSymbolRefAttr::get(b.getContext(), symbols.takeUnique(name));
  return symbol;
}

/// The function's block has the graph's arguments. The variables of the main
/// graph become further ones.
LogicalResult ModuleImporter::importBody(Graph &graph, func::FuncOp function,
                                         ArrayRef<int64_t> resultTypes,
                                         bool bindsVariables) {
  Block &block = function.front();
  auto finder = [&](StringRef name) { return findFunction(name); };
  BodyImporter body(graph, library, tensors, finder,
                    OpBuilder::atBlockEnd(&block));
  for (BlockArgument argument : block.getArguments())
    body.bind(argument.getArgNumber(), argument);
  SmallVector<DictionaryAttr> attributes(block.getNumArguments());
  DenseMap<Operation *, Value> handles;
  for (auto [index, node] : llvm::enumerate(graph.nodes)) {
    if (!bindsVariables || !node.def || !isVariable(*node.def))
      continue;
    GlobalTensorOp global = variables.lookup(*node.def);
    Value &handle = handles[global];
    if (!handle) {
      auto type =
          ResourceType::get(b.getContext(), cast<TensorType>(global.getType()));
      handle =
          block.addArgument(RankedTensorType::get({}, type), global.getLoc());
      attributes.push_back(b.getDictionaryAttr(
          b.getNamedAttr(boundInputAttrName,
                         FlatSymbolRefAttr::get(global.getSymNameAttr()))));
    }
    body.bind(index, handle);
  }

  FailureOr<SmallVector<Value>> results = body.run(resultTypes);
  if (failed(results))
    return failure();
  auto end = OpBuilder::atBlockEnd(&block);
  func::ReturnOp::create(end, function.getLoc(), *results);
  function.setFunctionType(b.getFunctionType(block.getArgumentTypes(),
                                             ValueRange(*results).getTypes()));
  function.setAllArgAttrs(attributes);
  return success();
}

LogicalResult ModuleImporter::importSignature(StringRef key,
                                              const SignatureDef &signature,
                                              Graph &graph) {
  const Locations &locations = library.getLocations();
  func::FuncOp function =
      addFunction(key, NameLoc::get(b.getStringAttr(key), folder.locate()));
  for (const auto &[name, input] : signature.inputs)
    function.front().addArgument(
        getTensorType(input.shape.value_or(Shape{.isRanked = false}),
                      getElementType(b.getContext(), input.type)),
        locations.locate(input.name.rsplit(':').first, /*function=*/""));
  SmallVector<int64_t> resultTypes;
  for (const auto &[name, output] : signature.outputs)
    resultTypes.push_back(output.type);
  if (failed(importBody(graph, function, resultTypes, /*bindsVariables=*/true)))
    return failure();

  auto getPaths = [&](const std::map<StringRef, TensorInfo> &ports) {
    return llvm::map_to_vector(ports, [&](const auto &port) {
      return b.getDictionaryAttr(b.getNamedAttr("tf_saved_model.index_path",
                                                b.getStrArrayAttr(port.first)));
    });
  };
  SmallVector<DictionaryAttr> arguments;
  function.getAllArgAttrs(arguments);
  llvm::copy(getPaths(signature.inputs), arguments.begin());
  function.setAllArgAttrs(arguments);
  function.setAllResultAttrs(getPaths(signature.outputs));
  function->setAttr(exportedNamesAttrName, b.getStrArrayAttr(key));
  return success();
}

LogicalResult ModuleImporter::importInitializer(Graph &graph) {
  std::string name = symbols.takeUnique("__tf_saved_model_session_initializer");
  Location loc = library.getLocations().locate(meta.initOp, /*function=*/"");
  SessionInitializerOp::create(
      b, loc, b.getArrayAttr(FlatSymbolRefAttr::get(b.getContext(), name)));
  func::FuncOp function = addFunction(name, loc);
  function->setAttr(exportedNamesAttrName, b.getStrArrayAttr(StringRef(name)));
  function->setAttr("tf_saved_model.initializer_type",
                    b.getStringAttr("init_op"));
  return importBody(graph, function, {}, /*bindsVariables=*/true);
}

LogicalResult ModuleImporter::importFunction(const FunctionDef &def,
                                             FlatSymbolRefAttr symbol) {
  std::optional<Graph> graph = Graph::ofFunction(library, def);
  if (!graph)
    return failure();
  func::FuncOp function = addFunction(
      symbol.getValue(), NameLoc::get(symbol.getAttr(), folder.locate()));
  function.setPrivate();
  for (auto [index, input] : llvm::enumerate(def.signature.inputs)) {
    const AttrValue *shapes = nullptr;
    if (auto own = def.argumentAttributes.find(index);
        own != def.argumentAttributes.end())
      shapes = findAttribute(own->second, "_output_shapes", AttrValue::Shapes);
    function.front().addArgument(
        getTensorType(shapes ? shapes->shapes.front()
                             : Shape{.isRanked = false},
                      getElementType(b.getContext(), input.type)),
        library.getLocations().locate(input.name, def.signature.name));
  }
  auto resultTypes = llvm::map_to_vector(
      def.signature.outputs, [](const ArgDef &output) { return output.type; });
  return importBody(*graph, function, resultTypes, /*bindsVariables=*/false);
}

LogicalResult ModuleImporter::run() {
  module->setAttr("tf_saved_model.semantics", b.getUnitAttr());
  module->setAttr(
      "tf.versions",
      b.getDictionaryAttr(
          {b.getNamedAttr("bad_consumers", b.getArrayAttr({})),
           b.getNamedAttr("min_consumer",
                          b.getI32IntegerAttr(meta.minConsumer)),
           b.getNamedAttr("producer", b.getI32IntegerAttr(meta.producer))}));

  std::vector<Graph> graphs;
  graphs.reserve(meta.signatures.size());
  for (const auto &[key, signature] : meta.signatures) {
    if (!symbols.tryTake(key))
      return folder.emitError() << "a signature has no name; give it one";
    std::optional<Graph> graph = findGraph(key, signature);
    if (!graph)
      return failure();
    graphs.push_back(*std::move(graph));
  }
  std::optional<Graph> init =
      findNeededInitializers(meta, library, variables, graphs);
  if (!init)
    return failure();
  for (const Graph &graph : graphs)
    if (failed(addVariables(graph)))
      return failure();
  if (failed(addVariables(*init)) || failed(variables.finish()) ||
      (!init->targets.empty() && failed(importInitializer(*init))))
    return failure();

  for (auto [entry, graph] : llvm::zip_equal(meta.signatures, graphs))
    if (failed(importSignature(entry.first, entry.second, graph)))
      return failure();
  // Each function may add others.
  for (size_t next = 0; next < functions.size(); ++next)
    if (auto [def, symbol] = functions.begin()[next];
        failed(importFunction(*def, symbol)))
      return failure();
  return success();
}

} // namespace mlird::tf::importer
