//===- EvaluateConstants.cpp - Computes what depends only on constants ----===//

// It goes over the ops three times: forward to find those that can be
// evaluated, backward to choose those whose results are worth storing, and
// forward again to compute and replace these.

#include "passes/codegen/Evaluate/Evaluator.h"
#include "passes/codegen/Graph/ConstantData.h"
#include "passes/codegen/Graph/FactorCasts.h"
#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

#include <deque>

using namespace mlir;

namespace mlird::codegen {

/// The work that any module may take, and the work for each byte of constants.
constexpr int64_t baseWork = 1 << 27, workPerByte = 16;
/// The constants may grow by this, and by a quarter of their size.
constexpr int64_t baseGrowth = 12 << 20;
/// A result that adds less is always worth storing, and has a reserve.
constexpr int64_t smallGrowth = 16 << 10, smallGrowthReserve = 4 << 20;
/// A result that is more times the size of its sources is a pattern, such as a
/// mask. It is quicker to compute than to load, unless an element is costly.
constexpr int64_t maxWidening = 4, costlyElement = 32;
/// No intermediate result is larger than this or than the largest constant.
constexpr int64_t baseArrayBytes = 48 << 20;
/// The kernel of a product widens a factor with this many elements itself.
constexpr int64_t largeFactor = 1 << 16;

namespace {

/// An op that can be evaluated.
struct Node {
  /// Null once the op is erased.
  Operation *op;
  /// One for each use of a known value by the op or its body.
  SmallVector<Node *> inputs;
  /// First their layouts. Later their values, while a node is yet to read them.
  Results results;
  int64_t uses = 0;
  /// These include a share of those of each input.
  int64_t sourceBytes = 0, work = 0;
  /// The uses by ops that will be erased, and by those yet to be computed.
  int64_t erasedUses = 0, pendingUses = 0;
  bool isStored = false, isComputed = false;
};

class ConstantEvaluator {
public:
  explicit ConstantEvaluator(ModuleOp module);
  void run();

private:
  bool plan(Operation *op);
  bool chooseToStore(const Node &node);
  void choose(Node &node);
  Operands getOperands(Operation *op,
                       SmallVectorImpl<Node *> *inputs = nullptr);
  void computeAlone(Node &node);
  void compute(Node &root);
  Value store(OpResult result, Array &array);
  void eraseIfDead(Node &root);

  ModuleOp module;
  ConstantPool pool;
  std::deque<Node> nodes;
  /// The node and the number of the result.
  DenseMap<Value, std::pair<Node *, unsigned>> known;
  Allowance allowance = {/*isPlan=*/false, baseWork, baseArrayBytes};
  int64_t plannedWork = 0, growthLeft = baseGrowth;
};

} // namespace

static Results readConstant(Value value, bool isPlan) {
  std::optional<ConstantData> data = ConstantData::read(value);
  if (!data)
    return {};
  Array array = Array::layOut(data->getType().getElementType(),
                              data->getType().getShape(),
                              [&](size_t) { return !data->isSplat(); });
  array.constant = value;
  array.base = isPlan ? nullptr : data->getBytes().data();
  // These bytes belong to `data`.
  if (!isPlan && array.element.isInteger(1)) {
    array.allocate();
    llvm::copy(data->getBytes(), array.buffer->getMutableData().begin());
  }
  return {array};
}

static Results evaluateAny(Operation *op, const Operands &operands,
                           Allowance &allowance) {
  if (isa<arith::ConstantOp>(op) && isa<TensorType>(op->getResultTypes()[0]))
    return readConstant(op->getResult(0), allowance.isPlan);
  return evaluate(op, operands, allowance);
}

ConstantEvaluator::ConstantEvaluator(ModuleOp module)
    : module(module), pool(module) {
  int64_t total = 0;
  module.walk([&](arith::ConstantOp constant) {
    if (std::optional<ConstantData> data = ConstantData::read(constant)) {
      int64_t bytes = std::ssize(data->getBytes());
      total += bytes;
      allowance.maxArrayBytes = std::max(allowance.maxArrayBytes, bytes);
    }
  });
  allowance.work += workPerByte * total;
  growthLeft += total / 4;
}

Operands ConstantEvaluator::getOperands(Operation *op,
                                        SmallVectorImpl<Node *> *inputs) {
  Operands operands;
  op->walk([&](Operation *user) {
    for (Value value : user->getOperands()) {
      auto [node, number] = known.lookup(value);
      if (!node || node->results.empty())
        continue;
      operands.try_emplace(value, node->results[number]);
      if (inputs)
        inputs->push_back(node);
    }
  });
  return operands;
}

bool ConstantEvaluator::plan(Operation *op) {
  if (!mayEvaluate(op))
    return false;
  Node node = {op};
  Allowance trial = allowance;
  trial.isPlan = true;
  node.results = evaluateAny(op, getOperands(op, &node.inputs), trial);
  if (node.results.empty())
    return false;
  node.uses = llvm::range_size(op->getUses());
  node.work = allowance.work - trial.work;
  if (isa<arith::ConstantOp>(op))
    node.sourceBytes = node.results[0].countDistinctBytes();
  for (Node *input : node.inputs) {
    node.sourceBytes += input->sourceBytes / input->uses;
    node.work += input->work / input->uses;
  }
  nodes.push_back(std::move(node));
  for (OpResult result : op->getResults())
    known[result] = {&nodes.back(), result.getResultNumber()};
  return true;
}

/// Whether `array` has all the bytes of a constant, in their order.
static bool isWholeConstant(const Array &array) {
  if (!array.constant || array.offset != 0 || !array.isCompact())
    return false;
  auto type = cast<ShapedType>(array.constant.getType());
  return type.getNumElements() == array.countDistinct();
}

static bool isLargeFactor(Operation *op) {
  return isWidenedFactor(op) &&
         cast<ShapedType>(op->getResultTypes()[0]).getNumElements() >=
             largeFactor;
}

/// Whether a constant would be no better than the op.
static bool isBestLeft(const Node &node) {
  Operation *op = node.op;
  const Array &first = node.results[0];
  if (isa<arith::ConstantOp, linalg::FillOp>(op) || first.isUndefined)
    return true;
  // The rest of a concatenation would begin by copying all of the constant.
  if (isa<tensor::InsertSliceOp>(op) && op->hasOneUse())
    if (auto next = dyn_cast<tensor::InsertSliceOp>(*op->user_begin()))
      return next.getDest() == op->getResult(0);
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return false;
  if (llvm::hasSingleElement(*structured.getBlock()))
    return first.isBroadcast() && llvm::all_of(node.inputs, [](Node *input) {
             return isa<arith::ConstantOp, tensor::EmptyOp>(input->op);
           });
  return isLargeFactor(op);
}

bool ConstantEvaluator::chooseToStore(const Node &node) {
  if (isBestLeft(node) || plannedWork + node.work > allowance.work)
    return false;
  int64_t bytes = 0, elements = 0;
  for (const Array &result : node.results) {
    bytes += isWholeConstant(result) ? 0 : result.countDistinctBytes();
    elements += result.countDistinct();
  }
  int64_t growth = std::max<int64_t>(bytes - node.sourceBytes, 0);
  bool isWorth = bytes <= maxWidening * node.sourceBytes ||
                 node.work >= costlyElement * elements;
  if (growth <= smallGrowth ? growth > growthLeft + smallGrowthReserve
                            : growth > growthLeft || !isWorth)
    return false;
  growthLeft -= growth;
  plannedWork += node.work;
  return true;
}

/// All users of `node` have been chosen for.
void ConstantEvaluator::choose(Node &node) {
  bool isUsedAtRunTime = node.erasedUses < node.uses;
  node.isStored = isUsedAtRunTime && chooseToStore(node);
  for (Node *input : node.inputs) {
    input->erasedUses += node.isStored || !isUsedAtRunTime;
    input->pendingUses += node.isStored || node.pendingUses > 0;
  }
  node.results.clear();
}

void ConstantEvaluator::computeAlone(Node &node) {
  Operands operands = getOperands(node.op);
  for (Node *input : node.inputs)
    if (--input->pendingUses == 0)
      input->results.clear();
  node.results = evaluateAny(node.op, operands, allowance);
  node.isComputed = true;
}

/// Depth first, so that only the intermediate results of one chain are alive.
void ConstantEvaluator::compute(Node &root) {
  SmallVector<std::pair<Node *, size_t>> stack = {{&root, 0}};
  while (!stack.empty()) {
    auto &[node, next] = stack.back();
    if (next == node->inputs.size())
      computeAlone(*stack.pop_back_val().first);
    else if (Node *input = node->inputs[next++]; !input->isComputed)
      stack.push_back({input, 0});
  }
}

static AsmResourceBlob takeElements(Array &array) {
  if (array.buffer.use_count() == 1 && array.isCompact() &&
      std::ssize(array.buffer->getData()) == array.countDistinctBytes())
    return std::move(*array.buffer);
  return std::move(*array.copy().buffer);
}

static TypedAttr getFirstElement(const Array &array) {
  auto type = RankedTensorType::get({}, array.element);
  if (array.element.isInteger(1))
    return BoolAttr::get(type.getContext(), *array.getFirst());
  return cast<TypedAttr>(
      DenseElementsAttr::getFromRawBuffer(
          type, {array.getFirst(), size_t(getByteWidth(array.element))})
          .getSplatValue<Attribute>());
}

/// A scalar, or a tensor with one value throughout.
static Value storeSplat(ImplicitLocOpBuilder &b, Value result,
                        const Array &array) {
  TypedAttr element = getFirstElement(array);
  auto type = dyn_cast<RankedTensorType>(result.getType());
  if (!type)
    return arith::ConstantOp::create(b, element);
  // The kernel of a reduction looks for a fill.
  bool isInitial = llvm::any_of(result.getUses(), [](OpOperand &use) {
    auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
    return user && user.isDpsInit(&use);
  });
  if (!isInitial && type.getNumElements() < manyElements)
    return arith::ConstantOp::create(
        b, DenseElementsAttr::get(type, Attribute(element)));
  Value scalar = arith::ConstantOp::create(b, element);
  Value empty = tensor::EmptyOp::create(b, type, ValueRange());
  return linalg::FillOp::create(b, scalar, empty).getResult(0);
}

/// Gives the replacement of `result`. A broadcast stays one, of a constant with
/// fewer dimensions. `array` has the same elements afterwards.
Value ConstantEvaluator::store(OpResult result, Array &array) {
  ImplicitLocOpBuilder b(result.getLoc(), result.getOwner());
  if (array.countDistinct() == 1 && !isa<ComplexType>(array.element)) {
    // The constant that it is a view of may be erased.
    array = array.copy();
    return storeSplat(b, result, array);
  }
  Extents shape, repeated;
  for (auto [dim, extent] : llvm::enumerate(array.shape)) {
    if (array.isBroadcast() && array.strides[dim] == 0)
      repeated.push_back(dim);
    else
      shape.push_back(extent);
  }
  auto type = RankedTensorType::get(shape, array.element);
  Value constant = isWholeConstant(array)
                       ? pool.reshape(b, b.getLoc(), type, array.constant)
                       : pool.create(b, b.getLoc(), type, takeElements(array));
  Array stored = readConstant(constant, /*isPlan=*/false)[0];
  // An attribute may have found its elements to be all the same.
  stored.strides = stored.isBroadcast() ? Extents(array.shape.size())
                                        : array.getCompactLayout().strides;
  stored.shape = array.shape;
  array = stored;
  if (repeated.empty())
    return constant;
  Value empty = tensor::EmptyOp::create(b, array.shape, array.element);
  return linalg::BroadcastOp::create(b, constant, empty, repeated)
      ->getResult(0);
}

void ConstantEvaluator::eraseIfDead(Node &root) {
  SmallVector<Node *> work = {&root};
  while (!work.empty()) {
    Node *node = work.pop_back_val();
    if (!node->op || !node->op->use_empty())
      continue;
    Operation *op = std::exchange(node->op, nullptr);
    for (Value result : op->getResults())
      known.erase(result);
    if (isa<arith::ConstantOp>(op))
      pool.eraseIfDead(op->getResult(0));
    else
      op->erase();
    llvm::append_range(work, node->inputs);
  }
}

void ConstantEvaluator::run() {
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    return plan(op) ? WalkResult::skip() : WalkResult::advance();
  });
  for (Node &node : llvm::reverse(nodes))
    choose(node);
  for (Node &node : nodes) {
    if (node.isStored) {
      compute(node);
      for (auto [result, array] :
           llvm::zip(node.op->getResults(), node.results)) {
        if (result.use_empty())
          continue;
        Value stored = store(result, array);
        known[stored] = {&node, result.getResultNumber()};
        result.replaceAllUsesWith(stored);
      }
      if (node.pendingUses == 0)
        node.results.clear();
    }
    eraseIfDead(node);
  }

  // Only now, since it replaces products, which may be nodes.
  SmallVector<Operation *> widenings;
  for (Node &node : nodes)
    if (node.op && isLargeFactor(node.op))
      widenings.push_back(node.op);
  llvm::for_each(widenings, moveIntoProducts);
}

LogicalResult evaluateConstants(ModuleOp module) {
  ConstantEvaluator(module).run();
  return success();
}

} // namespace mlird::codegen
