//===- AttentionOperators.cpp - Attention and its relatives ---------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Heads.h"
#include "passes/onnx/ToLinalg/Operators.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// Gives [batch, head, step, feature], for that or for [batch, step, hidden].
/// The attribute `name` has the number of heads.
static Tensor splitHeads(Emitter &b, Node &node, const Tensor &x,
                         StringRef name) {
  if (x.getRank() == 4) {
    node.ignore(name);
    return x;
  }
  b.require(x.getRank() == 3, "expected rank 3 or 4, but got rank {0}",
            x.getRank());
  int64_t heads = node.getInt(name);
  if (!b.require(heads > 0, "'{0}' must be positive", name))
    return b.placeholder();
  return splitHeads(b, x, heads);
}

/// Which keys each query may see, going by their positions alone. It broadcasts
/// to `shape`, that of the scores, and is omitted if every query sees all.
static Tensor getVisibility(Emitter &b, Node &node, ArrayRef<Dim> shape,
                            Dim pastLength) {
  int64_t left = node.getInt("left_window_size", -1),
          right = node.getInt("right_window_size", -1);
  b.require(left >= -1 && right >= -1, "a window size must be at least -1");
  if (node.getBool("is_causal", false))
    right = 0;
  Tensors lengths;
  if (node.has(6))
    lengths.push_back(requireShape(b, node.input(6), shape[0]));
  if (left < 0 && right < 0 && lengths.empty())
    return {};
  Shape extents = {lengths.empty() ? 1 : shape[0], 1, shape[2], shape[3]};
  return generate(b, extents, lengths, [&](ArrayRef<Dim> position) {
    Dim offset = pastLength, key = position[3];
    Scalar isVisible = true;
    if (!lengths.empty()) {
      Dim length =
          convert(b, extract(b, lengths[0], position[0]), b.getIndexType());
      offset = length - shape[2];
      isVisible = key < length;
    }
    Dim ahead = key - (position[2] + offset);
    if (left >= 0)
      isVisible = isVisible & (ahead >= -left);
    if (right >= 0)
      isVisible = isVisible & (ahead <= right);
    return b.scalar(isVisible, b.getI1Type());
  });
}

/// What the masks add to `scores`. It is omitted if there are none.
static Tensor getBias(Emitter &b, Node &node, const Tensor &scores,
                      Dim pastLength) {
  Tensors masks;
  if (Tensor visibility = getVisibility(b, node, scores.getShape(), pastLength))
    masks.push_back(visibility);
  if (node.has(3)) {
    Tensor mask = node.input(3);
    if (getOpset(node.getOp()) >= 24 && mask.getRank() > 0 &&
        !mask.dim(-1).isSameAs(scores.dim(3))) {
      if (isInteger(mask.getElementType()))
        mask = convert(b, mask, scores.getElementType());
      SmallVector<Margin> margins(mask.getRank());
      margins.back().high = scores.dim(3) - mask.dim(-1);
      requireShowing(b, margins.back().high >= 0,
                     "the mask is longer than the keys (got {0} and {1})",
                     {mask.dim(-1), scores.dim(3)});
      mask = pad(b, mask, margins, lowest(b, mask.getElementType()));
    }
    masks.push_back(mask);
  }
  if (masks.empty())
    return {};
  Type type = scores.getElementType();
  return elementwise(b, masks, [&](ArrayRef<Scalar> elements) {
    Scalar bias = b.scalar(0, type);
    for (const Scalar &element : elements)
      bias = bias + (element.getKind() == NumberKind::Bool
                         ? select(element, 0, lowest(b, type))
                         : convert(b, element, type));
    return bias;
  });
}

/// A query that may see no key gets zeros, and not NaN.
static Tensor clearMaskedRows(Emitter &b, const Tensor &probabilities,
                              const Tensor &bias) {
  Tensor peak = bias;
  if (bias.getRank() > 0)
    peak = reduce(b, Reduction::Max, bias,
                  Axes::of(b, bias.getRank(), Dim(-1), /*keepDims=*/true));
  Tensor cleared =
      elementwise(b, {probabilities, peak}, [](ArrayRef<Scalar> e) {
        return select(e[1] == -INFINITY, 0, e[0]);
      });
  return assumeShape(b, cleared, probabilities.getShape());
}

/// All is computed in one type, which is at least as precise as was asked for.
static Type getComputeType(Emitter &b, Node &node, Type input) {
  b.require(kindOf(input) == NumberKind::Float, "expected floats, but got {0}",
            input);
  if (!node.getOptional<IntegerAttr>("softmax_precision"))
    return widenType(input);
  Type asked = getElementType(b.getContext(), node.getInt("softmax_precision"));
  b.require(kindOf(asked) == NumberKind::Float,
            "'softmax_precision' must name a float type");
  return asked == b.getF64Type() ? asked : widenType(input);
}

static Tensors lowerAttention(Emitter &b, Node &node) {
  Tensor query = splitHeads(b, node, node.input(0), "q_num_heads");
  Tensor key = splitHeads(b, node, node.input(1), "kv_num_heads");
  Tensor value = splitHeads(b, node, node.input(2), "kv_num_heads");
  Dim pastLength = 0;
  if (node.has(4) || node.has(5)) {
    b.require(!node.has(6), "'nonpad_kv_seqlen' excludes a past key and value");
    pastLength = node.input(4).dim(2);
    key = concatenate(b, {node.input(4), key}, 2);
    value = concatenate(b, {node.input(5), value}, 2);
  }
  Type resultType = query.getElementType(),
       type = getComputeType(b, node, resultType);
  Scalar scale = node.getOptional<FloatAttr>("scale")
                     ? node.getFloat("scale")
                     : 1 / sqrt(convert(b, query.dim(3), type));
  double cap = node.getFloat("softcap", 0);
  int64_t shown = node.getInt("qk_matmul_output_mode", 0);
  b.require(cap >= 0, "'softcap' must not be negative");
  b.require(shown >= 0 && shown <= 3, "'qk_matmul_output_mode' must be 0 to 3");

  Tensor scaled = elementwise(b, query, [&](ArrayRef<Scalar> e) {
    return convert(b, e[0], type) * scale;
  });
  Tensor scores = multiplyByHead(b, scaled, key, /*transposeY=*/true);
  if (b.hasFailed())
    return {};
  Tensor capped = scores;
  if (cap > 0)
    capped = elementwise(
        b, scores, [&](ArrayRef<Scalar> e) { return cap * tanh(e[0] / cap); });
  Tensor bias = getBias(b, node, scores, pastLength), biased = capped;
  if (bias)
    biased = requireShape(
        b,
        elementwise(b, {capped, bias},
                    [](ArrayRef<Scalar> e) { return e[0] + e[1]; }),
        scores.getShape());
  Tensor probabilities = softmax(b, biased, Dim(-1));
  if (bias)
    probabilities = clearMaskedRows(b, probabilities, bias);

  Tensor result =
      convert(b, multiplyByHead(b, probabilities, value, /*transposeY=*/false),
              resultType);
  Tensor stages[] = {scores, capped, biased, probabilities};
  return {joinHeads(b, result, node.input(0).getRank()), key, value,
          convert(b, stages[shown], resultType)};
}

/// Passes `x` through the subgraph `name`, if the node has that.
static Tensor modify(Emitter &b, Node &node, StringRef name, const Tensor &x) {
  auto names = node.getOptional<ArrayAttr>(regionNamesAttrName);
  if (!names || b.hasFailed())
    return x;
  for (Attribute given : names)
    b.require(given == b.getStringAttr("score_mod") ||
                  given == b.getStringAttr("prob_mod"),
              "the subgraph {0} is not supported", given);
  for (auto [given, region] : llvm::zip(names, node.getOp()->getRegions()))
    if (given == b.getStringAttr(name))
      return requireShape(b, node.lowerRegion(region, x, 1).front(),
                          x.getShape());
  return x;
}

static Tensors lowerFlexAttention(Emitter &b, Node &node) {
  Tensor query = node.input(0), key = node.input(1), value = node.input(2);
  b.require(query.getRank() == 4 && key.getRank() == 4 && value.getRank() == 4,
            "expected inputs of rank 4");
  Type type = getComputeType(b, node, query.getElementType());
  Scalar scale = node.getOptional<FloatAttr>("scale")
                     ? node.getFloat("scale")
                     : 1 / sqrt(convert(b, query.dim(3), type));
  Tensor scaled = elementwise(b, query, [&](ArrayRef<Scalar> e) {
    return convert(b, e[0], type) * scale;
  });
  Tensor scores = multiplyByHead(b, scaled, key, /*transposeY=*/true);
  Tensor weights = softmax(b, modify(b, node, "score_mod", scores), Dim(-1));
  weights = modify(b, node, "prob_mod", weights);
  return {convert(b, multiplyByHead(b, weights, value, /*transposeY=*/false),
                  query.getElementType())};
}

/// Input 5 of LinearAttention, as [batch, head, step, 1].
static Tensor getUpdateRates(Emitter &b, Node &node, const Tensor &value) {
  Tensor rates =
      transpose(b, unsqueeze(b, node.input(5), Dim(3)), {0, 2, 1, 3});
  return broadcastTo(b, rates, {value.dim(0), value.dim(1), value.dim(2), 1});
}

/// Each head keeps a matrix, which a step decays, corrects and then reads.
static Tensors lowerLinearAttention(Emitter &b, Node &node) {
  node.ignore("chunk_size");
  StringRef rule = node.getString("update_rule", "gated_delta");
  bool isGated = rule == "gated" || rule == "gated_delta";
  bool isDelta = rule == "delta" || rule == "gated_delta";
  b.require(isGated || isDelta || rule == "linear",
            "the update rule '{0}' is not supported", rule);
  Type resultType = node.input(0).getElementType(),
       type = widenType(resultType);
  b.require(kindOf(type) == NumberKind::Float, "expected floats, but got {0}",
            type);

  Tensor query = splitHeads(b, node, node.input(0), "q_num_heads");
  Dim batch = query.dim(0), steps = query.dim(2), depth = query.dim(3);
  auto getSequence = [&](unsigned index) {
    Tensor x = splitHeads(b, node, node.input(index), "kv_num_heads");
    return requireShape(b, x, {batch, x.dim(1), steps, x.dim(3)});
  };
  Tensor key = getSequence(1), value = getSequence(2);
  key = requireShape(b, key, {batch, value.dim(1), steps, depth});
  Tensor decay = isGated ? broadcastTo(b, getSequence(4), key.getShape()) : key;
  Tensor rates = isDelta ? getUpdateRates(b, node, value) : value;
  Shape shape = {batch, value.dim(1), depth, value.dim(3)};
  Tensor past = node.has(3) ? requireShape(b, node.input(3), shape)
                            : fill(b, shape, b.scalar(0, resultType));
  double given = node.getFloat("scale", 0);
  Scalar scale = given != 0 ? given : 1 / sqrt(convert(b, depth, type));

  auto step = [&](ArrayRef<Dim> time, ArrayRef<Tensor> state) -> Tensors {
    auto getRow = [&](const Tensor &x) {
      SmallVector<Span> spans = wholeSpans(x);
      spans[2] = {time[0], 1};
      return convert(b, slice(b, x, spans), type);
    };
    auto getColumn = [&](const Tensor &x) {
      return transpose(b, getRow(x), {0, 1, 3, 2});
    };
    Tensor memory = state[0], update = getRow(value);
    if (isGated)
      memory = elementwise(b, {memory, getColumn(decay)},
                           [](ArrayRef<Scalar> e) { return e[0] * exp(e[1]); });
    if (isDelta) {
      Tensor recalled =
          multiplyByHead(b, getRow(key), memory, /*transposeY=*/false);
      update =
          elementwise(b, {update, recalled, getRow(rates)},
                      [](ArrayRef<Scalar> e) { return (e[0] - e[1]) * e[2]; });
    }
    memory = elementwise(b, {memory, getColumn(key), update},
                         [](ArrayRef<Scalar> e) { return e[0] + e[1] * e[2]; });
    Tensor read =
        multiplyByHead(b, getRow(query), memory, /*transposeY=*/false);
    read = elementwise(b, read, [&](ArrayRef<Scalar> e) {
      return convert(b, e[0] * scale, resultType);
    });
    return {assumeShape(b, memory, shape),
            insertSlice(b, state[1], read, {0, 0, time[0], 0})};
  };
  Tensor outputs =
      uninitialized(b, {batch, query.dim(1), steps, value.dim(3)}, resultType);
  Tensors last = iterate(b, steps, {convert(b, past, type), outputs}, {}, step);
  return {joinHeads(b, last[1], 3), convert(b, last[0], past.getElementType())};
}

static Tensors lowerRotaryEmbedding(Emitter &b, Node &node) {
  Tensor x = splitHeads(b, node, node.input(0), "num_heads");
  bool isInterleaved = node.getBool("interleaved", false);
  int64_t asked = node.getInt("rotary_embedding_dim", 0);
  Dim width = asked == 0 ? x.dim(3) : asked;
  auto getTable = [&](unsigned index) {
    Tensor table = node.input(index);
    if (node.has(3))
      table = gather(b, table, Selection::slices(b, table, node.input(3), 0),
                     Bounds::Check);
    return table;
  };
  Tensor cosines = getTable(1), sines = getTable(2);

  Tensor rotated = rotate(b, x, cosines, sines, width, isInterleaved);
  return {joinHeads(b, rotated, node.input(0).getRank())};
}

void addAttentionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"ai.onnx.preview.FlexAttention", lowerFlexAttention},
                         {"onnx.Attention", lowerAttention},
                         {"onnx.LinearAttention", lowerLinearAttention},
                         {"onnx.RotaryEmbedding", lowerRotaryEmbedding}});
}

} // namespace mlird::onnx
