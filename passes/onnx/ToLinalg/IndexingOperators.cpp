//===- IndexingOperators.cpp - Gathers, scatters and ordering -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// Reads the indices in input 1, and the attribute that says how they apply.
using Selector = Selection (*)(Emitter &, Node &, const Tensor &);

static Selection selectSlices(Emitter &b, Node &node, const Tensor &x) {
  return Selection::slices(b, x, node.input(1), node.getInt("axis", 0));
}

static Selection selectElements(Emitter &b, Node &node, const Tensor &x) {
  return Selection::elements(b, x, node.input(1), node.getInt("axis", 0));
}

static Selection selectTuples(Emitter &b, Node &node, const Tensor &x) {
  return Selection::tuples(b, x, node.input(1), node.getInt("batch_dims", 0));
}

static Lowering gathering(Selector selector) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    return {gather(b, x, selector(b, node, x), Bounds::CheckFromEnd)};
  };
}

static Lowering scattering(Selector selector) {
  return [=](Emitter &b, Node &node) -> Tensors {
    StringRef name = node.getString("reduction", "none");
    auto combine =
        llvm::StringSwitch<Scalar (*)(Scalar, Scalar)>(name)
            .Case("none", [](Scalar, Scalar update) { return update; })
            .Case("add", operator+)
            .Case("mul", operator*)
            .Case("max", max)
            .Case("min", min)
            .Default(nullptr);
    if (!combine)
      return {b.fail("the reduction '{0}' is not supported", name)};
    Tensor x = node.input(0);
    return {scatter(b, x, selector(b, node, x), node.input(2),
                    Bounds::CheckFromEnd, combine)};
  };
}

static Tensors lowerTensorScatter(Emitter &b, Node &node) {
  Tensor cache = node.input(0), update = node.input(1);
  int64_t axis = node.getInt("axis", -2);
  StringRef mode = node.getString("mode", "linear");
  b.require(mode == "linear" || mode == "circular",
            "the mode '{0}' is not supported", mode);
  Dim batch = cache.dim(0), room = cache.dim(axis), length = update.dim(axis);
  requireShowing(b, length <= room,
                 "the update is longer than the cache (got {0} and {1})",
                 {length, room});
  Tensor starts = node.has(2) ? requireShape(b, node.input(2), batch)
                              : fill(b, batch, b.scalar(0, b.getI64Type()));
  Tensor indices =
      generate(b, {batch, length}, starts, [&](ArrayRef<Dim> position) {
        Dim index =
            convert(b, extract(b, starts, position[0]), b.getIndexType()) +
            position[1];
        if (mode == "circular")
          index = foldIndex(Border::Wrap, index, max(room, 1));
        return convert(b, index, b.getI64Type());
      });
  return {scatter(b, cache,
                  Selection::slices(b, cache, indices, axis, /*batchRank=*/1),
                  update, Bounds::Check)};
}

static Tensors lowerOneHot(Emitter &b, Node &node) {
  Type i64 = b.getI64Type();
  Tensor indices = convert(b, node.input(0), i64);
  Scalar depth = convert(b, toScalar(b, node.input(1)), i64);
  if (getOpset(node.getOp()) >= 11 &&
      kindOf(node.input(0).getElementType()) != NumberKind::Unsigned)
    indices = elementwise(b, indices, [&](ArrayRef<Scalar> index) {
      return select(index[0] < 0, index[0] + depth, index[0]);
    });
  Tensor values = requireShape(b, node.input(2), Dim(2));
  return {oneHot(b, indices, convert(b, depth, b.getIndexType()),
                 node.getInt("axis", -1), extract(b, values, Dim(1)),
                 extract(b, values, Dim(0)))};
}

static Dim getInteger(Emitter &b, const Tensor &x) {
  b.require(isInteger(x.getElementType()), "expected an integer, but got {0}",
            x.getElementType());
  return convert(b, toScalar(b, x), b.getIndexType());
}

static Tensors lowerTopK(Emitter &b, Node &node) {
  node.ignore("sorted");
  Dim k = getOpset(node.getOp()) >= 10 ? getInteger(b, node.input(1))
                                       : node.getInt("k");
  return topK(b, node.getBool("largest", true) ? Extreme::Max : Extreme::Min,
              node.input(0), k, node.getInt("axis", -1));
}

static Lowering cumulative(Reduction kind) {
  return [=](Emitter &b, Node &node) -> Tensors {
    return {cumulate(b, node.input(0), getInteger(b, node.input(1)),
                     {kind, node.getBool("exclusive", false),
                      node.getBool("reverse", false)})};
  };
}

static Tensors lowerNonZero(Emitter &b, Node &node) {
  return {transpose(b, findNonZero(b, node.input(0)), {1, 0})};
}

static Tensors lowerCompress(Emitter &b, Node &node) {
  Tensor x = node.input(0), condition = node.input(1);
  if (!node.getOptional<IntegerAttr>("axis"))
    x = reshape(b, x, product(x.getShape()));
  b.require(condition.getRank() == 1, "the condition must have rank 1");
  Tensor kept = squeeze(b, findNonZero(b, condition), Dim(1));
  return {gather(b, x, Selection::slices(b, x, kept, node.getInt("axis", 0)),
                 Bounds::Check)};
}

static Tensors lowerUnique(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  if (!node.getOptional<IntegerAttr>("axis"))
    x = reshape(b, x, product(x.getShape()));
  UniqueValues unique = findUniqueSlices(b, x, node.getInt("axis", 0),
                                         node.getBool("sorted", true));
  return {unique.values, unique.firsts, unique.inverse, unique.counts};
}

void addIndexingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"onnx.Compress", lowerCompress},
      {"onnx.CumProd", cumulative(Reduction::Prod)},
      {"onnx.CumSum", cumulative(Reduction::Sum)},
      {"onnx.Gather", gathering(selectSlices)},
      {"onnx.GatherElements", gathering(selectElements)},
      {"onnx.GatherND", gathering(selectTuples)},
      {"onnx.NonZero", lowerNonZero},
      {"onnx.OneHot", lowerOneHot},
      {"onnx.Scatter", scattering(selectElements)},
      {"onnx.ScatterElements", scattering(selectElements)},
      {"onnx.ScatterND", scattering(selectTuples)},
      {"onnx.TensorScatter", lowerTensorScatter},
      {"onnx.TopK", lowerTopK},
      {"onnx.Unique", lowerUnique},
  });
}

} // namespace mlird::onnx
