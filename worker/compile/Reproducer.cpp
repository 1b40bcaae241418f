//===- Reproducer.cpp - Writing a reproducer ------------------------------===//

#include "worker/compile/Reproducer.h"

#include "support/Text.h"
#include "worker/compile/Diagnostics.h"
#include "worker/compile/Host.h"
#include "worker/compile/Input.h"
#include "worker/compile/Output.h"
#include "worker/compile/Pipeline.h"
#include "worker/compile/Record.h"
#include "worker/compile/Script.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlird;

/// Whether `path` stands in `text` as a whole value of an option or attribute.
static bool mentions(StringRef text, StringRef path) {
  auto isEdge = [&](size_t position) {
    return position >= text.size() ||
           StringRef("=,{}()\"' \t\n").contains(text[position]);
  };
  for (size_t start = text.find(path); !path.empty() && start != text.npos;
       start = text.find(path, start + 1))
    if (isEdge(start - 1) && isEdge(start + path.size()))
      return true;
  return false;
}

namespace {
class ReproducerWriter {
public:
  ReproducerWriter(const DialectRegistry &registry,
                   const v1::CompileRequest &settings, StringRef module,
                   CompileHost &host)
      : wanted(settings.options().reproducer()), pipeline(settings.pipeline()),
        input(module), host(host),
        context(registry, MLIRContext::Threading::DISABLED),
        lacks(wanted.lacks().begin(), wanted.lacks().end()) {
    *recorded.mutable_options() = settings.options();
    context.allowUnregisteredDialects(
        settings.options().allow_unregistered_dialects());
  }

  v1::ReproducerReport write();

private:
  bool isLoadedScript(StringRef name) const;
  /// Writes the module with its scripts. Writes nothing if it can take none.
  bool writeWithScripts();
  bool isNeeded(StringRef name) const;
  void carry(const std::string &name);

  const v1::ReproducerOptions &wanted;
  StringRef pipeline, input;
  CompileHost &host;
  MLIRContext context;
  v1::Replay recorded;
  std::vector<std::string> lacks;
  /// The text of the scripts that are now in the module.
  SmallVector<StringRef> embedded;
  size_t room = replay::maxFileBytes;
};
} // namespace

/// Whether the file was a library before the passes that remain began.
bool ReproducerWriter::isLoadedScript(StringRef name) const {
  constexpr StringLiteral preloadPass = "transform-preload-library";
  return name == recorded.options().transform_script() ||
         (StringRef(wanted.whole_pipeline()).contains(preloadPass) &&
          !pipeline.contains(preloadPass) && name.ends_with(".mlir"));
}

/// mlir-opt reads one file, so each script goes at the end of the module, where
/// the interpreter finds it too.
bool ReproducerWriter::writeWithScripts() {
  // What cannot be read stays as it is, and the replay reports the mistake.
  DiagnosticReporter reporter(context, host, /*warningsAreErrors=*/false);
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  FallbackAsmResourceMap resources;
  ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
  OwningOpRef<ModuleOp> module;
  for (const std::string &name : wanted.files()) {
    std::optional<StringRef> text =
        isLoadedScript(name) ? host.readFile(name) : std::nullopt;
    if (!text || isBytecode({*text, name}))
      continue;
    if (!module)
      module = readMlir({input, "<input>"}, config, reporter);
    if (!module)
      return false;
    OwningOpRef<ModuleOp> script = readMlir({*text, name}, config, reporter);
    if (!script)
      continue;
    module->push_back(script.release());
    embedded.push_back(*text);
    if (name == recorded.options().transform_script())
      recorded.mutable_options()->clear_transform_script();
  }
  if (embedded.empty())
    return false;
  printModule(*module, recorded.options(), resources, host.getOutput());
  return true;
}

/// Passes and ops name files in their own ways, so this looks for the name. The
/// weights of a model that is now text are not needed, for example.
bool ReproducerWriter::isNeeded(StringRef name) const {
  StringRef folder = llvm::sys::path::parent_path(name);
  auto mentionsFile = [&](StringRef text) { return mentions(text, name); };
  // Without the module, there is no telling.
  return input.empty() || name == recorded.options().transform_script() ||
         mentionsFile(pipeline) || mentions(pipeline, folder) ||
         (!folder.empty() && mentions(pipeline, folder.str() + "/")) ||
         mentionsFile(input) || llvm::any_of(embedded, mentionsFile);
}

void ReproducerWriter::carry(const std::string &name) {
  std::optional<StringRef> content = host.readFile(name);
  if (!content || name.size() + content->size() >= room) {
    std::string reason = content ? "it holds at most " +
                                       formatSize(replay::maxFileBytes) +
                                       " of files"
                                 : "it could not be read";
    lacks.push_back("the file '" + toValidUtf8(name) + "' (" + reason + ")");
    return;
  }
  room -= name.size() + 1 + content->size();
  v1::File &file = *recorded.add_files();
  file.set_name(name);
  file.set_content(content->str());
}

v1::ReproducerReport ReproducerWriter::write() {
  bool interprets = pipeline.contains(interpreterPass);
  // A step's pipeline names the interpreter if the script is still to run.
  if (wanted.from_step() && !interprets)
    recorded.mutable_options()->clear_transform_script();
  // Likewise it names fix-inputs, unless the inputs are already fixed.
  if (wanted.from_step()) {
    recorded.mutable_options()->clear_input_shapes();
    recorded.mutable_options()->clear_input_values();
  }
  if (wanted.reduced())
    host.getOutput() << input.rtrim() << '\n';
  else if (!wanted.from_step() || !interprets || !writeWithScripts())
    host.getOutput() << input;

  v1::ReproducerReport report;
  for (const std::string &name : wanted.files()) {
    if (!isNeeded(name))
      continue;
    report.add_needed_files(name);
    carry(name);
  }
  if (!pipeline.trim().empty())
    recorded.set_pipeline(
        anchorPipeline(pipeline, wanted.reduced() ? &context : nullptr));
  host.getOutput() << replay::formatRecord(recorded, lacks,
                                           /*onOneLine=*/wanted.reduced());

  report.mutable_lacks()->Add(lacks.begin(), lacks.end());
  // With no pass left, it failed in making a format that mlir-opt lacks.
  report.set_suits_opt(wanted.from_step() && !namePasses(pipeline).empty() &&
                       report.needed_files().empty() &&
                       !recorded.options().warnings_as_errors());
  report.set_short_pipeline(shortenPipeline(pipeline).str());
  return report;
}

v1::ReproducerReport mlird::writeReproducer(const DialectRegistry &registry,
                                            const v1::CompileRequest &settings,
                                            StringRef module,
                                            CompileHost &host) {
  return ReproducerWriter(registry, settings, module, host).write();
}
