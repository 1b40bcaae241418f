//===- Pipeline.cpp - Reading a request's pipeline ------------------------===//

#include "worker/compile/Pipeline.h"

#include "support/DiagnosticCode.h"
#include "worker/compile/Diagnostics.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"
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

static std::vector<std::string> splitNested(StringRef text) {
  std::vector<std::string> passes;
  for (StringRef element : splitElements(text)) {
    element = element.trim();
    size_t open = blankOptions(element).find('(');
    StringRef anchor = element.take_front(open).rtrim();
    if (open != StringRef::npos && anchor != "any")
      for (const std::string &pass :
           splitNested(element.drop_back().substr(open + 1)))
        passes.push_back((anchor + "(" + pass + ")").str());
    else if (!element.empty())
      passes.push_back(element.str());
  }
  return passes;
}

std::vector<std::string> mlird::splitPipeline(StringRef text) {
  return splitNested(dropOuterModule(text.trim()));
}

std::string mlird::anchorPipeline(StringRef text, MLIRContext *context) {
  SmallVector<std::string> elements;
  for (StringRef element : splitElements(dropOuterModule(text.trim())))
    elements.push_back(context ? nestForModule(element, context)
                               : element.str());
  return "builtin.module(" + llvm::join(elements, ",") + ")";
}

StringRef mlird::shortenPipeline(StringRef text) {
  StringRef passes = dropOuterModule(text.trim());
  return passes.starts_with("builtin.module") ? text : passes;
}

std::string mlird::namePasses(StringRef text) {
  std::string structure = blankOptions(text);
  SmallVector<StringRef> names;
  for (StringRef element : llvm::split(structure, ','))
    if (StringRef name = element.substr(element.rfind('(') + 1).trim(" )");
        !name.empty())
      names.push_back(name);
  return llvm::join(names, ",");
}

/// Gives the match and its groups, or nothing.
static SmallVector<StringRef> match(StringRef pattern, StringRef subject) {
  SmallVector<StringRef> groups;
  llvm::Regex(pattern, llvm::Regex::Newline).match(subject, &groups);
  return groups;
}

/// Adds the entry whose name is nearest to `typed`, if any is near.
template <typename Entries, typename GetName>
static void suggest(InFlightDiagnostic &error, StringRef typed,
                    const Entries &entries, GetName getName) {
  StringRef nearest;
  unsigned best = typed.size() / 2 + 2;
  for (const auto &entry : entries) {
    StringRef name = std::invoke(getName, entry);
    unsigned distance =
        typed.edit_distance_insensitive(name, /*AllowReplacements=*/true, best);
    if (distance < best) {
      best = distance;
      nearest = name;
    }
  }
  if (!nearest.empty())
    error << "; did you mean '" << nearest << "'?";
}

static Location locate(StringRef text, size_t offset, MLIRContext *context) {
  return locateOffset(context, {text, pipelineSourceName}, offset);
}

/// MLIR reports a mistake as text, in lines of this form:
///   MLIR Textual PassPipeline Parser:1:14: error: MESSAGE
/// Each names a place in `parsed`, which is part of `text`.
static void reportMistake(StringRef report, StringRef text, StringRef parsed,
                          const v1::ListPassesResponse &catalogue,
                          MLIRContext *context) {
  ScopedErrorCode code(context, ErrorCode::InvalidPipeline);
  auto errorAt = [&](size_t offset) {
    return emitError(locate(text, offset, context));
  };

  if (auto unknown = match("'(.*)' does not refer to a registered", report);
      !unknown.empty()) {
    StringRef name = unknown[1];
    std::string structure = blankOptions(text);
    auto word = match(
        "(^|[(, \t])(" + llvm::Regex::escape(name) + ")($|[), \t])", structure);
    InFlightDiagnostic error =
        errorAt(word.empty() ? 0 : word[2].data() - structure.data());
    if (name.empty()) {
      error << "expected the name of a pass";
      return;
    }
    error << ErrorCode::UnknownPass << "unknown pass '" << name << "'";
    suggest(error, name, catalogue.passes(), &v1::Pass::name);
    error.attachNote(UnknownLoc::get(context))
        << "'mlird passes WORD' lists the passes";
    return;
  }

  auto option = match("no such option (.*)", report);
  auto pass = match("failed to add `([^`]*)`", report);
  if (!option.empty() && !pass.empty()) {
    InFlightDiagnostic error = errorAt(parsed.data() - text.data() +
                                       parsed.find(option[1], parsed.find('{')))
                               << ErrorCode::UnknownPassOption << "the pass '"
                               << pass[1] << "' has no option '" << option[1]
                               << "'";
    for (const v1::Pass &entry : catalogue.passes())
      if (entry.name() == pass[1])
        suggest(error, option[1], entry.options(), &v1::PassOption::name);
    return;
  }

  auto placed = match("Parser:1:([0-9]+): error: (.*)", report);
  unsigned column = 1;
  if (!placed.empty())
    placed[1].getAsInteger(10, column);
  errorAt(parsed.data() - text.data() + column - 1)
      << "invalid pipeline: " << (placed.empty() ? report.trim() : placed[2]);
}

namespace {
/// Opens up the question that the pass manager asks of each pass.
struct PassAccess : Pass {
  static bool canRunOn(const Pass &pass, RegisteredOperationName op) {
    bool (Pass::*ask)(RegisteredOperationName) const =
        &PassAccess::canScheduleOn;
    return (pass.*ask)(op);
  }
};
} // namespace

/// At the top, a pass for functions finds them by itself. Further in, that
/// could put a pass where it never runs. Gives nothing for a pass on modules.
static std::optional<StringRef> findAnchor(const Pass &pass,
                                           MLIRContext *context) {
  if (PassAccess::canRunOn(
          pass, *RegisteredOperationName::lookup("builtin.module", context)))
    return std::nullopt;
  return pass.getOpName().value_or("any");
}

std::string mlird::nestForModule(StringRef element, MLIRContext *context) {
  OpPassManager trial;
  if (!PassInfo::lookup(StringRef(blankOptions(element)).trim()) ||
      failed(parsePassPipeline(element, trial, llvm::nulls())))
    return element.str();
  std::optional<StringRef> anchor = findAnchor(*trial.begin(), context);
  return anchor ? (*anchor + "(" + element + ")").str() : element.str();
}

static LogicalResult addElement(StringRef element, PassManager &manager,
                                raw_ostream &errors) {
  if (!PassInfo::lookup(StringRef(blankOptions(element)).trim()))
    return parsePassPipeline(element, manager, errors);
  OpPassManager trial;
  if (failed(parsePassPipeline(element, trial, errors)))
    return failure();
  std::optional<StringRef> anchor =
      findAnchor(*trial.begin(), manager.getContext());
  return parsePassPipeline(element, anchor ? manager.nest(*anchor) : manager,
                           errors);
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
    if (failed(addElement(element, manager, stream))) {
      reportMistake(report, text, element, catalogue, manager.getContext());
      return failure();
    }
  }
  return success();
}

/// Loading a dialect to ask it would change what `canonicalize` does.
static bool couldNameOp(StringRef name, MLIRContext *context) {
  if (name == "any" || context->allowsUnregisteredDialects() ||
      context->isOperationRegistered(name))
    return true;
  StringRef prefix = name.split('.').first;
  if (Dialect *dialect = context->getLoadedDialect(prefix))
    return dialect->allowsUnknownOperations();
  return prefix != name &&
         llvm::is_contained(context->getAvailableDialects(), prefix);
}

LogicalResult mlird::checkPipelineAnchors(StringRef text,
                                          MLIRContext *context) {
  std::string structure = blankOptions(text);
  for (size_t end = 0;
       (end = structure.find('(', end + 1)) != StringRef::npos;) {
    size_t start = structure.find_last_of("(,", end - 1) + 1;
    StringRef name = text.slice(start, end).trim();
    if (couldNameOp(name, context))
      continue;
    InFlightDiagnostic error =
        emitError(locate(text, name.data() - text.data(), context))
        << ErrorCode::InvalidPipeline << "there is no op '" << name
        << "' to run passes on";
    suggest(error, name, context->getRegisteredOperations(),
            &OperationName::getStringRef);
    return error;
  }
  return success();
}
