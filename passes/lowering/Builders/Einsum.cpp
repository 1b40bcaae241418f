//===- Einsum.cpp - Contractions given by an equation ---------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"

#include <map>

using namespace mlir;

namespace mlird::lowering {

static constexpr llvm::StringLiteral ellipsis = "...";

/// A letter's label is its code. An ellipsis stands for `hidden` dimensions.
static Labels parseTerm(Emitter &b, StringRef term, int64_t hidden) {
  auto [head, tail] = term.split(ellipsis);
  b.require(llvm::all_of(head, llvm::isAlpha) &&
                llvm::all_of(tail, llvm::isAlpha),
            "'{0}' is not a list of subscripts", term);
  Labels labels(head.begin(), head.end());
  if (term.contains(ellipsis))
    labels.append(broadcastLabels(std::max<int64_t>(hidden, 0)));
  labels.append(tail.begin(), tail.end());
  return labels;
}

static std::map<int64_t, int64_t> countUses(ArrayRef<Labels> terms) {
  std::map<int64_t, int64_t> uses;
  for (const Labels &term : terms)
    for (int64_t label : term)
      ++uses[label];
  return uses;
}

static size_t findLabel(const Labels &labels, int64_t label) {
  return llvm::find(labels, label) - labels.begin();
}

/// Gives the letters negative labels, below those of any ellipsis.
static void letLettersBroadcast(Labels &labels) {
  for (int64_t &label : labels)
    if (label >= 0)
      label = -maxRank - label;
}

/// Checks that a letter has one size within `x`, where nothing broadcasts.
static Tensor requireSquareDiagonals(Emitter &b, const Tensor &x,
                                     const Labels &labels) {
  Shape shape = x.getShape();
  if (labels.size() != shape.size())
    return x;
  for (auto [size, label] : llvm::zip_equal(shape, labels))
    size = shape[findLabel(labels, label)];
  return requireShape(b, x, shape);
}

/// Spreads `x`, whose labels are `distinct`, over the diagonals of `result`.
static Tensor buildDiagonals(Emitter &b, const Tensor &x,
                             const Labels &distinct, const Labels &result) {
  if (b.hasFailed() || distinct == result)
    return x;
  LoopNest nest(b);
  SmallVector<AffineExpr> loops;
  for (int64_t label : result)
    loops.push_back(nest.parallel(x.getShape()[findLabel(distinct, label)]));
  auto firstLoop = [&](int64_t label) {
    return loops[findLabel(result, label)];
  };
  nest.read(x, llvm::map_to_vector(distinct, firstLoop));
  return nest.map([&](const LoopNest::Point &point) {
    Scalar isOnDiagonal = true;
    for (auto [loop, label] : llvm::zip_equal(loops, result))
      if (loop != firstLoop(label))
        isOnDiagonal =
            isOnDiagonal & (point.index(loop) == point.index(firstLoop(label)));
    return select(isOnDiagonal, point.inputs[0], 0);
  });
}

/// Contracts two operands at a time, since one nest over all of them would take
/// time exponential in their number.
static Tensor contractInPairs(Emitter &b, ArrayRef<Tensor> operands,
                              ArrayRef<Labels> labels, const Labels &result) {
  Type type = operands.front().getElementType(), wide = widenType(type);
  if (operands.size() <= 2)
    return contract(b, operands, labels, result, type);
  Tensor total = convert(b, operands.front(), wide);
  Labels open = labels.front();
  std::map<int64_t, int64_t> uses = countUses(labels.drop_front());
  for (size_t i = 1; i < operands.size(); ++i) {
    b.require(operands[i].getElementType() == type, "expected {0}, but got {1}",
              type, operands[i].getElementType());
    for (int64_t label : labels[i])
      --uses[label];
    Labels kept;
    for (int64_t label : llvm::concat<const int64_t>(open, labels[i]))
      if ((uses[label] > 0 || llvm::is_contained(result, label)) &&
          !llvm::is_contained(kept, label))
        kept.push_back(label);
    if (i + 1 == operands.size())
      kept = result;
    total = contract(b, {total, convert(b, operands[i], wide)},
                     {open, labels[i]}, kept, wide);
    open = kept;
  }
  return convert(b, total, type);
}

Tensor einsum(Emitter &b, StringRef equation, ArrayRef<Tensor> operands,
              EinsumRules rules) {
  std::string text = equation.str();
  llvm::erase(text, ' ');
  auto [left, right] = StringRef(text).split("->");
  SmallVector<StringRef> terms;
  left.split(terms, ',');
  if (terms.size() != operands.size())
    return b.fail("the equation '{0}' has {1} terms for {2} operands", equation,
                  terms.size(), operands.size());

  SmallVector<Labels> labels;
  for (auto [term, x] : llvm::zip_equal(terms, operands)) {
    int64_t letters = std::ssize(term) - std::ssize(ellipsis);
    labels.push_back(parseTerm(b, term, x.getRank() - letters));
  }
  std::map<int64_t, int64_t> uses = countUses(labels);
  int64_t hidden = llvm::count_if(llvm::make_first_range(uses),
                                  [](int64_t label) { return label < 0; });
  Labels result = parseTerm(b, right, hidden);
  if (!StringRef(text).contains("->"))
    for (auto [label, count] : uses)
      if (label < 0 || count == 1)
        result.push_back(label);
  if (b.hasFailed())
    return b.placeholder();

  Tensors factors(operands);
  if (rules.lettersBroadcast) {
    for (auto [x, term] : llvm::zip_equal(factors, labels)) {
      x = requireSquareDiagonals(b, x, term);
      letLettersBroadcast(term);
    }
    letLettersBroadcast(result);
  }
  Labels distinct;
  for (int64_t label : result)
    if (!rules.buildsDiagonals || !llvm::is_contained(distinct, label))
      distinct.push_back(label);
  return buildDiagonals(b, contractInPairs(b, factors, labels, distinct),
                        distinct, result);
}

} // namespace mlird::lowering
