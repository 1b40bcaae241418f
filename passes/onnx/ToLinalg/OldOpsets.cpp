//===- OldOpsets.cpp - How operators differed before opset 7 --------------===//

#include "passes/onnx/ToLinalg/OldOpsets.h"

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Driver/Node.h"
#include "passes/onnx/IR/OnnxDialect.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// `y` with trailing sizes of 1, so that it broadcasts to `x` from `axis` on.
static Tensor alignFrom(Emitter &b, const Tensor &y, const Tensor &x,
                        int64_t axis) {
  if (y.getStaticCount() == 1)
    return reshape(b, y, {});
  int64_t rank = x.getRank() - normalizeAxis(b, axis, x.getRank());
  b.require(y.getRank() <= rank, "rank {0} does not fit rank {1} at axis {2}",
            y.getRank(), x.getRank(), axis);
  Shape shape = y.getShape();
  shape.resize(rank, 1);
  return reshape(b, y, shape);
}

/// With no `axis`, the second input is aligned at the end, as it is today.
static Tensors lowerBinary(Emitter &b, Node &node, const Lowering &current) {
  auto axis = node.getOptional<IntegerAttr>("axis");
  if (!node.getBool("broadcast", false) || !axis)
    return current(b, node);
  Tensor x = node.input(0);
  Tensor y = alignFrom(b, node.input(1), x, node.getInt("axis"));
  return node.lowerWith({x, y}, node.getResultTypes(),
                        b.getNamedAttr("broadcast", b.getI64IntegerAttr(0)));
}

/// A list of slopes has one for each channel.
static Tensors lowerPRelu(Emitter &b, Node &node, const Lowering &current) {
  Tensor x = node.input(0), slope = node.input(1);
  if (slope.getRank() != 1 || x.getRank() <= 2)
    return current(b, node);
  return node.lowerWith({x, alignFrom(b, slope, x, 1)}, node.getResultTypes(),
                        {});
}

static Tensors lowerTesting(Emitter &b, Node &node, const Lowering &current) {
  b.require(node.getInt("is_test", 0) != 0,
            "before opset 7, only 'is_test' = 1 is supported");
  return current(b, node);
}

static Tensors lowerReshape(Emitter &b, Node &node, const Lowering &current) {
  std::optional<SmallVector<int64_t>> sizes = node.getInts("shape");
  if (!sizes || node.has(1))
    return current(b, node);
  Tensor shape =
      fromDims(b, Shape(sizes->begin(), sizes->end()), b.getI64Type());
  return node.lowerWith({node.input(0), shape}, node.getResultTypes(), {});
}

static Tensors lowerConcat(Emitter &b, Node &node, const Lowering &current) {
  if (getOpset(node.getOp()) >= 4 || node.getOptional<IntegerAttr>("axis"))
    return current(b, node);
  return {concatenate(b, node.inputs(), 1)};
}

static Tensors lowerOld(Emitter &b, Node &node, StringRef name,
                        const Lowering &current) {
  int64_t since = StringSwitch<int64_t>(name)
                      .Cases({"GlobalLpPool", "LpPool", "Pad"}, 2)
                      .Cases({"Cast", "Selu", "Tile"}, 6)
                      .Case("Upsample", 7)
                      .Default(1);
  if (getOpset(node.getOp()) < since)
    return {b.fail("is supported from opset {0} on", since)};

  // These three are hints that never change a result.
  node.ignore("consumed_inputs");
  if (name == "Gemm")
    node.ignore("broadcast");
  if (llvm::is_contained({"GRU", "LSTM", "RNN"}, name))
    node.ignore("output_sequence");

  auto *lower = StringSwitch<decltype(&lowerBinary)>(name)
                    .Cases({"Add", "And", "Div", "Equal", "Greater", "Less",
                            "Mul", "Or", "Pow", "Sub", "Xor"},
                           lowerBinary)
                    .Cases({"BatchNormalization", "Dropout"}, lowerTesting)
                    .Case("Concat", lowerConcat)
                    .Case("PRelu", lowerPRelu)
                    .Case("Reshape", lowerReshape)
                    .Default(nullptr);
  return lower ? lower(b, node, current) : current(b, node);
}

void addOldOpsets(FrontEnd &frontEnd) {
  frontEnd.wrapOperators([](StringRef name, const Lowering &current) {
    name.consume_front("onnx.");
    return [name = name.str(), current](Emitter &b, Node &node) {
      return getOpset(node.getOp()) < 7 ? lowerOld(b, node, name, current)
                                        : current(b, node);
    };
  });
}

} // namespace mlird::onnx
