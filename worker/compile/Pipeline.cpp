//===- Pipeline.cpp - Reading a request's pipeline ------------------------===//

#include "worker/compile/Pipeline.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlird;

/// Replaces the options in braces with spaces, leaving the structure.
static std::string blankOptions(StringRef text) {
  std::string structure = text.str();
  int depth = 0;
  for (char &c : structure) {
    depth += c == '{';
    bool inside = depth > 0;
    depth -= c == '}' && inside;
    if (inside)
      c = ' ';
  }
  return structure;
}

/// builtin.module(a,b) -> a,b     but builtin.module(a),b stays.
static StringRef dropOuterModule(StringRef text) {
  StringRef inner = text;
  if (!inner.consume_front("builtin.module"))
    return text;
  inner = inner.ltrim();
  if (!inner.consume_front("(") || !inner.consume_back(")"))
    return text;
  int depth = 0;
  for (char c : blankOptions(inner))
    if ((depth += (c == '(') - (c == ')')) < 0)
      return text;
  return inner.trim();
}

/// a,b(c,d),e{f=1,2} -> a   b(c,d)   e{f=1,2}
static SmallVector<StringRef> splitElements(StringRef text) {
  SmallVector<StringRef> elements;
  std::string structure = blankOptions(text);
  size_t start = 0;
  int depth = 0;
  for (auto [i, c] : llvm::enumerate(structure)) {
    depth += (c == '(') - (c == ')');
    if (c == ',' && depth == 0)
      elements.push_back(text.slice(std::exchange(start, i + 1), i));
  }
  elements.push_back(text.substr(start));
  return elements;
}

/// Gives the match and its groups, or nothing.
static SmallVector<StringRef> match(StringRef pattern, StringRef subject) {
  SmallVector<StringRef> groups;
  llvm::Regex(pattern, llvm::Regex::Newline).match(subject, &groups);
  return groups;
}

template <typename Entries>
static StringRef findNearest(StringRef typed, const Entries &entries) {
  StringRef nearest;
  unsigned best = typed.size() / 2 + 2;
  for (const auto &entry : entries) {
    unsigned distance = typed.edit_distance_insensitive(
        entry.name(), /*AllowReplacements=*/true, best);
    if (distance < best) {
      best = distance;
      nearest = entry.name();
    }
  }
  return nearest;
}

/// MLIR reports a mistake as text, in lines of this form:
///   MLIR Textual PassPipeline Parser:1:14: error: MESSAGE
/// Each names a place in `parsed`, which is part of `text`.
static void reportMistake(StringRef report, StringRef text, StringRef parsed,
                          const v1::ListPassesResponse &catalogue,
                          MLIRContext *context) {
  auto locate = [&](size_t offset) {
    StringRef before = text.take_front(offset);
    return FileLineColLoc::get(context, pipelineSourceName,
                               before.count('\n') + 1,
                               before.size() - before.rfind('\n'));
  };

  if (auto unknown = match("'(.*)' does not refer to a registered", report);
      !unknown.empty()) {
    StringRef name = unknown[1];
    std::string structure = blankOptions(text);
    auto word = match(
        "(^|[(, \t])(" + llvm::Regex::escape(name) + ")($|[), \t])", structure);
    InFlightDiagnostic error =
        emitError(locate(word.empty() ? 0 : word[2].data() - structure.data()));
    if (name.empty()) {
      error << "expected the name of a pass";
      return;
    }
    error << "unknown pass '" << name << "'";
    if (StringRef near = findNearest(name, catalogue.passes()); !near.empty())
      error << "; did you mean '" << near << "'?";
    error.attachNote(UnknownLoc::get(context))
        << "'mlird passes WORD' lists the passes";
    return;
  }

  auto option = match("no such option (.*)", report);
  auto pass = match("failed to add `([^`]*)`", report);
  if (!option.empty() && !pass.empty()) {
    InFlightDiagnostic error =
        emitError(locate(parsed.data() - text.data() +
                         parsed.find(option[1], parsed.find('{'))))
        << "the pass '" << pass[1] << "' has no option '" << option[1] << "'";
    for (const v1::Pass &entry : catalogue.passes())
      if (entry.name() == pass[1])
        if (StringRef near = findNearest(option[1], entry.options());
            !near.empty())
          error << "; did you mean '" << near << "'?";
    return;
  }

  auto placed = match("Parser:1:([0-9]+): error: (.*)", report);
  unsigned column = 1;
  if (!placed.empty())
    placed[1].getAsInteger(10, column);
  emitError(locate(parsed.data() - text.data() + column - 1))
      << "invalid pipeline: " << (placed.empty() ? report.trim() : placed[2]);
}

LogicalResult mlird::buildPipeline(StringRef text,
                                   const v1::ListPassesResponse &catalogue,
                                   PassManager &manager) {
  StringRef passes = dropOuterModule(text.trim());
  if (passes.empty())
    return success();
  for (StringRef element : splitElements(passes)) {
    std::string report;
    llvm::raw_string_ostream stream(report);
    if (succeeded(parsePassPipeline(element, manager, stream)))
      continue;
    // At the top, a pass for functions finds them by itself, as mlir-opt's
    // flags do. Further in, that could put a pass where it never runs.
    auto anchor = match("restricted to '([^']*)' on a PassManager", report);
    if (!anchor.empty() && !StringRef(blankOptions(element)).contains('(') &&
        succeeded(
            parsePassPipeline(element, manager.nest(anchor[1]), llvm::nulls())))
      continue;
    reportMistake(report, text, element, catalogue, manager.getContext());
    return failure();
  }
  return success();
}
