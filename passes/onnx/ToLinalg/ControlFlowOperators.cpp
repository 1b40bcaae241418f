//===- ControlFlowOperators.cpp - If, Loop and Scan -----------------------===//

#include "passes/lowering/Builders/Cases.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensors lowerIf(Emitter &b, Node &node) {
  auto op = cast<IfOp>(node.getOp());
  return conditional(
      b, toScalar(b, node.input(0)),
      [&] {
        return node.lowerRegion(op.getThenBranch(), {}, op.getNumResults());
      },
      [&] {
        return node.lowerRegion(op.getElseBranch(), {}, op.getNumResults());
      });
}

/// A stack with room for `count` tensors of `type`. Its dynamic sizes are 0
/// until the first tensor tells them.
static Tensor emptyStack(Emitter &b, RankedTensorType type, Dim count = 0) {
  Shape shape = {count};
  for (int64_t size : type.getShape())
    shape.push_back(ShapedType::isDynamic(size) ? 0 : size);
  return uninitialized(b, shape, type.getElementType());
}

static Tensor push(Emitter &b, const Tensor &stack, const Tensor &top) {
  // An empty stack learns its dynamic sizes from its first tensor.
  Shape shape = {stack.dim(0)};
  shape.append(top.getShape());
  return concatenate(b, {reshape(b, stack, shape), unsqueeze(b, top, Dim(0))},
                     0);
}

/// The loop's state is the trip's number, the condition, the carried values
/// and a stack for each scan output. The body takes all but the stacks.
static Tensors lowerLoop(Emitter &b, Node &node) {
  auto op = cast<LoopOp>(node.getOp());
  Scalar limit = node.has(0) ? toScalar(b, node.input(0)) : INT64_MAX;
  bool ignoresCondition = node.has(0) && !node.has(1);
  Tensors state = {fill(b, {}, b.scalar(0, b.getI64Type())),
                   node.has(1) ? node.input(1)
                               : fill(b, {}, b.scalar(true, b.getI1Type()))};
  state.append(node.inputs(2));
  size_t inputCount = state.size();
  auto lowerTrip = [&](ArrayRef<Tensor> current) {
    Tensors next = node.lowerRegion(
        op.getBody(), current.take_front(inputCount), 1 + op.getNumResults());
    next[0] = reshape(b, next[0], current[1].getShape());
    next.insert(next.begin(), fill(b, {}, toScalar(b, current[0]) + 1));
    return next;
  };
  if (2 + op.getNumResults() > inputCount) {
    auto types = probe(b, [&] { return lowerTrip(state); });
    for (RankedTensorType type : llvm::drop_begin(types, inputCount))
      state.push_back(emptyStack(b, type));
  }
  if (b.hasFailed())
    return {};

  Tensors last = loop(
      b, state,
      [&](ArrayRef<Tensor> current) {
        return (toScalar(b, current[0]) < limit) &
               (ignoresCondition ? true : toScalar(b, current[1]));
      },
      [&](ArrayRef<Tensor> current) {
        Tensors next = lowerTrip(current);
        for (size_t i = inputCount; i < next.size(); ++i)
          next[i] = push(b, current[i], next[i]);
        return next;
      });
  return Tensors(llvm::drop_begin(last, 2));
}

namespace {

/// How a Scan goes through one of its inputs or outputs.
struct Course {
  Dim getPosition(Dim trip, Dim length) const {
    return isReversed ? length - 1 - trip : trip;
  }

  int64_t axis;
  bool isReversed;
};

} // namespace

static SmallVector<Course> getCourses(Node &node, const std::string &side,
                                      size_t count) {
  auto getList = [&](const std::string &name) {
    return node.getInts("scan_" + side + name)
        .value_or(SmallVector<int64_t>(count));
  };
  SmallVector<Course> courses;
  for (auto [axis, direction] :
       llvm::zip_equal(getList("_axes"), getList("_directions")))
    courses.push_back({axis, direction != 0});
  return courses;
}

static Tensor put(Emitter &b, const Tensor &stack, const Tensor &item,
                  Scalar isFirst, Dim position) {
  Shape shape = {stack.dim(0)}, offsets = {position};
  shape.append(item.getShape());
  offsets.resize(shape.size(), 0);
  Tensors sized = {stack};
  if (!isSameShape(stack.getShape(), shape))
    sized = branch(
        b, isFirst,
        [&]() -> Tensors {
          return {uninitialized(b, shape, item.getElementType())};
        },
        [&]() -> Tensors { return {requireShape(b, stack, shape)}; });
  if (b.hasFailed())
    return b.placeholder();
  return insertSlice(b, sized.front(), unsqueeze(b, item, Dim(0)), offsets);
}

static Tensor moveFirstAxis(Emitter &b, const Tensor &x, int64_t axis) {
  auto permutation =
      llvm::to_vector(llvm::seq<int64_t>(1, std::max<int64_t>(x.getRank(), 1)));
  permutation.insert(permutation.begin() + normalizeAxis(b, axis, x.getRank()),
                     0);
  return transpose(b, x, permutation);
}

/// The loop's state is the trip's number, the Scan's own state and a stack for
/// each scan output.
static Tensors lowerScan(Emitter &b, Node &node) {
  auto op = cast<ScanOp>(node.getOp());
  Tensors inputs = node.inputs();
  size_t stateCount = inputs.size() - node.getInt("num_scan_inputs");
  ArrayRef<Tensor> scanned = ArrayRef(inputs).drop_front(stateCount);
  SmallVector<Course> reads = getCourses(node, "input", scanned.size());
  SmallVector<Course> writes =
      getCourses(node, "output", op.getNumResults() - stateCount);
  Dim length = scanned.front().dim(reads.front().axis);
  for (auto [x, course] : llvm::zip_equal(scanned, reads))
    requireShowing(b, x.dim(course.axis) == length,
                   "the scan inputs differ in length (got {0} and {1})",
                   {length, x.dim(course.axis)});

  auto getTrip = [&](ArrayRef<Tensor> state) {
    return convert(b, toScalar(b, state[0]), b.getIndexType());
  };
  auto lowerTrip = [&](ArrayRef<Tensor> state) {
    Tensors arguments(state.slice(1, stateCount));
    for (auto [x, course] : llvm::zip_equal(scanned, reads))
      arguments.push_back(selectAlongAxis(
          b, x, course.axis, course.getPosition(getTrip(state), length)));
    return node.lowerRegion(op.getBody(), arguments, op.getNumResults());
  };
  Tensors initial = {fill(b, {}, b.scalar(0, b.getI64Type()))};
  initial.append(inputs.begin(), inputs.begin() + stateCount);
  if (!writes.empty()) {
    auto types = probe(b, [&] { return lowerTrip(initial); });
    for (RankedTensorType type : llvm::drop_begin(types, stateCount))
      initial.push_back(emptyStack(b, type, length));
  }
  if (b.hasFailed())
    return {};

  Tensors last = loop(
      b, initial,
      [&](ArrayRef<Tensor> state) { return getTrip(state) < length; },
      [&](ArrayRef<Tensor> state) {
        Dim trip = getTrip(state);
        Tensors next = lowerTrip(state);
        next.insert(next.begin(), fill(b, {}, toScalar(b, state[0]) + 1));
        for (auto [i, course] : llvm::enumerate(writes)) {
          size_t slot = 1 + stateCount + i;
          next[slot] = put(b, state[slot], next[slot], trip == 0,
                           course.getPosition(trip, length));
        }
        return next;
      });
  for (auto [stack, course] :
       llvm::zip_equal(llvm::drop_begin(last, 1 + stateCount), writes))
    stack = moveFirstAxis(b, stack, course.axis);
  return Tensors(llvm::drop_begin(last));
}

void addControlFlowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"onnx.If", lowerIf},
                         {"onnx.Loop", lowerLoop},
                         {"onnx.Scan", lowerScan}});
}

} // namespace mlird::onnx
