//===- ExportSubgraph.cpp - A function or region as a subgraph ------------===//

#include "passes/tflite/Format/ExportSubgraph.h"

#include "passes/tflite/Format/Options.h"
#include "passes/tflite/Format/Overwrites.h"
#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/CustomOptions.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/IR/Resources.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mlird::tflite::file {

/// How deep regions and calls may nest, taken together.
static constexpr unsigned maxNesting = 100;

namespace {

class SubgraphExporter {
public:
  SubgraphExporter(ExportedModel &model, unsigned depth)
      : model(model), builder(model.builder), depth(depth) {}

  /// The inputs are the region's arguments and then the `captured` values. A
  /// loop's body `passesOn` those as more outputs.
  LogicalResult run(Region &region, ArrayRef<Value> captured = {},
                    bool passesOn = false);
  LogicalResult separateOutputs(Region &region, bool isBranch, bool isLoopBody);
  LogicalResult nameBoundary(func::FuncOp function);
  flatbuffers::Offset<schema::Subgraph> finish(StringRef name);

  Boundary boundary;

private:
  FailureOr<int32_t> addTensor(TensorInfo tensor, Location location);
  FailureOr<int32_t> addTensor(Value value);
  LogicalResult define(ValueRange values, std::vector<int32_t> &indices);
  LogicalResult fill(int32_t index, DenseElementsAttr elements,
                     Location location);
  LogicalResult fillSparse(int32_t index, Operation *op);
  LogicalResult use(ValueRange values, std::vector<int32_t> &indices);
  FailureOr<int32_t> useState(Value value, Operation *user);
  FailureOr<int32_t> addZeroBias(Operation *conv);
  LogicalResult useOperands(Operation *op, const OperatorInfo &info,
                            std::vector<int32_t> &inputs);
  Step &addStep(const OperatorInfo &info, Operation *source,
                std::vector<int32_t> inputs, std::vector<int32_t> outputs,
                flatbuffers::Offset<schema::Opaque> options = {});
  FailureOr<int32_t> addCopy(int32_t source, Operation *near);
  void copyOverwrittenInputs();
  LogicalResult exportBody(Region &region);
  LogicalResult inlineCall(func::CallOp call);
  LogicalResult exportControlFlow(Operation *op);
  flatbuffers::Offset<schema::Opaque>
  writeSubgraphs(ArrayRef<int32_t> subgraphs);
  FailureOr<flatbuffers::Offset<schema::Opaque>>
  writeInitializer(Operation *op);
  LogicalResult exportOperator(Operation *op);

  ExportedModel &model;
  flatbuffers::FlatBufferBuilder &builder;
  unsigned depth;
  std::vector<TensorInfo> tensors;
  DenseMap<Value, int32_t> tensorOf;
  std::vector<Step> steps;
};

} // namespace

static DictionaryAttr getNotes(Value value) {
  if (auto result = dyn_cast<OpResult>(value)) {
    auto notes = result.getOwner()->getAttrOfType<ArrayAttr>(resultNotesName);
    return notes && result.getResultNumber() < notes.size()
               ? dyn_cast<DictionaryAttr>(notes[result.getResultNumber()])
               : nullptr;
  }
  auto function = dyn_cast<func::FuncOp>(value.getParentBlock()->getParentOp());
  return function
             ? function.getArgAttrOfType<DictionaryAttr>(
                   cast<BlockArgument>(value).getArgNumber(), argumentNotesName)
             : nullptr;
}

FailureOr<int32_t> SubgraphExporter::addTensor(TensorInfo tensor,
                                               Location location) {
  if (failed(checkWritable(tensor.type, location)) ||
      failed(model.checkRoom(0, location)))
    return failure();
  tensors.push_back(tensor);
  return int32_t(tensors.size() - 1);
}

FailureOr<int32_t> SubgraphExporter::addTensor(Value value) {
  return addTensor({value.getType(), getTensorName(value), getNotes(value)},
                   value.getLoc());
}

LogicalResult SubgraphExporter::define(ValueRange values,
                                       std::vector<int32_t> &indices) {
  for (Value value : values) {
    FailureOr<int32_t> index = addTensor(value);
    if (failed(index))
      return failure();
    indices.push_back(tensorOf[value] = *index);
  }
  return success();
}

LogicalResult SubgraphExporter::fill(int32_t index, DenseElementsAttr elements,
                                     Location location) {
  if (failed(model.checkRoom(countBytes(elements.getType()), location)))
    return failure();
  std::string storage;
  tensors[index].buffer = model.addBuffer(getBytes(elements, storage));
  tensors[index].type =
      elements.getType().clone(getElementTypeOrSelf(tensors[index].type));
  return checkWritable(tensors[index].type, location);
}

LogicalResult SubgraphExporter::fillSparse(int32_t index, Operation *op) {
  std::optional<SparseConstant> sparse = SparseConstant::match(op);
  if (!sparse)
    return op->emitOpError(
        "needs 'compressed_data' and an 's_param' that fit its type");
  if (failed(
          model.checkRoom(countBytes(sparse->stored.getType()), op->getLoc())))
    return failure();
  std::string storage;
  tensors[index].buffer = model.addBuffer(getBytes(sparse->stored, storage));
  tensors[index].sparsity = std::move(sparse->sparsity);
  return success();
}

/// A constant gets a tensor in each subgraph that uses it.
LogicalResult SubgraphExporter::use(ValueRange values,
                                    std::vector<int32_t> &indices) {
  for (Value value : values) {
    if (auto found = tensorOf.find(value); found != tensorOf.end()) {
      indices.push_back(found->second);
      continue;
    }
    if (failed(checkNotElided(value.getDefiningOp())) ||
        failed(define(value, indices)))
      return failure();
    if (isSparseConstant(value.getDefiningOp())) {
      if (failed(fillSparse(indices.back(), value.getDefiningOp())))
        return failure();
      continue;
    }
    DenseElementsAttr elements = getElements(value);
    if (!elements)
      return emitError(value.getLoc())
             << "expected a dense constant of type " << value.getType();
    if (failed(fill(indices.back(), elements, value.getLoc())))
      return failure();
  }
  return success();
}

/// The op writes to its state, so no other may share the tensor, even if a
/// pass has merged equal constants.
FailureOr<int32_t> SubgraphExporter::useState(Value value, Operation *user) {
  FailureOr<int32_t> index = failure();
  if (DenseElementsAttr elements = getElements(value);
      elements && elements == getInitialState(value.getType()))
    index = addTensor(value);
  else if (!isConstant(value.getDefiningOp()) && value.hasOneUse() &&
           tensorOf.contains(value))
    index = tensorOf.at(value);
  else
    return user->emitOpError(
        "needs a state that starts as zeros, or that no other op uses");
  if (succeeded(index))
    tensors[*index].isVariable = true;
  return index;
}

/// The runtime's convolutions do not run without a bias.
FailureOr<int32_t> SubgraphExporter::addZeroBias(Operation *conv) {
  auto filter = dyn_cast<RankedTensorType>(conv->getOperand(1).getType());
  Type element = getElementTypeOrSelf(conv->getResult(0));
  unsigned channels = isNamed(conv, "tfl.conv_2d") ? 0 : 3;
  if (!filter || filter.getRank() != 4 || filter.isDynamicDim(channels) ||
      !element.isF32())
    return conv->emitOpError("needs a bias to run in TFLite");
  auto type = RankedTensorType::get(filter.getDimSize(channels), element);
  FailureOr<int32_t> index = addTensor({type, ""}, conv->getLoc());
  if (failed(index) ||
      failed(fill(*index, DenseElementsAttr::get(type, 0.0F), conv->getLoc())))
    return failure();
  return index;
}

LogicalResult SubgraphExporter::useOperands(Operation *op,
                                            const OperatorInfo &info,
                                            std::vector<int32_t> &inputs) {
  for (auto [position, operand] : llvm::enumerate(op->getOperands())) {
    if (info.isState(position)) {
      FailureOr<int32_t> index = useState(operand, op);
      if (failed(index))
        return failure();
      inputs.push_back(*index);
    } else if (isa<NoneType>(operand.getType()) && info.mayLack(position)) {
      inputs.push_back(absent);
    } else if (failed(use(operand, inputs))) {
      return failure();
    }
  }
  for (size_t position = inputs.size();
       info.maxOperands != OperatorInfo::many && position < info.maxOperands;
       ++position) {
    if (!info.mayLack(position))
      return op->emitOpError("lacks its state");
    inputs.push_back(absent);
  }

  if (info.name == "reshape") {
    auto shape = cast<TensorType>(tensors[inputs[1]].type);
    if (!shape.getElementType().isSignlessInteger(32) ||
        (shape.hasRank() && shape.getRank() != 1))
      return op->emitOpError("needs a vector of i32 as its shape");
  }
  if (inputs.empty() || inputs.back() != absent)
    return success();
  // These kernels count their operands to see whether the last is there.
  if (info.name == "transpose_conv" || info.name == "padv2")
    inputs.pop_back();
  if (info.name == "conv_2d" || info.name == "depthwise_conv_2d") {
    FailureOr<int32_t> bias = addZeroBias(op);
    inputs.back() = bias.value_or(absent);
    return bias;
  }
  return success();
}

Step &SubgraphExporter::addStep(const OperatorInfo &info, Operation *source,
                                std::vector<int32_t> inputs,
                                std::vector<int32_t> outputs,
                                flatbuffers::Offset<schema::Opaque> options) {
  steps.push_back({info.name, source, model.addOpcode(info, source),
                   std::move(inputs), std::move(outputs),
                   options.IsNull() ? uint8_t(0) : info.optionsKind, options});
  return steps.back();
}

/// The options of an op that runs subgraphs are their numbers.
flatbuffers::Offset<schema::Opaque>
SubgraphExporter::writeSubgraphs(ArrayRef<int32_t> subgraphs) {
  flatbuffers::uoffset_t start = builder.StartTable();
  for (auto [field, subgraph] : llvm::enumerate(subgraphs))
    builder.AddElement<int32_t>(slotOf(field), subgraph, 0);
  return builder.EndTable(start);
}

FailureOr<flatbuffers::Offset<schema::Opaque>>
SubgraphExporter::writeInitializer(Operation *op) {
  func::FuncOp function = findInitializer(op, model.symbols);
  if (!function)
    return op->emitOpError(
        "needs the name of a function without arguments and results");
  return writeSubgraphs(model.subgraphOfFunction.at(function));
}

LogicalResult SubgraphExporter::exportOperator(Operation *op) {
  StringRef name = op->getName().getStringRef();
  const OperatorInfo *info =
      name.consume_front("tfl.") ? findOperator(name) : nullptr;
  if (!info || op->getNumRegions())
    return op->emitOpError(
        "cannot be written to a .tflite file: it is not a supported TFLite op");
  if (!info->takes(op->getNumOperands(), op->getNumResults()))
    return op->emitOpError()
           << "cannot have " << op->getNumOperands() << " operands and "
           << op->getNumResults() << " results";
  std::vector<int32_t> inputs, outputs, intermediates;
  if (failed(useOperands(op, *info, inputs)) ||
      failed(define(op->getResults(), outputs)))
    return failure();
  auto options = name == "call_once" ? writeInitializer(op)
                                     : writeOptions(op, *info, builder);
  if (failed(options))
    return failure();

  for (StringRef option : lstmIntermediates) {
    if (auto type = getOption<TypeAttr>(op, option)) {
      FailureOr<int32_t> index =
          addTensor({type.getValue(), option}, op->getLoc());
      if (failed(index))
        return failure();
      intermediates.push_back(*index);
    }
  }
  std::vector<uint8_t> custom;
  if (name == "custom") {
    std::optional<std::string> bytes =
        getCustomBytes(getOption(op, "custom_option"));
    if (!bytes || !getOption<StringAttr>(op, "custom_code"))
      return op->emitOpError("needs a valid 'custom_code' and 'custom_option'");
    custom.assign(bytes->begin(), bytes->end());
  }
  Step &step = addStep(*info, op, inputs, outputs, *options);
  step.customOptions = std::move(custom);
  step.intermediates = std::move(intermediates);
  return success();
}

/// A subgraph sees nothing but its inputs. So the values that regions capture
/// become more operands, which a loop carries along unchanged.
LogicalResult SubgraphExporter::exportControlFlow(Operation *op) {
  SmallVector<Value> operands = op->getOperands();
  SmallVector<int32_t, 2> subgraphs;
  SetVector<Value> captured;
  if (std::optional<Callees> callees = getCallees(op, model.symbols)) {
    operands = callees->operands;
    for (func::FuncOp function : callees->functions)
      subgraphs.push_back(model.subgraphOfFunction.at(function));
  } else {
    if (op->getNumRegions() != 2)
      return op->emitOpError("needs two functions to run");
    getUsedValuesDefinedAbove(op->getRegions(), captured);
    captured.remove_if([](Value value) {
      return isConstant(value.getDefiningOp()) ||
             isSparseConstant(value.getDefiningOp()) ||
             isa<NoneType>(value.getType());
    });
    llvm::append_range(operands, captured);
    for (Region &region : op->getRegions()) {
      SubgraphExporter inner(model, depth + 1);
      bool isLoopBody = isLoop(op) && region.getRegionNumber() == 1;
      if (failed(inner.run(region, captured.getArrayRef(), isLoopBody)) ||
          failed(inner.separateOutputs(region, isBranch(op), isLoopBody)))
        return failure();
      subgraphs.push_back(int32_t(model.subgraphs.size()));
      model.subgraphs.push_back(
          inner.finish("region_" + std::to_string(subgraphs.back())));
    }
  }
  if (isBranch(op) &&
      (operands.empty() || !getElementTypeOrSelf(operands[0]).isInteger(1)))
    return op->emitOpError("needs a condition of i1");

  std::vector<int32_t> inputs, outputs;
  if (failed(use(operands, inputs)) ||
      failed(define(op->getResults(), outputs)))
    return failure();
  for (Value value : isLoop(op) ? captured.getArrayRef() : ArrayRef<Value>()) {
    outputs.push_back(int32_t(tensors.size()));
    tensors.push_back({value.getType(), ""});
  }
  addStep(*findOperator(isLoop(op) ? "while" : "if"), op, inputs, outputs,
          writeSubgraphs(subgraphs));
  return success();
}

LogicalResult SubgraphExporter::inlineCall(func::CallOp call) {
  Region &body = model.symbols.lookup<func::FuncOp>(call.getCallee()).getBody();
  if (body.empty())
    return call.emitOpError("calls a function that has no body");
  auto forward = [&](ValueRange from, ValueRange to) {
    std::vector<int32_t> indices;
    if (failed(use(from, indices)))
      return failure();
    for (auto [value, index] : llvm::zip_equal(to, indices))
      tensorOf[value] = index;
    return success();
  };
  ++depth;
  if (failed(forward(call.getOperands(), body.getArguments())) ||
      failed(exportBody(body)))
    return failure();
  --depth;
  return forward(body.front().back().getOperands(), call.getResults());
}

LogicalResult SubgraphExporter::exportBody(Region &region) {
  if (!region.hasOneBlock() ||
      !isa<func::ReturnOp, YieldOp>(region.front().back()))
    return region.getParentOp()->emitOpError(
        "needs a body of one block to be written to a .tflite file");
  if (depth > maxNesting)
    return emitError(region.getLoc())
           << "calls and regions are recursive, or nest more than "
           << maxNesting << " deep";
  for (Operation &op : region.front().without_terminator()) {
    if (isConstant(&op) || isSparseConstant(&op) ||
        isNamed(&op, "tfl.no_value"))
      continue;
    // fix-inputs leaves these. The runtime passes the actual shape on.
    if (auto cast = dyn_cast<tensor::CastOp>(op)) {
      std::vector<int32_t> source;
      if (failed(use(cast.getSource(), source)))
        return failure();
      tensorOf[cast] = source.front();
      continue;
    }
    auto call = dyn_cast<func::CallOp>(op);
    if (failed(call                           ? inlineCall(call)
               : isLoop(&op) || isBranch(&op) ? exportControlFlow(&op)
                                              : exportOperator(&op)))
      return failure();
  }
  return success();
}

LogicalResult SubgraphExporter::run(Region &region, ArrayRef<Value> captured,
                                    bool passesOn) {
  return failure(
      failed(define(region.getArguments(), boundary.inputs)) ||
      failed(define(captured, boundary.inputs)) || failed(exportBody(region)) ||
      failed(use(region.front().back().getOperands(), boundary.outputs)) ||
      (passesOn && failed(use(captured, boundary.outputs))));
}

/// Reshapes a tensor to its own shape, since TFLite has no identity op.
FailureOr<int32_t> SubgraphExporter::addCopy(int32_t source, Operation *near) {
  auto add = [&](StringRef name, const std::vector<int32_t> &inputs, Type type,
                 flatbuffers::Offset<schema::Opaque> options) {
    auto output = int32_t(tensors.size());
    tensors.push_back({type, ""});
    addStep(*findOperator(name), near, inputs, {output}, options);
    return output;
  };
  Builder types(near);
  auto type = cast<TensorType>(tensors[source].type);
  auto shapeType = RankedTensorType::get(type.hasRank() ? type.getRank()
                                                        : ShapedType::kDynamic,
                                         types.getI32Type());
  auto shape = int32_t(tensors.size());
  if (type.hasStaticShape()) {
    tensors.push_back({shapeType, ""});
    SmallVector<int32_t> sizes(type.getShape());
    if (failed(fill(shape, types.getI32TensorAttr(sizes), near->getLoc())))
      return failure();
  } else {
    flatbuffers::uoffset_t start = builder.StartTable();
    builder.AddElement<int8_t>(slotOf(0), getElementCode(shapeType).value_or(0),
                               0);
    add("shape", {source}, shapeType, builder.EndTable(start));
  }
  return add("reshape", {source, shape}, type, {});
}

/// The runtime fills only one of the results for which a branch gives the same
/// tensor. It also overwrites a loop's inputs one by one, while later outputs
/// may still refer to them. Both get copies.
LogicalResult SubgraphExporter::separateOutputs(Region &region, bool isBranch,
                                                bool isLoopBody) {
  DenseSet<int32_t> seen;
  for (auto [position, output] : llvm::enumerate(boundary.outputs)) {
    // The inputs are the first tensors.
    bool isOtherInput =
        size_t(output) < boundary.inputs.size() && size_t(output) != position;
    bool isRepeated = !seen.insert(output).second;
    if (!(isBranch && isRepeated) && !(isLoopBody && isOtherInput))
      continue;
    FailureOr<int32_t> copy = addCopy(output, &region.front().back());
    if (failed(copy))
      return failure();
    output = *copy;
  }
  return success();
}

/// A tensor has one name, so an output that needs a second gets a copy.
LogicalResult SubgraphExporter::nameBoundary(func::FuncOp function) {
  DenseSet<int32_t> named;
  auto lists = function->getAttrOfType<DictionaryAttr>("tf.entry_function");
  for (bool isInput : {true, false}) {
    auto list = lists ? lists.getAs<StringAttr>(isInput ? "inputs" : "outputs")
                      : nullptr;
    SmallVector<StringRef> names;
    if (list)
      list.getValue().split(names, ',');
    auto &indices = isInput ? boundary.inputs : boundary.outputs;
    for (size_t i = 0; i < std::min(names.size(), indices.size()); ++i) {
      auto exact =
          isInput ? function.getArgAttrOfType<StringAttr>(i, tensorNameName)
                  : function.getResultAttrOfType<StringAttr>(i, tensorNameName);
      StringRef name = exact ? exact.getValue() : names[i];
      if (named.contains(indices[i]) && tensors[indices[i]].name != name) {
        FailureOr<int32_t> copy = addCopy(indices[i], function);
        if (failed(copy))
          return failure();
        indices[i] = *copy;
      }
      named.insert(indices[i]);
      tensors[indices[i]].name = name;
    }
  }
  return success();
}

/// add(r, d) -> add(cast(r), d), since a cast never shares its input's memory.
void SubgraphExporter::copyOverwrittenInputs() {
  auto overwritten = findOverwrittenInputs(steps, tensors, boundary);
  const auto *next = overwritten.begin();
  std::vector<Step> original = std::exchange(steps, {});
  for (auto [position, step] : llvm::enumerate(original)) {
    for (; next != overwritten.end() && next->first == position; ++next) {
      int32_t &input = step.inputs[next->second];
      auto copy = int32_t(tensors.size());
      tensors.push_back({tensors[input].type, ""});
      addStep(*findOperator("cast"), step.source, {input}, {copy});
      input = copy;
    }
    steps.push_back(std::move(step));
  }
}

flatbuffers::Offset<schema::Subgraph> SubgraphExporter::finish(StringRef name) {
  copyOverwrittenInputs();
  std::vector<flatbuffers::Offset<schema::Operator>> operators;
  operators.reserve(steps.size());
  for (const Step &step : steps)
    operators.push_back(schema::CreateOperatorDirect(
        builder, step.opcode, &step.inputs, &step.outputs, step.optionsKind,
        step.options,
        step.customOptions.empty() ? nullptr : &step.customOptions,
        /*custom_format=*/0, /*mutated_inputs=*/nullptr,
        step.intermediates.empty() ? nullptr : &step.intermediates));
  std::vector<flatbuffers::Offset<schema::Tensor>> written;
  written.reserve(tensors.size());
  for (const TensorInfo &tensor : tensors)
    written.push_back(writeTensor(tensor, builder));
  auto tensorList = builder.CreateVector(written);
  auto inputs = builder.CreateVector(boundary.inputs);
  auto outputs = builder.CreateVector(boundary.outputs);
  auto operatorList = builder.CreateVector(operators);
  return schema::CreateSubgraph(builder, tensorList, inputs, outputs,
                                operatorList, builder.CreateString(name.str()));
}

FailureOr<Boundary> exportFunction(func::FuncOp function,
                                   ExportedModel &model) {
  SubgraphExporter exporter(model, /*depth=*/0);
  if (failed(exporter.run(function.getBody())) ||
      failed(exporter.separateOutputs(function.getBody(),
                                      model.branches.contains(function),
                                      model.loopBodies.contains(function))) ||
      failed(exporter.nameBoundary(function)))
    return failure();
  auto name = function->getAttrOfType<StringAttr>("mlird.subgraph_name");
  model.subgraphs[model.subgraphOfFunction.at(function)] =
      exporter.finish(name ? name.getValue() : function.getName());
  return exporter.boundary;
}

} // namespace mlird::tflite::file
