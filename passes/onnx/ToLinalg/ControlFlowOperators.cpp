//===- ControlFlowOperators.cpp - If, Loop and Scan -----------------------===//

#include "passes/lowering/Builders/Carrier.h"
#include "passes/lowering/Builders/Cases.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Sequence.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/Sequences.h"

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

/// `stack` with the sizes of `item`, which it learns from its first one.
static Tensor fitStack(Emitter &b, const Tensor &stack, const Tensor &item,
                       Scalar isFirst) {
  Shape shape = {stack.dim(0)};
  shape.append(item.getShape());
  return settleStack(b, stack, isFirst, shape, Unset::Undefined);
}

namespace {

/// The state is the trip's number, the condition and the carried values.
class LoopLowering {
public:
  LoopLowering(Emitter &b, Node &node);
  Tensors lower();

private:
  Scalar goesOn(ArrayRef<Tensor> state) const;
  /// Gives the next state, and then the scan outputs.
  Tensors lowerTrip(ArrayRef<Tensor> state);
  std::optional<Tensors> unroll();
  Tensors lowerAsLoop();

  Emitter &b;
  Node &node;
  LoopOp op;
  Scalar limit;
  Tensors initial;
  size_t scanCount;
};

} // namespace

LoopLowering::LoopLowering(Emitter &b, Node &node)
    : b(b), node(node), op(cast<LoopOp>(node.getOp())),
      limit(node.has(0) ? toScalar(b, node.input(0)) : INT64_MAX),
      initial({wrapDim(b, 0),
               node.has(1) ? node.input(1)
                           : fill(b, {}, b.scalar(true, b.getI1Type()))}),
      scanCount(op.getNumResults() - op.getInitialValues().size()) {
  initial.append(node.inputs(2));
}

Scalar LoopLowering::goesOn(ArrayRef<Tensor> state) const {
  bool ignoresCondition = node.has(0) && !node.has(1);
  return (toScalar(b, state[0]) < limit) &
         (ignoresCondition ? true : toScalar(b, state[1]));
}

Tensors LoopLowering::lowerTrip(ArrayRef<Tensor> state) {
  Tensors next = node.lowerRegion(op.getBody(), state, 1 + op.getNumResults());
  b.require(!isBundle(next[0]) &&
                llvm::none_of(ArrayRef(next).take_back(scanCount), isBundle),
            "the condition and the scan outputs must be tensors");
  next[0] = reshape(b, next[0], state[1].getShape());
  next.insert(next.begin(), fill(b, {}, toScalar(b, state[0]) + 1));
  return next;
}

/// Nothing if a condition is not known now.
std::optional<Tensors> LoopLowering::unroll() {
  Tensors state = initial;
  SmallVector<Tensors> scanned(scanCount);
  while (goesOn(state).is(true)) {
    state = lowerTrip(state);
    for (Tensors &items : llvm::reverse(scanned))
      items.push_back(unsqueeze(b, state.pop_back_val(), Dim(0)));
  }
  if (!goesOn(state).is(false))
    return std::nullopt;
  for (const Tensors &items : scanned)
    state.push_back(concatenate(b, items, 0));
  return state;
}

/// Also carries a stack for each scan output, with room to spare.
Tensors LoopLowering::lowerAsLoop() {
  Tensors state = initial;
  if (scanCount > 0)
    for (RankedTensorType type : probe(b, [&] {
           return Tensors(llvm::drop_begin(lowerTrip(initial), initial.size()));
         }))
      state.push_back(emptyStack(b, type));
  if (b.hasFailed())
    return state;
  Tensors last = loopWithBundles(
      b, state, [&](ArrayRef<Tensor> current) { return goesOn(current); },
      [&](ArrayRef<Tensor> current) {
        Tensors next = lowerTrip(current.drop_back(scanCount));
        Dim trip = unwrapDim(b, current[0]);
        for (size_t i = initial.size(); i < next.size(); ++i) {
          Tensor stack = fitStack(b, current[i], next[i], trip == 0);
          next[i] = putItem(b, reserve(b, stack, trip + 1), trip, next[i]);
        }
        return next;
      });
  for (Tensor &stack : llvm::drop_begin(last, initial.size()))
    stack = sliceAxis(b, stack, 0, 0, unwrapDim(b, last[0]));
  return last;
}

Tensors LoopLowering::lower() {
  std::optional<Tensors> last;
  if (!b.hasFailed() && llvm::any_of(initial, isSequence) &&
      isCheapToUnroll(op.getBody(), limit) && !keepIf(b, [&] {
        last = unroll();
        return last && !b.hasFailed();
      })) {
    // A loop checks at run time what a copy of its body is known to get wrong.
    b.setError(std::nullopt);
    last.reset();
  }
  if (!last)
    last = lowerAsLoop();
  return Tensors(llvm::drop_begin(*last, 2));
}

static Tensors lowerLoop(Emitter &b, Node &node) {
  return LoopLowering(b, node).lower();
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

static Tensor moveFirstAxis(Emitter &b, const Tensor &x, int64_t axis) {
  auto permutation =
      llvm::to_vector(llvm::seq<int64_t>(1, std::max<int64_t>(x.getRank(), 1)));
  permutation.insert(permutation.begin() + normalizeAxis(b, axis, x.getRank()),
                     0);
  return transpose(b, x, permutation);
}

/// The loop's state is the trip's number, the Scan's own state and a stack for
/// each scan output.
static Tensors scan(Emitter &b, ArrayRef<Tensor> inputs, ArrayRef<Course> reads,
                    ArrayRef<Course> writes,
                    function_ref<Tensors(ArrayRef<Tensor>)> body) {
  size_t stateCount = inputs.size() - reads.size();
  ArrayRef<Tensor> scanned = inputs.drop_front(stateCount);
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
    return body(arguments);
  };
  Tensors initial = {fill(b, {}, b.scalar(0, b.getI64Type()))};
  initial.append(inputs.begin(), inputs.begin() + stateCount);
  if (!writes.empty()) {
    auto types = probe(b, [&] { return lowerTrip(initial); });
    for (RankedTensorType type : llvm::drop_begin(types, stateCount))
      initial.push_back(emptyStack(b, type, length));
  }
  if (b.hasFailed())
    return Tensors(stateCount + writes.size(), b.placeholder());

  Tensors last = loop(
      b, initial,
      [&](ArrayRef<Tensor> state) { return getTrip(state) < length; },
      [&](ArrayRef<Tensor> state) {
        Dim trip = getTrip(state);
        Tensors next = lowerTrip(state);
        next.insert(next.begin(), fill(b, {}, toScalar(b, state[0]) + 1));
        for (auto [i, course] : llvm::enumerate(writes)) {
          size_t slot = 1 + stateCount + i;
          Tensor stack = fitStack(b, state[slot], next[slot], trip == 0);
          next[slot] =
              putItem(b, stack, course.getPosition(trip, length), next[slot]);
        }
        return next;
      });
  for (auto [stack, course] :
       llvm::zip_equal(llvm::drop_begin(last, 1 + stateCount), writes))
    stack = moveFirstAxis(b, stack, course.axis);
  return Tensors(llvm::drop_begin(last));
}

static Tensors lowerScan(Emitter &b, Node &node) {
  auto op = cast<ScanOp>(node.getOp());
  Tensors inputs = node.inputs();
  size_t results = op.getNumResults(), scanned = node.getInt("num_scan_inputs");
  SmallVector<Course> reads = getCourses(node, "input", scanned);
  SmallVector<Course> writes =
      getCourses(node, "output", results - (inputs.size() - scanned));
  auto scanOnce = [&](ArrayRef<Tensor> operands) {
    return scan(b, operands, reads, writes, [&](ArrayRef<Tensor> arguments) {
      return node.lowerRegion(op.getBody(), arguments, results);
    });
  };
  if (getOpset(op) >= 9)
    return scanOnce(inputs);

  // In opset 8, each input and output has a batch as its first dimension.
  if (auto directions = node.getInts("directions")) {
    if (!b.require(directions->size() == scanned,
                   "'directions' needs an entry for each scan input"))
      return {};
    for (auto [course, direction] : llvm::zip_equal(reads, *directions))
      course.isReversed = direction != 0;
  }
  return scan(b, inputs, SmallVector<Course>(inputs.size()),
              SmallVector<Course>(results), scanOnce);
}

void addControlFlowOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"onnx.If", lowerIf},
                         {"onnx.Loop", lowerLoop},
                         {"onnx.Scan", lowerScan}});
}

} // namespace mlird::onnx
