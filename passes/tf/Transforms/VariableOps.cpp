//===- VariableOps.cpp - The ops that work on variables -------------------===//
//
// Each becomes loads, the ops that do the same to values, and stores:
//
//   "tf.AssignAddVariableOp"(%handle, %x)
//
// becomes
//
//   %old = ml_program.global_load @v
//   %new = "tf.AddV2"(%old, %x)
//   ml_program.global_store @v = %new
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Transforms/VariableOps.h"

#include "passes/tf/IR/Ops.h"
#include "passes/tf/IR/Types.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mlird::tf {

using Variables = ArrayRef<Variable>;

static TensorType getType(Value value) {
  return cast<TensorType>(value.getType());
}

static int64_t getBatchDims(Operation *op) {
  auto attribute = op->getAttrOfType<IntegerAttr>("batch_dims");
  return attribute ? attribute.getValue().getSExtValue() : 0;
}

/// Those of the attributes `names` that `op` has.
static SmallVector<NamedAttribute> pick(Operation *op,
                                        ArrayRef<StringRef> names) {
  SmallVector<NamedAttribute> attributes;
  for (StringRef name : names)
    if (Attribute value = op->getAttr(name))
      attributes.emplace_back(name, value);
  return attributes;
}

//===----------------------------------------------------------------------===//
// Reads and assignments
//===----------------------------------------------------------------------===//

static Value lowerRead(TFBuilder &b, Operation *op, Variables variables,
                       StringRef) {
  return b.castTo(op->getResult(0).getType(), variables[0].load(b));
}

/// An op that has a twin with a value in the handle's place.
static Value lowerQuery(TFBuilder &b, Operation *op, Variables variables,
                        StringRef valueOp) {
  SmallVector<Value> operands(op->getOperands());
  operands[0] = variables[0].load(b);
  return b.emit(valueOp, op->getResult(0).getType(), operands,
                pick(op, {"bad_indices_policy"}));
}

static Value gather(TFBuilder &b, Type type, Value source, Value indices,
                    int32_t batchDims = 0) {
  return b.emit("tf.GatherV2", type, {source, indices, b.constant(batchDims)},
                b.getNamedAttr("batch_dims", b.getI64IntegerAttr(batchDims)));
}

static Value lowerGather(TFBuilder &b, Operation *op, Variables variables,
                         StringRef) {
  return gather(b, op->getResult(0).getType(), variables[0].load(b),
                op->getOperand(1), getBatchDims(op));
}

static Value lowerIsInitialized(TFBuilder &b, Operation *op, Variables,
                                StringRef) {
  auto type = RankedTensorType::get({}, b.getI1Type());
  Value yes =
      b.emit("tf.Const", type, {},
             b.getNamedAttr("value", DenseElementsAttr::get(type, true)));
  return b.castTo(op->getResult(0).getType(), yes);
}

static Value lowerHint(TFBuilder &, Operation *, Variables, StringRef) {
  return {};
}

static Value lowerAssign(TFBuilder &b, Operation *op, Variables variables,
                         StringRef) {
  variables[0].store(b, op->getOperand(1));
  return {};
}

/// AddN does not broadcast either.
Value requireShapeOf(TFBuilder &b, const Variable &variable, Value x) {
  if (getType(x).hasStaticShape() && x.getType() == variable.getValueType())
    return x;
  return b.emit("tf.AddN", {x, b.emit("tf.ZerosLike", variable.load(b))});
}

static Value lowerAccumulate(TFBuilder &b, Operation *op, Variables variables,
                             StringRef valueOp) {
  Value x = requireShapeOf(b, variables[0], op->getOperand(1));
  variables[0].store(b, b.emit(valueOp, {variables[0].load(b), x}));
  return {};
}

/// An op whose twin takes the old value and gives the new one.
static Value lowerUpdate(TFBuilder &b, Operation *op, Variables variables,
                         StringRef valueOp) {
  SmallVector<Value> operands(op->getOperands());
  operands[0] = variables[0].load(b);
  SmallVector<NamedAttribute> properties =
      pick(op, {"bad_indices_policy", "begin_mask", "ellipsis_mask", "end_mask",
                "new_axis_mask", "shrink_axis_mask"});
  variables[0].store(
      b, b.emit(valueOp, operands[0].getType(), operands, properties));
  return {};
}

//===----------------------------------------------------------------------===//
// Scatters of rows
//===----------------------------------------------------------------------===//

static bool mayBeScalar(Value value) {
  return !getType(value).hasRank() || getType(value).getRank() == 0;
}

/// Adds an axis of extent 1, as the first or as the last.
static Value expandDims(TFBuilder &b, Value value, bool atFront) {
  TensorType type = getType(value);
  if (type.hasRank()) {
    SmallVector<int64_t> shape(type.getShape());
    shape.insert(atFront ? shape.begin() : shape.end(), 1);
    type = type.clone(shape);
  }
  return b.emit("tf.ExpandDims", type, {value, b.constant(atFront ? 0 : -1)});
}

static Value shapeOf(TFBuilder &b, Value value) {
  TensorType type = getType(value);
  int64_t rank = type.hasRank() ? type.getRank() : ShapedType::kDynamic;
  return b.emit("tf.Shape", RankedTensorType::get(rank, b.getI64Type()), value);
}

/// The indices and updates of a scatter into `old`, with a row for each index.
/// Either may have been a scalar, which the ops on values do not allow.
static std::pair<Value, Value> getRowUpdates(TFBuilder &b, Operation *op,
                                             Value old) {
  Value indices = op->getOperand(1), updates = op->getOperand(2);
  if (!mayBeScalar(indices) && !mayBeScalar(updates))
    return {indices, updates};

  indices = expandDims(b, indices, /*atFront=*/true);
  TensorType type = UnrankedTensorType::get(getElementTypeOrSelf(old));
  if (!mayBeScalar(indices) && !mayBeScalar(old)) {
    SmallVector<int64_t> shape(getType(indices).getShape());
    llvm::append_range(shape, getType(old).getShape().drop_front());
    type = type.clone(shape);
  }
  Value shape = shapeOf(b, gather(b, type, old, indices));
  return {indices, b.emit("tf.BroadcastTo", type, {updates, shape})};
}

static Value lowerScatter(TFBuilder &b, Operation *op, Variables variables,
                          StringRef valueOp) {
  Value old = variables[0].load(b);
  auto [indices, updates] = getRowUpdates(b, op, old);
  indices = expandDims(b, indices, /*atFront=*/false);
  variables[0].store(b, b.emit(valueOp, {old, indices, updates}));
  return {};
}

void updateRowsInTurn(TFBuilder &b, Variables variables, Value indices,
                      Value updates, RowUpdate update) {
  Value zero = b.constant(0);
  SmallVector<Value> start = {zero};
  for (const Variable &variable : variables)
    start.push_back(variable.load(b));
  Type rowsType = UnrankedTensorType::get(getElementTypeOrSelf(updates));
  TensorType indexType = getType(indices);
  indices =
      b.emit("tf.Reshape", indexType.clone(ArrayRef(ShapedType::kDynamic)),
             {indices, b.constant(-1, 1)});
  updates =
      b.emit("tf.Reshape", rowsType,
             {updates, shapeOf(b, gather(b, rowsType, start[1], indices))});
  Value count = b.emit("tf.Size", zero.getType(), indices);

  auto types = llvm::to_vector(ValueRange(start).getTypes());
  auto loop =
      WhileRegionOp::create(b, types, start, ArrayRef<NamedAttribute>());
  loop.setIsStateless(true);
  auto enter = [&](Region &region) {
    SmallVector<Location> locations(types.size(), b.getLoc());
    return b.createBlock(&region, {}, types, locations)->getArguments();
  };
  Value step = enter(loop.getCondRegion())[0];
  YieldOp::create(b, b.emit("tf.Less", RankedTensorType::get({}, b.getI1Type()),
                            {step, count}));

  auto state = enter(loop.getBodyRegion());
  Value position = expandDims(b, state[0], /*atFront=*/true);
  Value index =
      gather(b, indexType.clone(ArrayRef<int64_t>(1)), indices, position);
  SmallVector<Value> rows;
  for (Value value : state.drop_front())
    rows.push_back(gather(b, rowsType, value, index));
  update(rows, gather(b, rowsType, updates, position));
  SmallVector<Value> next = {b.emit("tf.AddV2", {state[0], b.constant(1)})};
  index = expandDims(b, index, /*atFront=*/false);
  for (auto [value, row] : llvm::zip_equal(state.drop_front(), rows))
    next.push_back(b.emit("tf.TensorScatterUpdate", {value, index, row}));
  YieldOp::create(b, next);

  b.setInsertionPointAfter(loop);
  for (auto [number, variable] : llvm::enumerate(variables))
    variable.store(b, loop.getResult(number + 1));
}

/// No scatter on values multiplies or divides, and the product of a row's
/// updates could overflow where the result does not.
static Value lowerScatterInTurn(TFBuilder &b, Operation *op,
                                Variables variables, StringRef valueOp) {
  auto [indices, updates] = getRowUpdates(b, op, variables[0].load(b));
  updateRowsInTurn(b, variables, indices, updates,
                   [&](MutableArrayRef<Value> rows, Value update) {
                     rows[0] = b.emit(valueOp, {rows[0], update});
                   });
  return {};
}

//===----------------------------------------------------------------------===//
// The state of a tf.random.Generator: Philox's counter, low half first, and key
//===----------------------------------------------------------------------===//

static TensorType getGeneratorType(MLIRContext *context) {
  return RankedTensorType::get(3, IntegerType::get(context, 64));
}

/// The algorithm 1 is Philox, and 3 selects it.
static void assertPhilox(TFBuilder &b, Value algorithm) {
  Value either = b.emit("tf.BitwiseOr", {b.constant(2), algorithm});
  Value isPhilox = b.emit("tf.Equal", RankedTensorType::get({}, b.getI1Type()),
                          {either, b.constant(3)});
  OperationState check(b.getLoc(), "tf.Assert", {isPhilox, algorithm}, {});
  b.OpBuilder::create(check);
}

/// Gives the state, and adds 256 to the counter for each sample.
static Value lowerReadAndSkip(TFBuilder &b, Operation *op, Variables variables,
                              StringRef) {
  assertPhilox(b, op->getOperand(1));
  TensorType type = getGeneratorType(b.getContext());
  auto toWords = [&](Value x) {
    return b.castTo(getType(x).clone(type.getElementType()), x);
  };
  auto toUnsigned = [&](Value x) {
    return b.castTo(type.clone(b.getIntegerType(64, /*isSigned=*/false)), x);
  };
  Value old = b.ensureShape(type, variables[0].load(b));
  Value strides = toWords(b.constant({256, 0, 0}, 3));
  Value step = b.emit("tf.Mul", {strides, toWords(op->getOperand(2))});
  Value sum = b.emit("tf.AddV2", {old, step});
  Value carries = b.emit("tf.Less", type.clone(b.getI1Type()),
                         {toUnsigned(sum), toUnsigned(old)});
  carries = toWords(carries);
  carries = gather(b, type, carries, b.constant({2, 0, 1}, 3));
  variables[0].store(b, b.emit("tf.AddV2", {sum, carries}));
  return b.castTo(op->getResult(0).getType(), old);
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

using enum VariableOp::Kind;

// clang-format off
static constexpr VariableOp variableOps[] = {
  // The numbers count handles, other operands and results.
  {"tf.DisableCopyOnRead",  Inspect,  1, 0, 0, lowerHint},
  {"tf.VarIsInitializedOp", Inspect,  1, 0, 1, lowerIsInitialized},
  {"tf.VariableShape",      Inspect,  1, 0, 1, lowerQuery, "tf.Shape"},
  {"tf.ReadVariableOp",     Read,     1, 0, 1, lowerRead},
  {"tf.ResourceGather",     ReadPart, 1, 1, 1, lowerGather},
  {"tf.ResourceGatherNd",   ReadPart, 1, 1, 1, lowerQuery, "tf.GatherNd"},

  {"tf.AssignVariableOp",    Write, 1, 1, 0, lowerAssign},
  {"tf.AssignAddVariableOp", Write, 1, 1, 0, lowerAccumulate, "tf.AddV2"},
  {"tf.AssignSubVariableOp", Write, 1, 1, 0, lowerAccumulate, "tf.Sub"},

  {"tf.ResourceScatterUpdate",   WritePart, 1, 2, 0, lowerScatter, "tf.TensorScatterUpdate"},
  {"tf.ResourceScatterAdd",      WritePart, 1, 2, 0, lowerScatter, "tf.TensorScatterAdd"},
  {"tf.ResourceScatterSub",      WritePart, 1, 2, 0, lowerScatter, "tf.TensorScatterSub"},
  {"tf.ResourceScatterMin",      WritePart, 1, 2, 0, lowerScatter, "tf.TensorScatterMin"},
  {"tf.ResourceScatterMax",      WritePart, 1, 2, 0, lowerScatter, "tf.TensorScatterMax"},
  {"tf.ResourceScatterMul",      WritePart, 1, 2, 0, lowerScatterInTurn, "tf.Mul"},
  {"tf.ResourceScatterDiv",      WritePart, 1, 2, 0, lowerScatterInTurn, "tf.Div"},
  {"tf.ResourceScatterNdUpdate", WritePart, 1, 2, 0, lowerUpdate, "tf.TensorScatterUpdate"},
  {"tf.ResourceScatterNdAdd",    WritePart, 1, 2, 0, lowerUpdate, "tf.TensorScatterAdd"},
  {"tf.ResourceScatterNdSub",    WritePart, 1, 2, 0, lowerUpdate, "tf.TensorScatterSub"},
  {"tf.ResourceScatterNdMin",    WritePart, 1, 2, 0, lowerUpdate, "tf.TensorScatterMin"},
  {"tf.ResourceScatterNdMax",    WritePart, 1, 2, 0, lowerUpdate, "tf.TensorScatterMax"},

  {"tf.ResourceStridedSliceAssign", WritePart, 1, 4, 0, lowerUpdate, "tf.TensorStridedSliceUpdate"},

  {"tf.RngReadAndSkip", Write, 1, 2, 1, lowerReadAndSkip},
};
// clang-format on

const VariableOp *VariableOp::lookup(Operation *op) {
  for (ArrayRef<VariableOp> table : {ArrayRef(variableOps), getOptimizers()})
    for (const VariableOp &row : table)
      if (row.name == op->getName().getStringRef())
        return &row;
  return nullptr;
}

std::optional<std::string> VariableOp::checkForm(Operation *op) const {
  auto isPlainTensor = [](Value value) {
    return isa<TensorType>(value.getType()) && !isHandle(value);
  };
  OperandRange operands = op->getOperands();
  if (operands.size() != numHandles + numValues ||
      op->getNumResults() != numResults || op->getNumRegions() != 0 ||
      op->getNumSuccessors() != 0 ||
      !llvm::all_of(operands.take_front(numHandles), isHandle) ||
      !llvm::all_of(operands.drop_front(numHandles), isPlainTensor) ||
      !llvm::all_of(op->getResults(), isPlainTensor))
    return llvm::formatv("must take {0} handle(s) and {1} other tensor(s), "
                         "and give {2} tensor(s)",
                         numHandles, numValues, numResults)
        .str();
  if (!llvm::isUInt<31>(getBatchDims(op)))
    return "has a 'batch_dims' that is out of range";
  return std::nullopt;
}

std::optional<std::string>
VariableOp::checkUse(Operation *op, const Resource &variable) const {
  GlobalTensorOp global = variable.global;
  StringRef variableName = variable.name;
  if (lower == lowerIsInitialized && !(global && global.getValue()))
    return llvm::formatv("cannot be answered for '{0}', which has no saved "
                         "value",
                         variableName)
        .str();
  if (kind == Inspect)
    return std::nullopt;

  bool writes = kind == Write || kind == WritePart;
  if (writes && global && !global.getIsMutable())
    return llvm::formatv("writes to immutable global tensor '{0}'",
                         variableName)
        .str();
  Type type = writes
                  ? op->getOperands().drop_back(numAfterUpdate).back().getType()
                  : op->getResult(0).getType();
  if (lower == lowerReadAndSkip) {
    type = getGeneratorType(op->getContext());
    if (failed(verifyCompatibleShape(type, variable.type)))
      return llvm::formatv("needs the state of Philox, but '{0}' has the type "
                           "{1}; make the generator with alg='philox'",
                           variableName, Type(variable.type))
          .str();
  }
  if (!haveSameElements(type, variable.type) ||
      ((kind == Read || kind == Write) &&
       failed(verifyCompatibleShape(type, variable.type))))
    return llvm::formatv("uses {0} with global tensor '{1}' of type {2}", type,
                         variableName, Type(variable.type))
        .str();
  return std::nullopt;
}

std::vector<std::string> listVariableOps() {
  std::vector<std::string> names;
  for (ArrayRef<VariableOp> table : {ArrayRef(variableOps), getOptimizers()})
    for (const VariableOp &row : table)
      names.push_back(row.name.str());
  return names;
}

} // namespace mlird::tf
