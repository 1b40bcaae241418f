//===- FusedNormalizationOperators.cpp - Norms of sums --------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Quantization.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

#include <numeric>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Elements = ArrayRef<Scalar>;

/// The later terms broadcast to the first. Narrow floats give f32.
static Tensor addTerms(Emitter &b, ArrayRef<Tensor> terms) {
  Tensor sum =
      computeAs(b, widenType(terms[0].getElementType()), terms, [](Elements e) {
        return std::accumulate(e.begin() + 1, e.end(), e[0]);
      });
  return requireShape(b, sum, terms[0].getShape());
}

/// Normalizes along the last axis. The offset may be omitted.
static Tensor normalizeRows(Emitter &b, Node &node, const Tensor &x,
                            bool centers, const Tensor &scale,
                            const Tensor &offset) {
  Dim axis = normalizeAxis(b, -1, x.getRank());
  Moments moments =
      centers ? getMoments(b, x, axis)
              : Moments{.variance = averageTerms(b, x, axis, [](Elements e) {
                          return e[0] * e[0];
                        })};
  return normalize(b, x, moments, node.getFloat("epsilon", 1e-12F), scale,
                   offset);
}

/// The simplified form takes off no mean, and has no input for an offset.
static Lowering skipNormalization(bool isSimplified) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensors terms = {node.input(0), node.input(1)};
    if (unsigned bias = isSimplified ? 3 : 4; node.has(bias))
      terms.push_back(node.input(bias));
    Tensor sum = addTerms(b, terms);
    Tensor y =
        normalizeRows(b, node, sum, !isSimplified, node.input(2),
                      !isSimplified && node.has(3) ? node.input(3) : Tensor());
    Type type = terms[0].getElementType();
    return {convert(b, y, type), Tensor(), Tensor(), convert(b, sum, type)};
  };
}

namespace {
/// The inputs that both forms of EmbedLayerNormalization have.
enum EmbedInput : unsigned {
  WordIds,
  SegmentIds,
  Words,
  Positions,
  Segments,
  Gamma,
  Beta,
  Mask
};
} // namespace

/// How many tokens of each sequence are not padding, or zeros without a mask.
static Tensor countTokens(Emitter &b, Node &node, ArrayRef<Dim> shape) {
  Type i32 = b.getI32Type();
  if (!node.has(Mask))
    return fill(b, shape[0], b.scalar(0, i32));
  Tensor ones =
      elementwise(b, requireShape(b, node.input(Mask), shape),
                  [&](Elements e) { return convert(b, e[0] == 1, i32); });
  return reduce(b, Reduction::Sum, ones,
                Axes::of(b, 2, Dim(1), /*keepDims=*/false));
}

/// `toReals` gets elements of the input with the given index. The positions may
/// be omitted.
static Tensors embed(Emitter &b, Node &node, const Tensor &positions,
                     function_ref<Tensor(const Tensor &, unsigned)> toReals) {
  Tensor ids = node.input(WordIds);
  if (!b.require(ids.getRank() == 2, "expected ids of rank 2"))
    return {};
  auto lookUp = [&](unsigned index, const Tensor &rows) {
    Tensor table = node.input(index);
    return toReals(
        gather(b, table, Selection::slices(b, table, rows, 0), Bounds::Check),
        index);
  };
  Tensors terms = {lookUp(Words, ids)};
  if (positions) {
    terms.push_back(lookUp(Positions, positions));
  } else {
    Tensor table = node.input(Positions);
    if (!requireShowing(b, ids.dim(1) <= table.dim(0),
                        "{0} tokens are more than the {1} positions",
                        {ids.dim(1), table.dim(0)}))
      return {};
    terms.push_back(toReals(sliceAxis(b, table, 0, 0, ids.dim(1)), Positions));
  }
  if (node.has(SegmentIds))
    terms.push_back(lookUp(
        Segments, requireShape(b, node.input(SegmentIds), ids.getShape())));
  Tensor sum = addTerms(b, terms), scale = toReals(node.input(Gamma), Gamma);
  Tensor y = normalizeRows(b, node, sum, /*centers=*/true, scale,
                           toReals(node.input(Beta), Beta));
  Type type = terms[0].getElementType();
  return {convert(b, y, type), countTokens(b, node, ids.getShape()),
          convert(b, sum, type)};
}

static Tensors lowerEmbed(Emitter &b, Node &node) {
  node.ignore("mask_index_type");
  return embed(b, node, node.optionalInput(8),
               [](const Tensor &x, unsigned) { return x; });
}

/// The five scales follow the mask, and then come the five zero points.
static Tensors lowerQEmbed(Emitter &b, Node &node) {
  return embed(b, node, {}, [&](const Tensor &x, unsigned index) {
    unsigned scale = Mask + 1 + index - Words;
    return dequantize(b, getQuantized(b, node, x, scale, scale + 5));
  });
}

void addFusedNormalizationOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.EmbedLayerNormalization", lowerEmbed},
      {"com.microsoft.QEmbedLayerNormalization", lowerQEmbed},
      {"com.microsoft.SkipLayerNormalization", skipNormalization(false)},
      {"com.microsoft.SkipSimplifiedLayerNormalization",
       skipNormalization(true)},
  });
}

} // namespace mlird::onnx
