//===- Diagnostics.cpp - MLIR's diagnostics, for the protocol -------------===//

#include "worker/compile/Diagnostics.h"

#include "support/DiagnosticCode.h"
#include "support/Text.h"
#include "worker/compile/Host.h"

#include "absl/strings/str_cat.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"

#include <atomic>
#include <thread>

using namespace mlir;
using namespace mlird;

// A message can hold a whole tensor, and a line can be the whole file.
static constexpr size_t maxMessageBytes = 16 << 10;
static constexpr size_t maxNameBytes = 1 << 10;
static constexpr size_t excerptReach = 120;
static constexpr int maxNames = 16, maxCallSites = 32, maxNotes = 256;

static bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

static std::string shorten(StringRef text, size_t limit) {
  if (text.size() <= limit)
    return toValidUtf8(text);
  while (limit && continuesCharacter(text[limit]))
    --limit;
  return toValidUtf8(text.take_front(limit)) + "...";
}

static v1::Severity convertSeverity(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return v1::SEVERITY_ERROR;
  case DiagnosticSeverity::Warning:
    return v1::SEVERITY_WARNING;
  case DiagnosticSeverity::Remark:
    return v1::SEVERITY_REMARK;
  case DiagnosticSeverity::Note:
    return v1::SEVERITY_NOTE;
  }
  llvm_unreachable("unknown severity");
}

/// The pass that a diagnostic is marked with, or null.
static StringAttr getPassLabel(Diagnostic &diagnostic) {
  for (DiagnosticArgument &item : diagnostic.getMetadata())
    if (item.getKind() == DiagnosticArgument::DiagnosticArgumentKind::Attribute)
      if (auto name = dyn_cast<StringAttr>(item.getAsAttribute()))
        return name;
  return {};
}

static void promoteWarning(v1::Diagnostic &warning) {
  warning.set_severity(v1::SEVERITY_ERROR);
  if (warning.code().empty())
    warning.set_code(getName(ErrorCode::WarningAsError));
  v1::Diagnostic &note = *warning.add_notes();
  note.set_severity(v1::SEVERITY_NOTE);
  note.set_message("--werror makes this warning an error");
}

namespace {
/// Marks each diagnostic with its pass as it is raised. Later would be too
/// late: on threads, MLIR holds diagnostics back until a whole nested pipeline
/// has run. The newest handler is asked first, so each pass gets one.
class PassLabeller : public PassInstrumentation {
public:
  // The pass manager makes these calls under one lock.
  void runBeforePass(Pass *pass, Operation *op) override {
    if (pass->getArgument().empty())
      return;
    auto label = [this, context = op->getContext(), name = pass->getArgument(),
                  thread = std::this_thread::get_id()](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
        sawError = true;
      if (std::this_thread::get_id() == thread && !getPassLabel(diagnostic))
        diagnostic.getMetadata().emplace_back(StringAttr::get(context, name));
      return failure();
    };
    handlers[pass] = op->getContext()->getDiagEngine().registerHandler(label);
  }
  void runAfterPass(Pass *pass, Operation *op) override {
    if (auto entry = handlers.extract(pass))
      op->getContext()->getDiagEngine().eraseHandler(entry.mapped());
  }
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    if (!sawError && handlers.contains(pass))
      emitError(op->getLoc()) << "the pass '" << pass->getArgument()
                              << "' failed without giving a reason";
    runAfterPass(pass, op);
  }

private:
  std::map<Pass *, DiagnosticEngine::HandlerID> handlers;
  std::atomic<bool> sawError = false;
};
} // namespace

Location mlird::locateOffset(MLIRContext *context, llvm::MemoryBufferRef file,
                             size_t offset) {
  StringRef before = file.getBuffer().take_front(offset);
  return FileLineColLoc::get(context, file.getBufferIdentifier(),
                             before.count('\n') + 1,
                             before.size() - before.rfind('\n'));
}

DiagnosticReporter::DiagnosticReporter(MLIRContext &context, CompileHost &host,
                                       bool warningsAreErrors)
    : host(host),
      handler(&context, [this, warningsAreErrors](Diagnostic &diagnostic) {
        v1::Diagnostic converted = convert(diagnostic);
        if (converted.severity() == v1::SEVERITY_WARNING && warningsAreErrors)
          promoteWarning(converted);
        if (converted.severity() == v1::SEVERITY_ERROR)
          errorCodes.insert(converted.code());
        this->host.report(std::move(converted));
        return success();
      }) {}

void DiagnosticReporter::addSource(StringRef name, StringRef text) {
  sourceIds[name] = sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(text, name,
                                       /*RequiresNullTerminator=*/false),
      llvm::SMLoc());
}

void DiagnosticReporter::follow(PassManager &manager) {
  manager.addInstrumentation(std::make_unique<PassLabeller>());
}

void DiagnosticReporter::addExcerpt(FileLineColRange place,
                                    v1::Location &frame) {
  StringRef name = place.getFilename();
  if (!sourceIds.contains(name))
    if (std::optional<StringRef> text = host.findFile(name))
      addSource(name, *text);
  unsigned id = sourceIds.lookup(name);
  if (!id || !place.getStartLine())
    return;
  // Given a column, SourceMgr reads the line up to there, each time.
  auto findLine = [&](unsigned line) {
    return sources.FindLocForLineAndColumn(id, line, 1).getPointer();
  };
  const char *line = findLine(place.getStartLine());
  if (!line)
    return;
  StringRef text = sources.getMemoryBuffer(id)->getBuffer();
  const char *next = findLine(place.getStartLine() + 1);
  size_t column = std::max(place.getStartColumn(), 1u) - 1;
  if (column > size_t((next ? next - 1 : text.end()) - line))
    return;

  size_t offset = line - text.begin() + column;
  auto isLineEnd = [](char c) { return c == '\n' || c == '\r'; };
  StringRef before = text.take_front(offset).take_back(excerptReach + 1);
  before = before.substr(before.find_last_of("\r\n") + 1);
  StringRef after =
      text.substr(offset, 2 * excerptReach + 1).take_until(isLineEnd);

  std::string excerpt = before.size() > excerptReach ? "..." : "";
  excerpt += toValidUtf8(before.drop_while(continuesCharacter));
  frame.mutable_excerpt()->set_caret(excerpt.size());
  frame.mutable_excerpt()->set_text(excerpt + shorten(after, 2 * excerptReach));
}

/// Fills `frame` from `location`, and adds any callers to `diagnostic`.
void DiagnosticReporter::addFrames(Location location, v1::Location &frame,
                                   v1::Diagnostic &diagnostic) {
  if (auto place = dyn_cast<FileLineColRange>(location)) {
    if (!frame.file().empty())
      return;
    frame.set_file(shorten(place.getFilename(), 4 * maxNameBytes));
    frame.set_line(place.getStartLine());
    frame.set_column(place.getStartColumn());
    addExcerpt(place, frame);
  } else if (auto named = dyn_cast<NameLoc>(location)) {
    if (!named.getName().empty() && frame.names_size() < maxNames)
      frame.add_names(shorten(named.getName(), maxNameBytes));
    addFrames(named.getChildLoc(), frame, diagnostic);
  } else if (auto fused = dyn_cast<FusedLoc>(location)) {
    for (Location part : fused.getLocations())
      addFrames(part, frame, diagnostic);
  } else if (auto opaque = dyn_cast<OpaqueLoc>(location)) {
    addFrames(opaque.getFallbackLocation(), frame, diagnostic);
  } else if (auto call = dyn_cast<CallSiteLoc>(location)) {
    addFrames(call.getCallee(), frame, diagnostic);
    if (diagnostic.call_sites_size() < maxCallSites)
      addFrames(call.getCaller(), *diagnostic.add_call_sites(), diagnostic);
  }
}

v1::Diagnostic DiagnosticReporter::convert(Diagnostic &diagnostic) {
  v1::Diagnostic result;
  result.set_severity(convertSeverity(diagnostic.getSeverity()));
  result.set_message(shorten(diagnostic.str(), maxMessageBytes));
  if (Location location = diagnostic.getLocation();
      !isa<UnknownLoc>(location)) {
    std::string text;
    llvm::raw_string_ostream(text) << location;
    result.mutable_location()->set_text(shorten(text, 4 * maxNameBytes));
    addFrames(location, *result.mutable_location(), result);
  }
  if (StringAttr name = getPassLabel(diagnostic))
    result.set_pass(shorten(name, maxNameBytes));
  result.set_code(shorten(getErrorCode(diagnostic), maxNameBytes));

  auto notes = diagnostic.getNotes();
  for (Diagnostic &note : notes) {
    if (result.notes_size() == maxNotes) {
      v1::Diagnostic *rest = result.add_notes();
      rest->set_severity(v1::SEVERITY_NOTE);
      rest->set_message(absl::StrCat(llvm::range_size(notes) - maxNotes,
                                     " more notes are left out"));
      break;
    }
    *result.add_notes() = convert(note);
  }
  return result;
}
