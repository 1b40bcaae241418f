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
  auto match = [](StringRef pattern, StringRef subject) {
    SmallVector<StringRef> groups;
    llvm::Regex(pattern, llvm::Regex::Newline).match(subject, &groups);
    return groups;
  };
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
    if (name.empty())
      return void(error << "expected the name of a pass");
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
        emitError(locate(text.find(option[1], text.find(pass[1]))))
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
  // In a flat list, a pass for functions finds them by itself. Elsewhere that
  // would nest a misplaced pass where it never runs, without a word.
  if (!StringRef(blankOptions(passes)).contains('('))
    manager.setNesting(OpPassManager::Nesting::Implicit);
  std::string report;
  llvm::raw_string_ostream stream(report);
  if (succeeded(parsePassPipeline(passes, manager, stream)))
    return success();
  reportMistake(report, text, passes, catalogue, manager.getContext());
  return failure();
}
