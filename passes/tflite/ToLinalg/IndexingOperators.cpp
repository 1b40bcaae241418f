//===- IndexingOperators.cpp - Gathers, scatters and segments -------------===//

#include "passes/lowering/Builders/Diagonals.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Segments.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

static Scalar add(Scalar x, Scalar y) { return x + y; }

static Tensors lowerGather(Emitter &b, Node &node) {
  Tensor x = node.input(0), indices = node.input(1);
  return {gatherSlices(b, node, x, indices, node.getInt("axis"))};
}

static Tensors lowerGatherNd(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return {gather(b, x, Selection::tuples(b, x, node.input(1)), Bounds::Check)};
}

static Tensors lowerEmbeddingLookup(Emitter &b, Node &node) {
  Tensor ids = node.input(0), rows = node.input(1);
  b.require(ids.getRank() == 1, "the ids must have rank 1");
  return {gather(b, rows, Selection::slices(b, rows, ids, 0), Bounds::Check)};
}

static Tensors lowerScatterNd(Emitter &b, Node &node) {
  Tensor updates = node.input(1);
  Tensor zeros = getScatterTarget(b, node, updates);
  return {scatter(b, zeros, Selection::tuples(b, zeros, node.input(0)), updates,
                  Bounds::Check, add)};
}

/// The indices are a matrix of tuples, or positions in a vector.
static Tensors lowerSparseToDense(Emitter &b, Node &node) {
  node.ignore("validate_indices");
  Tensor indices = node.input(0);
  if (indices.getRank() < 2)
    indices = reshape(b, indices, {product(indices.getShape()), 1});
  Tensor dense = fill(b, toShape(b, node.input(1)), toScalar(b, node.input(3)));
  Selection selection = Selection::tuples(b, dense, indices);
  b.require(selection.shape.size() == 1,
            "expected a coordinate for each dimension");
  return {scatter(b, dense, selection,
                  broadcastTo(b, node.input(2), selection.shape),
                  Bounds::Check)};
}

static Tensors lowerSegmentSum(Emitter &b, Node &node) {
  return {sumSortedSegments(b, node.input(0), node.input(1))};
}

static Tensors lowerMatrixDiag(Emitter &b, Node &node) {
  return {makeDiagonals(b, node.input(0))};
}

static Tensors lowerMatrixSetDiag(Emitter &b, Node &node) {
  return {setDiagonals(b, node.input(0), node.input(1))};
}

/// Each start moves until the whole update fits.
static Tensors lowerDynamicUpdateSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0), update = node.input(1);
  Shape starts = toDims(b, node.input(2));
  b.require(update.getRank() == x.getRank() &&
                std::ssize(starts) == x.getRank(),
            "expected an update of rank {0}, and as many starts", x.getRank());
  b.require(update.getElementType() == x.getElementType(),
            "the update has elements of {0}, not {1}", update.getElementType(),
            x.getElementType());
  for (auto [start, size, room] :
       llvm::zip(starts, update.getShape(), x.getShape())) {
    requireShowing(b, size <= room, "the update {0} does not fit into {1}",
                   {update.getShape(), x.getShape()});
    start = clamp(start, 0, room - size);
  }
  return {insertSlice(b, x, update, starts)};
}

void addIndexingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.cumsum", cumulative(Reduction::Sum)},
      {"tfl.dynamic_update_slice", lowerDynamicUpdateSlice},
      {"tfl.embedding_lookup", lowerEmbeddingLookup},
      {"tfl.gather", lowerGather},
      {"tfl.gather_nd", lowerGatherNd},
      {"tfl.matrix_diag", lowerMatrixDiag},
      {"tfl.matrix_set_diag", lowerMatrixSetDiag},
      {"tfl.one_hot", lowerOneHot},
      {"tfl.scatter_nd", lowerScatterNd},
      {"tfl.segment_sum", lowerSegmentSum},
      {"tfl.sparse_to_dense", lowerSparseToDense},
      {"tfl.topk_v2", lowerTopK},
      {"tfl.unique", lowerUnique},
      {"tfl.unsorted_segment_max", unsortedSegments(Reduction::Max, max),
       Purity::Impure},
      {"tfl.unsorted_segment_min", unsortedSegments(Reduction::Min, min),
       Purity::Impure},
      {"tfl.unsorted_segment_prod",
       unsortedSegments(Reduction::Prod, operator*), Purity::Impure},
      {"tfl.unsorted_segment_sum", unsortedSegments(Reduction::Sum, operator+),
       Purity::Impure},
      {"tfl.where", lowerWhere},
  });
}

} // namespace mlird::tflite
