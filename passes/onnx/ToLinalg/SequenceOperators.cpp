//===- SequenceOperators.cpp - Sequences and optionals --------------------===//

#include "passes/lowering/Builders/Carrier.h"
#include "passes/lowering/Builders/CutSequence.h"
#include "passes/lowering/Builders/Optional.h"
#include "passes/lowering/Builders/Sequence.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/onnx/ToLinalg/Sequences.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

bool isCheapToUnroll(Region &body, Scalar trips) {
  constexpr int64_t maxTrips = 32, maxNodes = 2048;
  std::optional<int64_t> count = trips.getConstant();
  int64_t nodes = 0;
  // Loops in loops would multiply their copies.
  WalkResult walk = body.walk([&](Operation *op) {
    ++nodes;
    return op->getNumRegions() == 1 ? WalkResult::interrupt()
                                    : WalkResult::advance();
  });
  return count && *count >= 0 && *count <= maxTrips &&
         *count * nodes <= maxNodes && !walk.wasInterrupted();
}

static Dim getInteger(Emitter &b, Node &node, unsigned index) {
  Tensor x = node.input(index);
  b.require(isInteger(x.getElementType()), "input {0} must be an integer",
            index);
  return unwrapDim(b, x);
}

/// Input `index`, which counts from the end if it is negative. One before the
/// start stays as it is, for the message.
static Dim getPosition(Emitter &b, Node &node, unsigned index, Dim length) {
  Dim position = getInteger(b, node, index);
  if ((position >= 0).is(true))
    return position;
  return select((position < 0) & (position >= -length), position + length,
                position);
}

/// The first item tells the type.
static Tensors lowerEmpty(Emitter &b, Node &node) {
  node.ignore("dtype");
  return {Sequence::fromItems(b, {})};
}

static Tensors lowerConstruct(Emitter &b, Node &node) {
  return {Sequence::fromItems(b, node.inputs())};
}

static Tensors lowerLength(Emitter &b, Node &node) {
  return {wrapDim(b, Sequence(b, node.input(0)).getLength())};
}

static Tensors lowerAt(Emitter &b, Node &node) {
  Sequence sequence(b, node.input(0));
  return {sequence.get(getPosition(b, node, 1, sequence.getLength()))};
}

static Tensors lowerInsert(Emitter &b, Node &node) {
  Sequence sequence(b, node.input(0));
  Dim length = sequence.getLength();
  Dim position = node.has(2) ? getPosition(b, node, 2, length) : length;
  return {sequence.insert(position, node.input(1))};
}

static Tensors lowerErase(Emitter &b, Node &node) {
  Sequence sequence(b, node.input(0));
  Dim length = sequence.getLength();
  return {sequence.erase(node.has(1) ? getPosition(b, node, 1, length)
                                     : length - 1)};
}

/// The standard ignores `keepdims` if there is a `split`, but onnxruntime heeds
/// it for the scalar 1, and PyTorch's export of `unbind` counts on that.
static Tensors lowerSplit(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  int64_t axis = node.getInt("axis", 0);
  bool keepsDims = node.getBool("keepdims", true);
  if (node.has(1) && node.input(1).getRank() != 0)
    return {CutSequence::cutInto(b, x, axis, node.input(1))};
  Dim size = node.has(1) ? getInteger(b, node, 1) : 1;
  if (!keepsDims && size.is(1))
    return {CutSequence::unstack(b, x, axis)};
  return {CutSequence::cutEvery(b, x, axis, size)};
}

static Tensors lowerConcat(Emitter &b, Node &node) {
  Sequence sequence(b, node.input(0));
  return {sequence.join(node.getInt("axis"), node.getBool("new_axis", false))};
}

/// The loop's state is the index and the outputs so far.
static Tensors lowerMap(Emitter &b, Node &node) {
  Operation *op = node.getOp();
  Dim length = Sequence(b, node.input(0)).getLength();
  Tensors inputs = node.inputs();
  for (const Tensor &x : llvm::make_filter_range(inputs, isSequence)) {
    Dim other = Sequence(b, x).getLength();
    requireShowing(b, other == length,
                   "the sequences differ in length (got {0} and {1})",
                   {length, other});
  }
  if (!b.require(op->getNumRegions() == 1, "attribute 'body' is missing"))
    return {};

  auto lowerTrip = [&](ArrayRef<Tensor> state) {
    Dim index = unwrapDim(b, state[0]);
    Tensors arguments = llvm::map_to_vector<1>(inputs, [&](const Tensor &x) {
      return isSequence(x) ? Sequence(b, x).get(index) : x;
    });
    Tensors items =
        node.lowerRegion(op->getRegion(0), arguments, op->getNumResults());
    Tensors next = {wrapDim(b, index + 1)};
    for (auto [output, item] : llvm::zip_equal(state.drop_front(), items)) {
      Sequence sequence(b, output);
      next.push_back(sequence.insert(sequence.getLength(), item));
    }
    return next;
  };
  auto goesOn = [&](ArrayRef<Tensor> state) {
    return unwrapDim(b, state[0]) < length;
  };
  Tensors state = {wrapDim(b, 0)};
  state.append(op->getNumResults(), Sequence::fromItems(b, {}));
  if (length.is(0) || isCheapToUnroll(op->getRegion(0), length))
    while (goesOn(state).is(true))
      state = lowerTrip(state);
  else
    state = loopWithBundles(b, state, goesOn, lowerTrip);
  return Tensors(llvm::drop_begin(state));
}

static Tensors lowerOptional(Emitter &b, Node &node) {
  node.ignore("type");
  return {node.has(0) ? node.input(0) : Optional::makeAbsent(b)};
}

static Tensors lowerHasElement(Emitter &b, Node &node) {
  Tensor x = node.has(0) ? node.input(0) : Optional::makeAbsent(b);
  return {Optional::open(b, x).isPresent};
}

static Tensors lowerGetElement(Emitter &b, Node &node) {
  Optional optional = Optional::open(b, node.input(0));
  if (!b.require(toScalar(b, optional.isPresent), "the optional is empty"))
    return {};
  return {optional.value};
}

/// The inputs of the operator `name` that may be sequences or optionals.
static bool takesBundle(StringRef name, unsigned index) {
  name.consume_front("onnx.");
  if (name == "Loop")
    return index >= 2;
  return name == "SequenceMap" ||
         (index == 0 &&
          llvm::is_contained({"ConcatFromSequence", "Identity", "Optional",
                              "OptionalGetElement", "OptionalHasElement",
                              "SequenceAt", "SequenceErase", "SequenceInsert",
                              "SequenceLength"},
                             name));
}

void refuseMisplacedSequences(FrontEnd &frontEnd) {
  frontEnd.wrapOperators([](StringRef name, const Lowering &lower) -> Lowering {
    return [name = name.str(), lower](Emitter &b, Node &node) {
      // What is asked of a copy does not count as read.
      Node copy = node;
      for (unsigned index : llvm::seq(node.getInputTypes().size()))
        if (copy.has(index) && isBundle(copy.input(index)) &&
            !takesBundle(name, index))
          b.fail("input {0} must be a tensor, not a sequence or an optional",
                 index);
      return lower(b, node);
    };
  });
}

void addSequenceOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.ConcatFromSequence", lowerConcat},
      {"onnx.Optional", lowerOptional},
      {"onnx.OptionalGetElement", lowerGetElement},
      {"onnx.OptionalHasElement", lowerHasElement},
      {"onnx.SequenceAt", lowerAt},
      {"onnx.SequenceConstruct", lowerConstruct},
      {"onnx.SequenceEmpty", lowerEmpty},
      {"onnx.SequenceErase", lowerErase},
      {"onnx.SequenceInsert", lowerInsert},
      {"onnx.SequenceLength", lowerLength},
      {"onnx.SequenceMap", lowerMap},
      {"onnx.SplitToSequence", lowerSplit},
  });
}

} // namespace mlird::onnx
