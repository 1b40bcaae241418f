//===- Einsum.cpp - Contractions given by an equation ---------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"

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

/// Contracts two operands at a time, since one nest over all of them would take
/// time exponential in their number. `uses` counts each label in all terms.
static Tensor contractInPairs(Emitter &b, ArrayRef<Tensor> operands,
                              ArrayRef<Labels> labels, const Labels &result,
                              std::map<int64_t, int64_t> uses) {
  Type type = operands.front().getElementType(), wide = widenType(type);
  if (operands.size() <= 2)
    return contract(b, operands, labels, result, type);
  Tensor total = convert(b, operands.front(), wide);
  Labels open = labels.front();
  for (int64_t label : open)
    --uses[label];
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

Tensor einsum(Emitter &b, StringRef equation, ArrayRef<Tensor> operands) {
  std::string text = equation.str();
  llvm::erase(text, ' ');
  auto [left, right] = StringRef(text).split("->");
  SmallVector<StringRef> terms;
  left.split(terms, ',');
  if (terms.size() != operands.size())
    return b.fail("the equation '{0}' has {1} terms for {2} operands", equation,
                  terms.size(), operands.size());

  SmallVector<Labels> labels;
  std::map<int64_t, int64_t> uses;
  for (auto [term, x] : llvm::zip_equal(terms, operands)) {
    int64_t letters = std::ssize(term) - std::ssize(ellipsis);
    labels.push_back(parseTerm(b, term, x.getRank() - letters));
    for (int64_t label : labels.back())
      ++uses[label];
  }
  int64_t hidden = llvm::count_if(llvm::make_first_range(uses),
                                  [](int64_t label) { return label < 0; });
  Labels result = parseTerm(b, right, hidden);
  if (!StringRef(text).contains("->"))
    for (auto [label, count] : uses)
      if (label < 0 || count == 1)
        result.push_back(label);
  if (b.hasFailed())
    return b.placeholder();
  return contractInPairs(b, operands, labels, result, std::move(uses));
}

} // namespace mlird::lowering
