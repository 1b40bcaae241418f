//===- ImportSubgraph.cpp - A subgraph as a function ----------------------===//

#include "passes/tflite/Format/ImportSubgraph.h"

#include "passes/tflite/Format/Options.h"
#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/CustomOptions.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/IR/Resources.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tflite::file {
namespace {

class SubgraphImporter {
public:
  SubgraphImporter(ArrayRef<TensorInfo> tensors, ImportedModel &model)
      : tensors(tensors), model(model), builder(model.file.getContext()),
        values(tensors.size()), isStateTaken(tensors.size()) {}

  LogicalResult run(const schema::Subgraph &subgraph, func::FuncOp function);

private:
  LogicalResult checkIndices(ArrayRef<int32_t> indices);
  Location locate(ArrayRef<int32_t> indices);
  LogicalResult define(ArrayRef<int32_t> indices, ValueRange results);
  void addNotes(Operation *op, ArrayRef<int32_t> indices);
  FailureOr<Value> useSparse(int32_t index);
  FailureOr<Value> use(int32_t index, bool isState = false);
  LogicalResult importOperator(const schema::Operator &source);
  LogicalResult importOperands(const schema::Operator &source,
                               const OperatorInfo &info, OperationState &state,
                               NamedAttrList &options);
  LogicalResult importIntermediates(const schema::Operator &source,
                                    const OperatorInfo &info, Location location,
                                    NamedAttrList &options);
  LogicalResult addCall(OperationState &state, Attribute subgraph, bool isLoop);

  ArrayRef<TensorInfo> tensors;
  ImportedModel &model;
  OpBuilder builder;
  /// By tensor.
  std::vector<Value> values;
  std::vector<bool> isStateTaken;
  Value none;
};

} // namespace

LogicalResult SubgraphImporter::checkIndices(ArrayRef<int32_t> indices) {
  for (int32_t index : indices)
    if (size_t(index) >= tensors.size())
      return emitError(model.file)
             << "an op names tensor " << index << ", but its subgraph has "
             << tensors.size();
  return success();
}

Location SubgraphImporter::locate(ArrayRef<int32_t> indices) {
  return locateTensors(
      llvm::map_to_vector(indices,
                          [&](int32_t index) { return tensors[index].name; }),
      model.file);
}

LogicalResult SubgraphImporter::define(ArrayRef<int32_t> indices,
                                       ValueRange results) {
  for (auto [index, value] : llvm::zip_equal(indices, results)) {
    if (values[index] || tensors[index].sparsity ||
        !model.buffers[tensors[index].buffer].empty())
      return emitError(model.file) << "tensor '" << tensors[index].name
                                   << "' gets its value in two places";
    values[index] = value;
  }
  return success();
}

void SubgraphImporter::addNotes(Operation *op, ArrayRef<int32_t> indices) {
  if (llvm::all_of(indices,
                   [&](int32_t index) { return tensors[index].notes.empty(); }))
    return;
  op->setAttr(resultNotesName, builder.getArrayAttr(llvm::map_to_vector(
                                   indices, [&](int32_t index) -> Attribute {
                                     return tensors[index].notes;
                                   })));
}

FailureOr<Value> SubgraphImporter::useSparse(int32_t index) {
  const TensorInfo &tensor = tensors[index];
  Location location = locate(index);
  auto type = cast<RankedTensorType>(tensor.type);
  std::optional<int64_t> count = tensor.sparsity->countStored(type.getShape());
  if (!count)
    return emitError(location) << "the sparsity of tensor '" << tensor.name
                               << "' does not fit its shape";
  FailureOr<DenseElementsAttr> stored = readElements(
      model.buffers[tensor.buffer], type.clone({*count}), location);
  if (failed(stored))
    return failure();
  values[index] =
      SparseConstant{type, *tensor.sparsity, *stored}.create(builder, location);
  addNotes(values[index].getDefiningOp(), index);
  return values[index];
}

/// Constants are made where they are first used.
FailureOr<Value> SubgraphImporter::use(int32_t index, bool isState) {
  if (failed(checkIndices(index)))
    return failure();
  const TensorInfo &tensor = tensors[index];
  StringRef bytes = model.buffers[tensor.buffer];
  if (tensor.isVariable != isState || isStateTaken[index] ||
      (isState && !bytes.empty()))
    return refuse(
        model.file,
        "variable tensors other than the state of one recurrent op ('" +
            tensor.name + "')");
  isStateTaken[index] = isState;
  if (values[index])
    return values[index];

  Location location = locate(index);
  auto type = cast<ShapedType>(tensor.type);
  if (tensor.sparsity && !isState)
    return useSparse(index);
  FailureOr<DenseElementsAttr> elements = DenseElementsAttr();
  if (isResource(type))
    return emitError(location) << "resource '" << tensor.name
                               << "' does not come from an op or an input";
  if (isState)
    elements = getInitialState(type);
  else if (type.hasStaticShape() && (!bytes.empty() || !type.getNumElements()))
    elements = readElements(bytes, type, location);
  if (failed(elements))
    return failure();
  if (!*elements)
    return emitError(location)
           << "tensor '" << tensor.name << "' is read before it has a value";
  values[index] = createConstant(builder, location, *elements, type);
  addNotes(values[index].getDefiningOp(), index);
  if (isState)
    values[index].getDefiningOp()->setAttr("tfl.is_variable",
                                           builder.getUnitAttr());
  return values[index];
}

/// The runtime takes the shape from the second operand only if that is a vector
/// of int32.
static bool isShapeVector(Value value) {
  auto type = dyn_cast<TensorType>(value.getType());
  return type && type.getElementType().isSignlessInteger(32) &&
         (!type.hasRank() || type.getRank() == 1);
}

LogicalResult SubgraphImporter::importOperands(const schema::Operator &source,
                                               const OperatorInfo &info,
                                               OperationState &state,
                                               NamedAttrList &options) {
  SmallVector<int32_t> inputs = items(source.inputs());
  bool isReshape = info.name == "reshape";
  if (isReshape && inputs.size() == 2 && inputs[1] == absent)
    inputs.pop_back();
  if (info.maxOperands != OperatorInfo::many && !isReshape)
    inputs.resize(info.maxOperands, absent);
  for (auto [position, index] : llvm::enumerate(inputs)) {
    if (index == absent && info.mayLack(position)) {
      if (!none)
        none = createNone(builder, model.file);
      state.addOperands(none);
      continue;
    }
    FailureOr<Value> operand = use(index, info.isState(position));
    if (failed(operand))
      return failure();
    state.addOperands(*operand);
  }
  if (!isReshape)
    return success();

  auto newShape = cast<ArrayAttr>(options.erase("new_shape"));
  if (inputs.size() == 2 && isShapeVector(state.operands[1]))
    return success();
  SmallVector<int32_t> sizes;
  for (const APInt &size : newShape.getAsValueRange<IntegerAttr>())
    sizes.push_back(int32_t(size.getSExtValue()));
  // The old way to write a scalar's shape.
  if (sizes.size() == 1 && sizes[0] == 0)
    sizes.clear();
  state.operands.truncate(1);
  state.addOperands(
      createConstant(builder, model.file, builder.getI32TensorAttr(sizes)));
  return success();
}

LogicalResult SubgraphImporter::importIntermediates(
    const schema::Operator &source, const OperatorInfo &info, Location location,
    NamedAttrList &options) {
  SmallVector<int32_t> indices = items(source.intermediates());
  if (indices.empty())
    return success();
  if (!info.name.ends_with("lstm")) {
    model.notKept.insert("intermediate tensors of " + info.name.upper());
    return success();
  }
  if (indices.size() != std::size(lstmIntermediates))
    return refuse(location,
                  "these intermediate tensors of " + info.name.upper());
  if (failed(checkIndices(indices)))
    return failure();
  for (auto [name, index] : llvm::zip_equal(lstmIntermediates, indices)) {
    if (!tensors[index].notes.empty())
      model.notKept.insert("calibration ranges on intermediate tensors");
    options.set(name, TypeAttr::get(tensors[index].type));
  }
  return success();
}

/// Adds a region that calls a subgraph's function: on the region's arguments
/// in a loop, and otherwise on the operands after the condition.
LogicalResult SubgraphImporter::addCall(OperationState &state,
                                        Attribute subgraph, bool isLoop) {
  int64_t index = cast<IntegerAttr>(subgraph).getInt();
  if (size_t(index) >= model.functions.size())
    return emitError(state.location) << "there is no subgraph " << index;
  func::FuncOp callee = model.functions[index];
  TypeRange expected = callee.getArgumentTypes();
  SmallVector<Value> arguments(ArrayRef(state.operands).drop_front(!isLoop));
  if (!llvm::equal(TypeRange(ValueRange(arguments)), expected,
                   [](Type a, Type b) {
                     return getElementTypeOrSelf(a) == getElementTypeOrSelf(b);
                   }))
    return emitError(state.location)
           << "the inputs of subgraph " << index
           << " differ from the operands of the op that runs it";

  OpBuilder inside(builder.getContext());
  Block *block = inside.createBlock(state.addRegion());
  for (auto [argument, type] : llvm::zip_equal(arguments, expected)) {
    if (isLoop)
      argument = block->addArgument(type, state.location);
    else if (argument.getType() != type)
      argument = createOp(inside, state.location, "tfl.cast", type, argument)
                     ->getResult(0);
  }
  auto call = func::CallOp::create(inside, state.location, callee, arguments);
  YieldOp::create(inside, state.location, call.getResults());
  return success();
}

static LogicalResult checkFeatures(const schema::Operator &source,
                                   const OperatorInfo &info, Location location,
                                   ImportedModel &model) {
  if (source.more_options_kind())
    return refuse(location, "builtin_options_2");
  // No kernel reads these. That an op changes its state goes without saying.
  for (auto [position, isMutated] :
       llvm::enumerate(items(source.mutated_inputs())))
    if (isMutated && !info.isState(position))
      model.notKept.insert("mutating_variable_inputs");
  if (source.debug_index() != -1)
    model.notKept.insert("debug metadata");
  bool hasCustomOptions = !bytesOf(source.custom_options()).empty() ||
                          source.external_options_size();
  if (source.custom_format() || (info.name != "custom" && hasCustomOptions))
    model.notKept.insert("these custom options of " + info.name.upper());
  return checkKnownFields(&source, schema::Operator::VT_DEBUG_INDEX,
                          "an operator", location);
}

/// For int16 inputs, the kernel rounds by the type of the bias. In text that
/// type says nothing, since TensorFlow prints an int64 bias as i32.
static void noteNarrowBias(ArrayRef<Value> operands, NamedAttrList &options) {
  constexpr StringLiteral name = "mlird.quantized_bias_type";
  Builder builder(operands[0].getContext());
  std::optional<int8_t> bias = getElementCode(operands[2].getType());
  if (!options.get(name) && bias &&
      bias == getElementCode(builder.getI32Type()) &&
      getElementCode(operands[0].getType()) ==
          getElementCode(builder.getI16Type()))
    options.set(name, builder.getI32IntegerAttr(*bias));
}

LogicalResult SubgraphImporter::importOperator(const schema::Operator &source) {
  SmallVector<int32_t> outputs = items(source.outputs());
  if (failed(checkIndices(outputs)))
    return failure();
  Location location = locate(outputs);
  if (source.opcode() >= model.opcodes.size())
    return emitError(location)
           << "there is no operator code " << source.opcode();
  const schema::Opcode &opcode = *model.opcodes[source.opcode()];
  size_t inputCount = items(source.inputs()).size();
  const OperatorInfo &named =
      *findOperator(std::max<int32_t>(opcode.code(), opcode.short_code()));
  // The two share a kernel, which takes a third input as the value to pad with.
  const OperatorInfo &info =
      named.name == "pad" && inputCount == 3 ? *findOperator("padv2") : named;
  if (!info.takes(info.name == "reshape" && inputCount == 1 ? 2 : inputCount,
                  outputs.size()))
    return emitError(location)
           << info.name.upper() << " cannot have " << inputCount
           << " inputs and " << outputs.size() << " outputs";

  OperationState state(location, ("tfl." + info.name).str());
  for (int32_t index : outputs)
    state.addTypes(tensors[index].type);
  NamedAttrList options;
  if (failed(checkFeatures(source, info, location, model)) ||
      failed(readOptions(source, info, state.types, model.verifier, location,
                         options)) ||
      failed(importOperands(source, info, state, options)) ||
      failed(importIntermediates(source, info, location, options)))
    return failure();

  std::string kind = info.name.str();
  if (kind == "if" || kind == "while") {
    for (const Field &field : info.fields)
      if (failed(addCall(state, options.erase(field.name), kind == "while")))
        return failure();
    if (kind == "if")
      state.operands.truncate(1);
  } else if (kind == "call_once") {
    int64_t index = cast<IntegerAttr>(options.get(initializerOption)).getInt();
    if (size_t(index) >= model.functions.size() ||
        model.functions[index].getNumArguments() ||
        model.functions[index].getNumResults())
      return emitError(location)
             << "CALL_ONCE needs a subgraph without inputs and outputs";
    options.set(initializerOption, model.functions[index].getSymNameAttr());
  } else if (kind == "quantize") {
    options.set("qtype", TypeAttr::get(state.types.front()));
  } else if (kind == "fully_connected") {
    noteNarrowBias(state.operands, options);
  } else if (kind == "custom") {
    StringRef name = bytesOf(opcode.custom_name());
    std::optional<StringRef> bytes = model.findBytes(
        bytesOf(source.custom_options()), source.external_options_offset(),
        source.external_options_size());
    if (!bytes)
      return emitError(location) << "the options of " << name << " are damaged";
    options.set("custom_code", builder.getStringAttr(name));
    options.set("custom_option",
                getCustomOptions(*bytes, builder.getContext()));
    kind += "." + name.str();
  }
  NamedAttrList properties;
  for (NamedAttribute option : options)
    (option.getName().getValue().starts_with("mlird.") ? state.attributes
                                                       : properties)
        .push_back(option);
  if (!properties.empty())
    state.propertiesAttr = properties.getDictionary(builder.getContext());

  Operation *op = builder.create(state);
  addNotes(op, outputs);
  model.versions.declare(kind, opcode.version());
  model.versions.require(kind, op);
  return define(outputs, op->getResults());
}

/// Gives int8 weights the range -127 to 127, as TensorFlow's import does. The
/// file itself has no ranges.
static void narrowWeights(Operation *op) {
  bool isSparse = isNamed(op, "tfl.pseudo_sparse_qconst");
  if (!isSparse && !isNamed(op, "tfl.pseudo_qconst"))
    return;
  Value weights = op->getResult(0);
  auto type = cast<ShapedType>(weights.getType());
  auto element = cast<quant::QuantizedType>(type.getElementType());
  auto isWeights = [](OpOperand &use) {
    return use.getOperandNumber() == 1 &&
           llvm::is_contained({"conv_2d", "depthwise_conv_2d",
                               "fully_connected", "transpose_conv"},
                              use.getOwner()->getName().stripDialect());
  };
  auto stored =
      getOption<DenseElementsAttr>(op, isSparse ? "compressed_data" : "value");
  if (element.getStorageTypeMin() != INT8_MIN ||
      !llvm::all_of(weights.getUses(), isWeights) ||
      llvm::is_contained(stored.getRawData(), char(INT8_MIN)))
    return;
  if (auto one = dyn_cast<quant::UniformQuantizedType>(element))
    element = quant::UniformQuantizedType::get(
        one.getFlags(), one.getStorageType(), one.getExpressedType(),
        one.getScale(), one.getZeroPoint(), -INT8_MAX, INT8_MAX);
  else if (auto each = dyn_cast<quant::UniformQuantizedPerAxisType>(element))
    element = quant::UniformQuantizedPerAxisType::get(
        each.getFlags(), each.getStorageType(), each.getExpressedType(),
        each.getScales(), each.getZeroPoints(), each.getQuantizedDimension(),
        -INT8_MAX, INT8_MAX);
  weights.setType(type.clone(element));
  setOption(op, "qtype", TypeAttr::get(weights.getType()));
}

LogicalResult SubgraphImporter::run(const schema::Subgraph &subgraph,
                                    func::FuncOp function) {
  Block *body = builder.createBlock(&function.getBody());
  for (int32_t index : items(subgraph.inputs())) {
    BlockArgument argument =
        body->addArgument(tensors[index].type, locate(index));
    if (failed(define(index, argument)))
      return failure();
  }
  for (const schema::Operator *source : items(subgraph.operators()))
    if (failed(importOperator(*source)))
      return failure();
  SmallVector<Value> results;
  for (int32_t index : items(subgraph.outputs())) {
    FailureOr<Value> result = use(index);
    if (failed(result))
      return failure();
    results.push_back(*result);
  }
  func::ReturnOp::create(builder, model.file, results);
  for (Operation &op : *body)
    narrowWeights(&op);
  return success();
}

LogicalResult importSubgraph(const schema::Subgraph &subgraph,
                             ArrayRef<TensorInfo> tensors,
                             func::FuncOp function, ImportedModel &model) {
  return SubgraphImporter(tensors, model).run(subgraph, function);
}

} // namespace mlird::tflite::file
