//===- QuantizedOperators.cpp - Which way each quantized op goes ----------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/tflite/Passes.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"

#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

using Elements = ArrayRef<Scalar>;

static Tensors lowerQConst(Emitter &b, Node &node) {
  // It repeats the type of the result.
  node.ignore("qtype");
  Type type = Quantization::of(b, getResultType(b, node)).type;
  return {constant(b, node.get<ElementsAttr>("value")).reinterpret(type)};
}

static Tensors lowerDequantize(Emitter &b, Node &node) {
  return {dequantize(b, node.input(0))};
}

/// Rounds floats to a grid from `min` to `max`, which is moved to hold 0.
static Tensors lowerFakeQuant(Emitter &b, Node &node) {
  auto low = static_cast<float>(node.getFloat("min"));
  auto high = static_cast<float>(node.getFloat("max"));
  int64_t bits = node.getInt("num_bits");
  Tensor x = node.input(0);
  b.require(x.getElementType().isF32(), "expected f32, but got {0}",
            x.getElementType());
  b.require(bits >= 2 && bits <= 16, "'num_bits' must be from 2 to 16");
  if (!b.require(low < high && std::isfinite(high - low),
                 "'min' must be below 'max', and both finite"))
    return {};
  float first = node.getBool("narrow_range", false) ? 1 : 0;
  auto last = static_cast<float>((1 << bits) - 1);
  float scale = (high - low) / (last - first);
  float zero = std::round(std::clamp(first - low / scale, first, last));
  low = (first - zero) * scale;
  high = (last - zero) * scale;
  return mapWidened(b, x, [&](Elements e) {
    return roundAway((clamp(e[0], low, high) - low) * (1 / scale)) * scale +
           low;
  });
}

static bool hasScalesAlongAxis(Emitter &b, Operation *op) {
  auto isPerAxis = [&](Type type) {
    return isQuantized(type) &&
           !Quantization::of(b, getElementTypeOrSelf(type)).isPerTensor();
  };
  return llvm::any_of(op->getOperandTypes(), isPerAxis) ||
         llvm::any_of(op->getResultTypes(), isPerAxis);
}

/// Lowers the plain op for the stored integers, whatever they stand for.
static Tensors lowerOnStored(Emitter &b, Node &node) {
  Tensors inputs = getInputs(node);
  for (Tensor &x : inputs)
    if (isQuantized(x.getElementType()))
      x = getStored(b, x);
  Type first = getResultType(b, node);
  if (isQuantized(first))
    first = Quantization::of(b, first).storage;
  Tensors results = lowerPlain(b, node, inputs, first, Fused::Kept);
  for (auto [x, type] : llvm::zip(results, node.getOp()->getResultTypes()))
    if (isQuantized(type))
      x = x.reinterpret(getElementTypeOrSelf(type));
  return results;
}

/// Some tools give plain integers a scale and a zero point of 0.
static bool holdsPlainIntegers(Emitter &b, Operation *op) {
  auto isPlain = [&](Type type) {
    if (!isQuantized(type))
      return true;
    Quantization q = Quantization::of(b, getElementTypeOrSelf(type));
    return q.isPerTensor() && q.getScale() == 0 && q.getZeroPoint() == 0;
  };
  return llvm::all_of(op->getOperandTypes(), isPlain) &&
         llvm::all_of(op->getResultTypes(), isPlain);
}

/// For an op that moves or chooses elements, and so needs only their order.
static Lowering moving(DataInputs data) {
  return [=](Emitter &b, Node &node) {
    if (hasScalesAlongAxis(b, node.getOp()))
      return lowerThroughFloats(b, node);
    if (holdsPlainIntegers(b, node.getOp()))
      return lowerOnStored(b, node);
    Quantization q = requireShared(b, node, data);
    Activation activation = Activation::of(b, node);
    Tensors inputs = getInputs(node);
    for (auto [index, x] : llvm::enumerate(inputs))
      if (x && holdsData(data, index))
        x = getStored(b, x);
    Tensors results = lowerPlain(b, node, inputs, q.storage, Fused::Dropped);
    if (activation.low || activation.high)
      results[0] = storeAll(b, results[0], q.getZeroPoint(), q, activation);
    for (auto [x, type] : llvm::zip(results, node.getOp()->getResultTypes()))
      if (isQuantized(type))
        x = x.reinterpret(getElementTypeOrSelf(type));
    return results;
  };
}

/// The kernel for uint8 rescales an input that differs, in f32.
static Tensor rescaleForJoin(Emitter &b, const Tensor &x,
                             const Quantization &to) {
  Quantization from = Quantization::perTensor(b, x.getElementType());
  if (from.agreesWith(to))
    return getStored(b, x);
  float factor = from.getScale() * (1 / to.getScale());
  float offset = static_cast<float>(-from.getZeroPoint()) * factor;
  return elementwise(b, getStored(b, x), [&](Elements e) {
    return storeNearest(b, convert(b, e[0], b.getF32Type()) * factor + offset,
                        to);
  });
}

static Tensors lowerConcatenation(Emitter &b, Node &node) {
  if (holdsPlainIntegers(b, node.getOp()) || getShared(b, node, All))
    return moving(All)(b, node);
  Activation activation = Activation::of(b, node);
  if (hasScalesAlongAxis(b, node.getOp()) || activation.low ||
      !Quantization::of(b, getResultType(b, node)).storage.isUnsignedInteger(8))
    return lowerThroughFloats(b, node);
  Quantization to = Quantization::ofResult(b, getResultType(b, node));
  Tensors inputs = getInputs(node);
  for (Tensor &x : inputs)
    x = rescaleForJoin(b, x, to);
  return {lowerPlain(b, node, inputs, to.storage, Fused::Kept)
              .front()
              .reinterpret(to.type)};
}

/// The plain op pads with 0, which in steps is the zero point.
static Tensors lowerPadding(Emitter &b, Node &node) {
  if (holdsPlainIntegers(b, node.getOp()))
    return lowerOnStored(b, node);
  Quantization q = requireShared(b, node, First);
  Type type = q.getWidth() <= 16 ? b.getI32Type() : b.getI64Type();
  Tensor steps =
      lowerWithFirst(b, node, getSteps(b, node.input(0), type), type);
  return {storeAll(b, steps, 0, q, {})};
}

/// Saves the two passes that steps would take.
static Tensors lowerPad(Emitter &b, Node &node) {
  if (holdsPlainIntegers(b, node.getOp()))
    return lowerOnStored(b, node);
  Quantization q = requireShared(b, node, First);
  Tensor padded = pad(b, getStored(b, node.input(0)),
                      tfcommon::getMargins(b, node.input(1)), q.getZeroPoint());
  return {padded.reinterpret(q.type)};
}

static Tensors lowerPaddingWithValue(Emitter &b, Node &node) {
  return node.has(2) ? moving(FirstAndThird)(b, node) : lowerPad(b, node);
}

/// For an op whose result tells of sizes or positions.
static Tensors lowerInspecting(Emitter &b, Node &node) {
  Type type = getResultType(b, node);
  b.require(isInteger(type), "expected a result of integers, but got {0}",
            type);
  if (hasScalesAlongAxis(b, node.getOp()))
    return lowerThroughFloats(b, node);
  return {lowerWithFirst(b, node, getStored(b, node.input(0)), type)};
}

/// A table that is quantized may give floats.
static Tensors lowerEmbeddingLookup(Emitter &b, Node &node) {
  if (isQuantized(getResultType(b, node)))
    return moving(Second)(b, node);
  if (hasScalesAlongAxis(b, node.getOp()))
    return lowerThroughFloats(b, node);
  Tensor table = node.input(1), stored = getStored(b, table);
  Tensor rows = lowerPlain(b, node, {node.input(0), stored},
                           stored.getElementType(), Fused::Kept)
                    .front();
  return {dequantize(b, rows.reinterpret(table.getElementType()))};
}

static QuantizedRows getQuantizedRows() {
  QuantizedRows rows;
  auto add = [&](const Lowering &lower, ArrayRef<StringRef> names) {
    for (StringRef name : names)
      rows[("tfl." + name).str()] = lower;
  };
  // clang-format off
  add(lowerThroughFloats,
      {"div", "l2_normalization", "log_softmax", "neg", "reduce_prod",
       "softmax", "sqrt"});
  add(lowerThroughTable,
      {"cos", "elu", "exp", "gelu", "log", "logistic", "rsqrt", "sin", "tanh"});
  add(moving(First),
      {"batch_to_space_nd", "broadcast_to", "depth_to_space", "expand_dims",
       "gather", "gather_nd", "max_pool_2d", "mirror_pad", "reduce_max",
       "reduce_min", "reshape", "resize_nearest_neighbor", "reverse_sequence",
       "reverse_v2", "slice", "space_to_depth", "split_v", "squeeze",
       "strided_slice", "tile", "topk_v2", "transpose", "unique", "unpack"});
  // clang-format on
  add(moving(Second), {"fill", "split"});
  add(moving(FirstTwo),
      {"dynamic_update_slice", "matrix_set_diag", "maximum", "minimum"});
  add(moving(SecondAndThird), {"select", "select_v2"});
  add(moving(All), {"pack"});
  add(lowerConcatenation, {"concatenation"});
  add(lowerDequantize, {"dequantize"});
  add(lowerEmbeddingLookup, {"embedding_lookup"});
  add(lowerInspecting, {"arg_max", "arg_min", "rank", "shape"});
  add(lowerOnStored, {"cast"});
  add(lowerPad, {"pad"});
  add(lowerPadding, {"space_to_batch_nd"});
  add(lowerPaddingWithValue, {"padv2"});
  add(lowerQConst, {"pseudo_qconst"});
  addQuantizedAverageRows(rows);
  addQuantizedElementwiseRows(rows);
  addQuantizedProductRows(rows);
  return rows;
}

/// A row that goes one way or the other by the op's types.
static Lowering byTypes(const Lowering &plain, const Lowering &quantized) {
  return [=](Emitter &b, Node &node) -> Tensors {
    if (llvm::none_of(node.getInputTypes(), isQuantized) &&
        llvm::none_of(node.getResultTypes(), isQuantized))
      return plain(b, node);
    return quantized ? quantized(b, node)
                     : Tensors{b.fail("quantized tensors are not supported")};
  };
}

static Tensors refusePlain(Emitter &b, Node &) {
  return {b.fail("expected quantized tensors")};
}

/// These hand tensors on, whatever their elements.
constexpr StringLiteral typeAgnosticOps[] = {
    "tf.If",    "tfl.assign_variable",      "tfl.densify",
    "tfl.if",   "tfl.pseudo_sparse_qconst", "tfl.read_variable",
    "tfl.while"};

/// These look at the types of their inputs themselves.
constexpr StringLiteral mixedOps[] = {
    "tfl.bidirectional_sequence_lstm",
    "tfl.bidirectional_sequence_rnn",
    "tfl.custom(TFLite_Detection_PostProcess)",
    "tfl.lstm",
    "tfl.rnn",
    "tfl.svdf",
    "tfl.unidirectional_sequence_lstm",
    "tfl.unidirectional_sequence_rnn"};

void addQuantizedOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"tfl.fake_quant", lowerFakeQuant}});
  QuantizedRows rows = getQuantizedRows();
  for (StringRef name : rows.keys())
    if (!frontEnd.hasOperator(name))
      frontEnd.addOperators({{name, refusePlain}});
  frontEnd.wrapOperators([&](StringRef name, const Lowering &plain) {
    if (llvm::is_contained(typeAgnosticOps, name) ||
        llvm::is_contained(mixedOps, name))
      return plain;
    return byTypes(plain, rows.lookup(name));
  });
}

std::vector<std::string> listQuantizedOperators() {
  QuantizedRows rows = getQuantizedRows();
  std::vector<std::string> names(rows.keys().begin(), rows.keys().end());
  for (StringRef name : typeAgnosticOps)
    names.push_back(name.str());
  for (StringRef name : mixedOps)
    names.push_back(name.str());
  return names;
}

} // namespace mlird::tflite
