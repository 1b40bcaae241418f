//===- TextOperators.cpp - TfIdfVectorizer on integers --------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/MLOperands.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

static Tensor listIntegers(Emitter &b, ArrayRef<int64_t> shape,
                           ArrayRef<int64_t> values) {
  return constant(b, DenseElementsAttr::get(
                         RankedTensorType::get(shape, b.getI64Type()), values));
}

/// How often each row of `grams` occurs in each row of `words`, with an equal
/// gap of up to `maxGap` between its words.
static Tensor countGrams(Emitter &b, const Tensor &words, const Tensor &grams,
                         int64_t size, int64_t maxGap) {
  Dim length = words.dim(1);
  LoopNest nest(b);
  AffineExpr row = nest.parallel(words.dim(0)),
             gram = nest.parallel(grams.dim(0));
  AffineExpr gap = nest.reduction(size == 1 ? Dim(1) : min(length, maxGap) + 1);
  AffineExpr start = nest.reduction(length);
  nest.capture(words);
  nest.capture(grams);
  auto body = [&](const LoopNest::Point &p) -> Scalars {
    Scalar matches = true;
    for (int64_t index : llvm::seq(size)) {
      Dim at = p.index(start) + (p.index(gap) + 1) * index;
      Scalar word = extract(b, words, {p.index(row), min(at, length - 1)});
      matches = matches & (at < length) &
                (word == extract(b, grams, {p.index(gram), index}));
    }
    return {p.accumulators[0] + convert(b, matches, b.getF32Type())};
  };
  return nest.reduce(b.scalar(0, b.getF32Type()), body).front();
}

/// The pool lists the n-grams by length, and `ngram_counts` says where each
/// length starts. `ngram_indexes` has the column of each n-gram.
static Tensor countPool(Emitter &b, Node &node, const Tensor &words) {
  auto getList = [&](StringRef name) {
    node.get<Attribute>(name);
    return node.getInts(name).value_or(SmallVector<int64_t>());
  };
  SmallVector<int64_t> pool = getList("pool_int64s"),
                       starts = getList("ngram_counts"),
                       columns = getList("ngram_indexes");
  int64_t shortest = node.getInt("min_gram_length"),
          longest = node.getInt("max_gram_length"),
          maxGap = node.getInt("max_skip_count");
  starts.push_back(std::ssize(pool));
  if (!b.require(maxGap >= 0 && starts.front() >= 0 &&
                     llvm::is_sorted(starts) && !columns.empty() &&
                     *llvm::max_element(columns) < INT32_MAX,
                 "the attributes do not describe a pool of n-grams"))
    return b.placeholder();
  Tensor counts = fill(b, {words.dim(0), *llvm::max_element(columns) + 1},
                       b.scalar(0, b.getF32Type()));
  ArrayRef<int64_t> remaining = columns;
  for (int64_t size : llvm::seq<int64_t>(1, std::ssize(starts))) {
    ArrayRef<int64_t> level =
        ArrayRef(pool).slice(starts[size - 1], starts[size] - starts[size - 1]);
    int64_t count = std::ssize(level) / size;
    if (!b.require(level.size() % size == 0 && count <= std::ssize(remaining),
                   "the n-grams of length {0} do not fit the pool", size))
      return b.placeholder();
    if (count > 0 && size >= shortest && size <= longest) {
      Tensor targets = listIntegers(b, count, remaining.take_front(count));
      Tensor found = countGrams(b, words, listIntegers(b, {count, size}, level),
                                size, maxGap);
      counts = scatter(b, counts, Selection::slices(b, counts, targets, 1),
                       found, Bounds::Check,
                       [](Scalar sum, Scalar term) { return sum + term; });
    }
    remaining = remaining.drop_front(count);
  }
  return counts;
}

static Tensors lowerTfIdfVectorizer(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  StringRef mode = node.getString("mode");
  b.require(mode == "TF" || mode == "IDF" || mode == "TFIDF",
            "the mode '{0}' is not supported", mode);
  b.require(isInteger(x.getElementType()) &&
                (x.getRank() == 1 || x.getRank() == 2),
            "expected integers of rank 1 or 2");
  Tensor words = convert(b, x.getRank() == 1 ? unsqueeze(b, x, Dim(0)) : x,
                         b.getI64Type());
  Tensor counts = countPool(b, node, words);
  if (mode == "IDF")
    counts =
        elementwise(b, counts, [](ArrayRef<Scalar> e) { return min(e[0], 1); });
  if (DenseElementsAttr weights = ml::getVector(b, node, "weights");
      weights && mode != "TF")
    counts = elementwise(
        b,
        {counts,
         requireShape(b, convert(b, constant(b, weights), b.getF32Type()),
                      counts.dim(1))},
        [](ArrayRef<Scalar> e) { return e[0] * e[1]; });
  return {x.getRank() == 1 ? squeeze(b, counts, Dim(0)) : counts};
}

void addTextOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"onnx.TfIdfVectorizer", lowerTfIdfVectorizer}});
}

} // namespace mlird::onnx
