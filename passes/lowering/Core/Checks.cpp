//===- Checks.cpp - Checks that show sizes and indices --------------------===//

#include "passes/lowering/Core/Checks.h"

#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/lowering/Core/ShownValues.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

struct Message {
  void append(StringRef words) {
    text += words;
    marks += static_cast<int64_t>(words.count('?'));
  }

  void append(const Scalar &number) {
    if (std::optional<int64_t> known = number.getConstant()) {
      text += std::to_string(*known);
      return;
    }
    if (number.getValue() && isInteger(number.getType()))
      unknowns.emplace_back(marks, number);
    append(StringRef("?"));
  }

  std::string text;
  int64_t marks = 0;
  /// Each with the position of its question mark among all of them.
  SmallVector<std::pair<int64_t, Scalar>> unknowns;
};

} // namespace

/// Any brace that names no argument is text, since models supply formats too.
static Message compose(StringRef format, ArrayRef<Shown> arguments) {
  Message message;
  while (!format.empty()) {
    StringRef rest = format;
    size_t index = 0;
    if (!rest.consume_front("{") || rest.consumeInteger(10, index) ||
        !rest.consume_front("}") || index >= arguments.size()) {
      message.append(format.take_front());
      format = format.drop_front();
      continue;
    }
    format = rest;
    const Shown &argument = arguments[index];
    message.text += argument.isList ? "[" : "";
    llvm::interleave(
        argument.numbers, [&](const Scalar &number) { message.append(number); },
        [&] { message.text += ", "; });
    message.text += argument.isList ? "]" : "";
  }
  return message;
}

/// Some of the values that `condition` is computed from, the nearest first.
static SetVector<Value> getSources(Value condition) {
  constexpr size_t maxVisited = 64;
  SetVector<Value> sources;
  sources.insert(condition);
  for (size_t i = 0; i < std::min(sources.size(), maxVisited); ++i)
    if (Operation *op = sources[i].getDefiningOp())
      sources.insert(op->operand_begin(), op->operand_end());
  return sources;
}

bool requireShowing(Emitter &b, Scalar condition, StringRef format,
                    ArrayRef<Shown> arguments) {
  if (b.hasFailed() || condition.is(true))
    return !b.hasFailed();
  Message message = compose(format, arguments);
  if (condition.is(false) || !condition.getValue() || message.unknowns.empty())
    return b.require(condition, "{0}", message.text);

  if (message.unknowns.size() > maxShownValues) {
    SetVector<Value> sources = getSources(condition.getValue());
    auto rank = [&](const std::pair<int64_t, Scalar> &x) {
      return std::pair(llvm::find(sources, x.second.getValue()), x.first);
    };
    llvm::sort(message.unknowns,
               [&](const auto &x, const auto &y) { return rank(x) < rank(y); });
    message.unknowns.truncate(maxShownValues);
  }
  Type index = b.getIndexType();
  ShowingCondition showing{b.materialize(condition, b.getI1Type()), {}};
  for (auto [mark, number] : message.unknowns)
    showing.shown.push_back(
        {mark, b.materialize(convert(b, number, index), index)});
  Value zero = b.materialize(0, index);
  return !b.hasFailed() &&
         b.require(Scalar(b, showing.build(b, zero), b.getI1Type()), "{0}",
                   message.text);
}

void requireCountable(Emitter &b, ArrayRef<Dim> sizes) {
  // Constants are checked as they fold, and the sizes of tensors are small.
  if (b.hasFailed() ||
      llvm::all_of(sizes, [](Dim size) { return (size >= 0).is(true); }))
    return;
  // A float does not wrap. A size of 0 must not hide the others.
  Scalar count = b.scalar(1, b.getF64Type());
  for (const Dim &size : sizes)
    count = count * convert(b, max(size, 1), b.getF64Type());
  requireShowing(b, count <= 0x1p62, "the sizes {0} are too large", {sizes});
}

} // namespace mlird::lowering
