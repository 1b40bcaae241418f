//===- IndexingOperators.cpp - Gathers, scatters and segments -------------===//

#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/TFStyle/Operators.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfstyle;

namespace mlird::tflite {

static Tensors lowerGather(Emitter &b, Node &node) {
  Tensor x = node.input(0), indices = node.input(1);
  int64_t batchRank = node.getInt("batch_dims", 0);
  if (batchRank < 0)
    batchRank += indices.getRank();
  return {gather(b, x, Selection::slices(b, x, indices, node.getInt("axis"), batchRank), Bounds::Check)};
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
  Tensor zeros = fill(b, toShape(b, node.input(2)), b.scalar(0, updates.getElementType()));
  return {scatter(b, zeros, Selection::tuples(b, zeros, node.input(0)), updates, Bounds::Check, [](Scalar total, Scalar x) { return total + x; })};
}

/// Each start moves until the whole update fits.
static Tensors lowerDynamicUpdateSlice(Emitter &b, Node &node) {
  Tensor x = node.input(0), update = node.input(1);
  Shape starts = toDims(b, node.input(2));
  b.require(update.getRank() == x.getRank() && std::ssize(starts) == x.getRank(), "expected an update of rank {0}, and as many starts", x.getRank());
  b.require(update.getElementType() == x.getElementType(), "the update has elements of {0}, not {1}", update.getElementType(), x.getElementType());
  for (auto [start, size, room] : llvm::zip(starts, update.getShape(), x.getShape())) {
    b.require(size <= room, "the update {0} does not fit into {1}", describe(update.getShape()), describe(x.getShape()));
    start = clamp(start, 0, room - size);
  }
  return {insertSlice(b, x, update, starts)};
}

void addIndexingOperators(OperatorTable &table) {
  table.add({
      {"tfl.cumsum", cumulative(Reduction::Sum)},
      {"tfl.dynamic_update_slice", lowerDynamicUpdateSlice},
      {"tfl.embedding_lookup", lowerEmbeddingLookup},
      {"tfl.gather", lowerGather},
      {"tfl.gather_nd", lowerGatherNd},
      {"tfl.one_hot", lowerOneHot},
      {"tfl.scatter_nd", lowerScatterNd},
      {"tfl.topk_v2", lowerTopK},
      {"tfl.unique", lowerUnique},
      {"tfl.unsorted_segment_max", unsortedSegments(Reduction::Max, max)},
      {"tfl.unsorted_segment_min", unsortedSegments(Reduction::Min, min)},
      {"tfl.unsorted_segment_prod", unsortedSegments(Reduction::Prod, operator*)},
      {"tfl.unsorted_segment_sum", unsortedSegments(Reduction::Sum, operator+)},
      {"tfl.where", lowerWhere},
  });
}

} // namespace mlird::tflite
