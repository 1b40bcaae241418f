//===- Attributes.cpp - What a new loop keeps of the old one --------------===//

#include "passes/loops/Transforms/Attributes.h"

#include "mlir/IR/BuiltinAttributes.h"

using namespace mlir;

namespace mlird::loops {

/// Any dialect may put attributes on a loop, and XLA hides some in strings, so
/// they are told by these words, in lower case and without underscores.
constexpr StringLiteral tripAndStateWords[] = {
    "trip",   "initstep", "induction", "iteration",      "shard",
    "layout", "shape",    "alias",     "dynamicvariable"};

/// These are requests to our passes, or findings that a pass can make again.
static bool isOwn(NamedAttribute attribute) {
  return attribute.getName().strref().starts_with("mlird.");
}

static bool speaksOfTripsOrState(StringAttr text) {
  std::string plain = text.strref().lower();
  llvm::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
  return llvm::any_of(tripAndStateWords, [&](StringRef word) {
    return StringRef(plain).contains(word);
  });
}

bool survivesUnrolling(NamedAttribute attribute, const Loop &loop) {
  if (isOwn(attribute))
    return true;
  // A list may have an entry for each value of the state.
  int64_t entries = 0;
  if (auto list = dyn_cast<ArrayAttr>(attribute.getValue()))
    entries = std::ssize(list);
  else if (auto numbers = dyn_cast<DenseArrayAttr>(attribute.getValue()))
    entries = numbers.size();
  if (entries != 0 && (std::cmp_equal(entries, loop.state.size()) ||
                       entries == loop.op->getNumResults()))
    return false;
  return !speaksOfTripsOrState(attribute.getName()) &&
         !attribute.getValue()
              .walk([](StringAttr text) {
                return speaksOfTripsOrState(text) ? WalkResult::interrupt()
                                                  : WalkResult::advance();
              })
              .wasInterrupted();
}

void carryAttributes(Operation *from, Operation *to) {
  for (NamedAttribute attribute : from->getDiscardableAttrs())
    if (!isOwn(attribute))
      to->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

} // namespace mlird::loops
