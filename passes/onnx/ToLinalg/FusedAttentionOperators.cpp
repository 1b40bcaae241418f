//===- FusedAttentionOperators.cpp - onnxruntime's attention --------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Heads.h"
#include "passes/onnx/ToLinalg/Quantization.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Elements = ArrayRef<Scalar>;

/// `x + addend` in the type and the shape of `x`. The addend may be omitted.
static Tensor addTo(Emitter &b, const Tensor &x, const Tensor &addend) {
  if (!addend)
    return x;
  Tensor sum = computeAs(b, x.getElementType(), {x, addend},
                         [](Elements e) { return e[0] + e[1]; });
  return requireShape(b, sum, x.getShape());
}

static int64_t getHeads(Emitter &b, Node &node, StringRef name) {
  int64_t heads = node.getInt(name);
  return b.require(heads > 0 && heads <= INT32_MAX,
                   "'{0}' must be a positive 32-bit number", name)
             ? heads
             : 1;
}

static void requireUnset(Emitter &b, Node &node, StringRef name) {
  if (node.getInt(name, 0) != 0)
    b.fail(ErrorCode::UnsupportedAttribute,
           "attribute '{0}' is only supported with the value 0", name);
}

/// [batch, head, query, key], in f32 or wider.
static Tensor getScores(Emitter &b, Node &node, const Tensor &query,
                        const Tensor &key) {
  Type type = widenType(query.getElementType());
  b.require(kindOf(type) == NumberKind::Float, "expected floats, but got {0}",
            type);
  double given = node.getFloat("scale", 0);
  Scalar scale = given != 0 ? given : 1 / sqrt(convert(b, query.dim(3), type));
  Tensor scaled =
      computeAs(b, type, query, [&](Elements e) { return e[0] * scale; });
  return multiplyByHead(b, scaled, key, /*transposeY=*/true);
}

/// Sets the scores to -inf where `isVisible` does not hold for the batch, the
/// query and the key. It is asked once for all heads.
static Tensor hide(Emitter &b, const Tensor &scores, ArrayRef<Tensor> captures,
                   function_ref<Scalar(Dim, Dim, Dim)> isVisible) {
  Type type = scores.getElementType();
  Shape shape = {captures.empty() ? 1 : scores.dim(0), 1, scores.dim(2),
                 scores.dim(3)};
  return addTo(b, scores, generate(b, shape, captures, [&](ArrayRef<Dim> at) {
                 return select(isVisible(at[0], at[2], at[3]),
                               b.scalar(0, type), lowest(b, type));
               }));
}

static Tensor weighValues(Emitter &b, const Tensor &weights,
                          const Tensor &value) {
  Tensor sums = multiplyByHead(b, weights, value, /*transposeY=*/false);
  return joinHeads(b, convert(b, sums, value.getElementType()), 3);
}

static Dim extractIndex(Emitter &b, const Tensor &x, Dim position) {
  return convert(b, extract(b, x, position), b.getIndexType());
}

//===----------------------------------------------------------------------===//
// Attention, QAttention and MultiHeadAttention
//===----------------------------------------------------------------------===//

/// What `mask` adds to `scores`: 0 for a token, and `filter` for padding. A
/// vector has the end of each sequence, and then perhaps each start.
static Tensor getPaddingBias(Emitter &b, const Tensor &mask,
                             const Tensor &scores, Scalar filter) {
  Dim batch = scores.dim(0), keys = scores.dim(3);
  if (mask.getRank() == 1) {
    Scalar hasStarts = mask.dim(0) != batch;
    requireShowing(b, (!hasStarts) | (mask.dim(0) == batch * 2),
                   "a mask of {0} positions does not suit a batch of {1}",
                   {mask.dim(0), batch});
    return generate(b, {batch, 1, 1, keys}, mask, [&](ArrayRef<Dim> at) {
      Dim start = extractIndex(b, mask, at[0] + mask.dim(0) - batch);
      return select((at[3] < extractIndex(b, mask, at[0])) &
                        (at[3] >= select(hasStarts, start, 0)),
                    0, filter);
    });
  }
  if (!b.require(mask.getRank() == 2 || mask.getRank() == 3,
                 "a mask of rank {0} is not supported", mask.getRank()))
    return b.placeholder();
  Shape shape = {batch, 1, mask.getRank() == 3 ? scores.dim(2) : 1, keys};
  Tensor aligned = reshape(
      b, mask,
      {mask.dim(0), 1, mask.getRank() == 3 ? mask.dim(1) : 1, mask.dim(-1)});
  return elementwise(b, broadcastTo(b, aligned, shape),
                     [&](Elements e) { return select(e[0] > 0, 0, filter); });
}

/// The first `pastLength` keys are of earlier calls. The last two may be
/// omitted.
static Tensor attend(Emitter &b, Node &node, ArrayRef<Tensor> heads,
                     Dim pastLength, const Tensor &mask, const Tensor &bias) {
  Tensor scores = addTo(b, getScores(b, node, heads[0], heads[1]), bias);
  Scalar filter = b.scalar(node.getFloat("mask_filter_value", -10000),
                           scores.getElementType());
  if (mask)
    scores = addTo(b, scores, getPaddingBias(b, mask, scores, filter));
  // The last query sees all keys, also if there are more keys than queries.
  if (node.getBool("unidirectional", false))
    scores = hide(b, scores, {}, [&](Dim, Dim query, Dim key) {
      return (key <= query + pastLength) | (query == scores.dim(2) - 1);
    });
  return weighValues(b, softmax(b, scores, Dim(-1)), heads[2]);
}

/// `all` has the queries, keys and values side by side. `past` has the earlier
/// keys and then the earlier values, and so has the second result.
static Tensors attendToSelf(Emitter &b, Node &node, const Tensor &all,
                            const Tensor &mask, const Tensor &past,
                            const Tensor &bias) {
  requireUnset(b, node, "do_rotary");
  requireUnset(b, node, "past_present_share_buffer");
  node.ignore("rotary_embedding_dim");
  Shape sizes(3, all.dim(2) / 3);
  if (auto given = node.getInts("qkv_hidden_sizes"))
    sizes.assign(given->begin(), given->end());
  if (!b.require(sizes.size() == 3, "'qkv_hidden_sizes' must have three sizes"))
    return {};
  Tensors heads = split(b, all, 2, sizes);
  if (b.hasFailed())
    return {};
  for (Tensor &x : heads)
    x = splitHeads(b, x, getHeads(b, node, "num_heads"));
  if (past) {
    if (!b.require(past.dim(0) == 2, "the past must hold keys and values"))
      return {};
    for (int64_t index : {1, 2})
      heads[index] = concatenate(
          b, {selectAlongAxis(b, past, 0, index - 1), heads[index]}, 2);
  }
  Tensors results = {
      attend(b, node, heads, past ? past.dim(3) : 0, mask, bias)};
  Operation *op = node.getOp();
  if (op->getNumResults() > 1 && !op->getResult(1).use_empty())
    results.push_back(concatenate(
        b, {unsqueeze(b, heads[1], Dim(0)), unsqueeze(b, heads[2], Dim(0))},
        0));
  return results;
}

static Tensors lowerAttention(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor all = addTo(b, matmul(b, x, node.input(1), x.getElementType()),
                     node.optionalInput(2));
  return attendToSelf(b, node, all, node.optionalInput(3),
                      node.optionalInput(4), node.optionalInput(5));
}

static Tensors lowerQAttention(Emitter &b, Node &node) {
  Quantized x = getQuantized(b, node, node.input(0), 3, 6);
  Quantized weights = getQuantized(b, node, node.input(1), 4, 7);
  Tensor all = multiplyQuantized(b, x, weights, node.input(2));
  return attendToSelf(b, node, all, node.optionalInput(5),
                      node.optionalInput(8), {});
}

/// Keys and values of rank 4 have been split into heads, and have their bias.
static Tensors lowerMultiHeadAttention(Emitter &b, Node &node) {
  if (!b.require(node.has(1) && node.has(2),
                 "packed queries, keys and values are not supported"))
    return {};
  Tensors heads = {node.input(0), node.input(1), node.input(2)};
  int64_t count = getHeads(b, node, "num_heads");
  Shape sizes;
  for (const Tensor &x : heads)
    sizes.push_back(x.getRank() == 4 ? x.dim(1) * x.dim(3) : x.dim(2));
  Tensors biases = node.has(3) ? split(b, node.input(3), 0, sizes) : Tensors(3);
  for (auto [x, bias] : llvm::zip(heads, biases))
    if (x.getRank() != 4)
      x = splitHeads(b, addTo(b, x, bias), count);
  Dim pastLength = 0;
  if (node.has(6) || node.has(7)) {
    pastLength = node.input(6).dim(2);
    for (unsigned index : {1, 2})
      heads[index] = concatenate(b, {node.input(5 + index), heads[index]}, 2);
  }
  return {attend(b, node, heads, pastLength, node.optionalInput(4),
                 node.optionalInput(5)),
          heads[1], heads[2]};
}

//===----------------------------------------------------------------------===//
// RotaryEmbedding and GroupQueryAttention
//===----------------------------------------------------------------------===//

/// [sequence, step], counting up from each of `starts`.
static Tensor countFrom(Emitter &b, const Tensor &starts, Dim steps) {
  return generate(b, {starts.dim(0), steps}, starts, [&](ArrayRef<Dim> at) {
    return convert(b, extractIndex(b, starts, at[0]) + at[1], b.getI64Type());
  });
}

/// Input `tables` has the cosines for each position, and the next the sines.
static Tensor rotateAt(Emitter &b, Node &node, const Tensor &x,
                       const Tensor &positions, unsigned tables, Dim width,
                       bool isInterleaved) {
  auto lookUp = [&](const Tensor &table) {
    return gather(b, table, Selection::slices(b, table, positions, 0),
                  Bounds::Check);
  };
  Tensor cosines = lookUp(node.input(tables));
  return rotate(b, x, cosines, lookUp(node.input(tables + 1)), width,
                isInterleaved);
}

static Tensors lowerRotaryEmbedding(Emitter &b, Node &node) {
  requireUnset(b, node, "is_packed_batching");
  b.require(node.getFloat("scale", 1) == 1, "'scale' must be 1");
  Tensor x = node.input(0), positions = node.input(1);
  int64_t rank = x.getRank(), asked = node.getInt("rotary_embedding_dim", 0);
  Dim width = asked != 0 ? asked : node.input(2).dim(1) * 2;
  if (node.getInt("num_heads", 0) != 0 || asked != 0) {
    if (rank != 4)
      x = splitHeads(b, x, getHeads(b, node, "num_heads"));
  } else if (rank != 4) {
    x = splitHeads(b, x, max(x.dim(2) / max(width, 1), 1));
  }
  // A single position is that of the first step.
  if (positions.getRank() < 2)
    positions = countFrom(b, reshape(b, positions, Dim(1)), x.dim(2));
  Tensor rotated =
      rotateAt(b, node, x, positions, 2, asked != 0 ? width : x.dim(3),
               node.getBool("interleaved", false));
  return {joinHeads(b, rotated, rank)};
}

/// A cache of `length` steps. For each sequence it has as many steps of `past`
/// as `starts` says, then `fresh`, and then zeros.
static Tensor appendToCache(Emitter &b, const Tensor &past, const Tensor &fresh,
                            const Tensor &starts, Dim length) {
  if (!past || b.hasFailed())
    return fresh;
  Dim batch = fresh.dim(0), heads = fresh.dim(1), depth = fresh.dim(3);
  Tensor old = requireShape(b, past, {batch, heads, past.dim(2), depth});
  if (!b.require(old.getElementType() == fresh.getElementType(),
                 "the past has another element type than the keys"))
    return fresh;
  Tensor zeros = fill(b, {batch, heads, length, depth},
                      b.scalar(0, fresh.getElementType()));
  auto copy = [&](ArrayRef<Dim> at, ArrayRef<Tensor> cache) -> Tensors {
    Dim start = extractIndex(b, starts, at[0]);
    Tensor kept =
        slice(b, old, {{at[0], 1}, {0, heads}, {0, start}, {0, depth}});
    return {insertSlice(b, insertSlice(b, cache[0], kept, {at[0], 0, 0, 0}),
                        sliceAxis(b, fresh, 0, at[0], 1),
                        {at[0], 0, start, 0})};
  };
  return iterate(b, batch, zeros, {starts, old, fresh}, copy).front();
}

/// A sink is one more score of each head, which has no value.
static Tensor softmaxWithSinks(Emitter &b, Node &node, const Tensor &scores) {
  bool isSmooth = node.getInt("smooth_softmax", 0) == 1;
  if (!isSmooth && !node.has(11))
    return softmax(b, scores, Dim(-1));
  Tensor sinks = fill(b, {scores.dim(0), scores.dim(1), scores.dim(2), 1},
                      b.scalar(0, scores.getElementType()));
  if (node.has(11))
    sinks = addTo(b, sinks, alignWithAxis(b, node.input(11), sinks, 1));
  Tensor all = softmax(b, concatenate(b, {scores, sinks}, 3), Dim(-1));
  return b.hasFailed() ? all : sliceAxis(b, all, 3, 0, scores.dim(3));
}

/// The queries, keys and values, which input 0 may hold side by side.
static Tensors getGroupedHeads(Emitter &b, Node &node) {
  int64_t heads = getHeads(b, node, "num_heads");
  int64_t groups = getHeads(b, node, "kv_num_heads");
  if (!node.has(1) && !node.has(2))
    return split(b, splitHeads(b, node.input(0), heads + 2 * groups), 1,
                 {heads, groups, groups});
  Tensors all = {splitHeads(b, node.input(0), heads)};
  Shape shape = {all[0].dim(0), groups, all[0].dim(2), all[0].dim(3)};
  for (unsigned index : {1, 2})
    all.push_back(
        requireShape(b, splitHeads(b, node.input(index), groups), shape));
  return all;
}

/// How many steps of its past each sequence keeps. Input 5 has its last
/// position. A first prompt starts at 0 all the same, and is padded at its end.
static Tensor getStarts(Emitter &b, Node &node, const Tensor &query,
                        Dim total) {
  Dim steps = query.dim(2);
  Tensor lasts = reshape(b, node.input(5), query.dim(0));
  Scalar isFirst = total == steps;
  requireInRange(b, lasts, select(isFirst, 0, steps - 1), total);
  return elementwise(b, lasts, [&](Elements e) {
    Dim start = convert(b, e[0], b.getIndexType()) + 1 - steps;
    return convert(b, max(start, 0), b.getI64Type());
  });
}

/// A first prompt counts up from the first of the `given` positions.
static Tensor choosePositions(Emitter &b, const Tensor &given,
                              const Tensor &query, Scalar isFirst) {
  Tensor all = broadcastTo(b, given, {query.dim(0), query.dim(2)});
  return generate(b, all.getShape(), all, [&](ArrayRef<Dim> at) {
    Scalar counted =
        extract(b, all, {0, 0}) + convert(b, at[1], all.getElementType());
    return select(isFirst, counted, extract(b, all, at));
  });
}

static Tensors lowerGroupQueryAttention(Emitter &b, Node &node) {
  requireUnset(b, node, "qk_output");
  for (StringRef name : {"k_quant_type", "v_quant_type"})
    b.require(node.getString(name, "NONE") == "NONE",
              "a quantized cache is not supported");
  node.ignore("kv_cache_bit_width");
  Tensors heads = getGroupedHeads(b, node);
  if (b.hasFailed())
    return {};
  Dim steps = heads[0].dim(2), room = node.has(3) ? node.input(3).dim(2) : 0;
  Dim total = convert(b, toScalar(b, node.input(6)), b.getIndexType());
  requireShowing(
      b, (total >= steps) & (total <= room + steps),
      "a total length of {0} does not suit {1} steps and a past of {2}",
      {total, steps, room});
  if (!node.has(3))
    total = steps;
  Tensor starts = getStarts(b, node, heads[0], total);

  bool isInterleaved = node.getBool("rotary_interleaved", false);
  Tensor positions = node.optionalInput(9);
  if (node.getBool("do_rotary", false)) {
    positions = positions
                    ? choosePositions(b, positions, heads[0], total == steps)
                    : countFrom(b, starts, steps);
    for (Tensor &x : MutableArrayRef(heads).take_front(2))
      x = rotateAt(b, node, x, positions, 7, node.input(7).dim(1) * 2,
                   isInterleaved);
  }
  Tensors caches;
  for (unsigned index : {1, 2})
    caches.push_back(
        appendToCache(b, node.has(3) ? node.input(2 + index) : Tensor(),
                      heads[index], starts, max(total, room)));
  if (b.hasFailed())
    return {};

  Tensor scores =
      getScores(b, node, heads[0], sliceAxis(b, caches[0], 2, 0, total));
  if (double cap = node.getFloat("softcap", 0); cap > 0)
    scores = elementwise(b, scores,
                         [&](Elements e) { return cap * tanh(e[0] / cap); });
  scores = addTo(b, scores, node.optionalInput(10));
  int64_t window = node.getInt("local_window_size", -1);
  b.require(window != 0, "'local_window_size' must not be 0");
  scores = hide(b, scores, starts, [&](Dim sequence, Dim query, Dim key) {
    Dim age = extractIndex(b, starts, sequence) + query - key;
    return window < 0 ? age >= 0 : (age >= 0) & (age < window);
  });
  Tensor y = weighValues(b, softmaxWithSinks(b, node, scores),
                         sliceAxis(b, caches[1], 2, 0, total));
  return {y, caches[0], caches[1]};
}

void addFusedAttentionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.Attention", lowerAttention},
      {"com.microsoft.GroupQueryAttention", lowerGroupQueryAttention},
      {"com.microsoft.MultiHeadAttention", lowerMultiHeadAttention},
      {"com.microsoft.QAttention", lowerQAttention},
      {"com.microsoft.RotaryEmbedding", lowerRotaryEmbedding},
  });
}

} // namespace mlird::onnx
