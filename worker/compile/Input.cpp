//===- Input.cpp - From a request's bytes to a module ---------------------===//

#include "worker/compile/Input.h"

#include "passes/workarounds/ScalarTranspose.h"
#include "support/DiagnosticCode.h"
#include "support/Text.h"
#include "worker/compile/Diagnostics.h"
#include "worker/compile/Host.h"
#include "worker/compile/NeedsExport.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlird;
using namespace std::literals;

namespace {
/// A kind of file that people send by mistake.
struct ForeignKind {
  size_t offset;
  std::string_view magic;
  const char *advice;
};
} // namespace

static constexpr char wideText[] = "UTF-16 or UTF-32 text; save it as UTF-8";

static constexpr ForeignKind foreignKinds[] = {
    {0, "\xFF\xFE", wideText},
    {0, "\xFE\xFF", wideText},
    {0, "\0\0\xFE\xFF"sv, wideText},
    {4, "TFL3", "a TFLite model, which this toolchain does not read"},
    {0, "version https://git-lfs",
     "a Git LFS pointer; fetch the file with 'git lfs pull'"},
    {0, "\x1F\x8B", "compressed with gzip; unpack it first"},
    {0,
     "\xFD"
     "7zXZ",
     "compressed with xz; unpack it first"},
    {0, "\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
    {0, "PK\x03\x04", "a zip archive; unpack it first"},
    {0, "BC\xC0\xDE", "LLVM bitcode; import it with mlir-translate"},
    {0, "; ModuleID", "LLVM IR; import it with mlir-translate"},
    {0,
     "\x7F"
     "ELF",
     "a program or an object file"},
    {0, "\x93NUMPY", "a NumPy array"},
    {0, "\x89PNG", "a PNG image"},
    {0, "%PDF-", "a PDF document"},
};

size_t mlird::skipToken(StringRef text, size_t start) {
  if (text.substr(start).starts_with("//"))
    return std::min(text.find('\n', start), text.size());
  size_t end = start;
  if (text[start] == '"')
    for (++end; end < text.size() && text[end] != '"' && text[end] != '\n';
         ++end)
      end += text[end] == '\\';
  return end + 1;
}

/// Finds the outermost bracket or the string that `text` leaves open.
static std::optional<size_t> findUnclosed(StringRef text) {
  SmallVector<size_t> open;
  for (size_t i = 0, next; i < text.size(); i = next) {
    next = skipToken(text, i);
    if (next > text.size() || StringRef("{([").contains(text[i]))
      open.push_back(i);
    else if (StringRef("})]").contains(text[i]) && !open.empty())
      open.pop_back();
  }
  return open.empty() ? std::nullopt : std::optional(open.front());
}

static LogicalResult checkIsText(MLIRContext *context,
                                 llvm::MemoryBufferRef file, Location whole) {
  ScopedErrorCode code(context, ErrorCode::UnknownInputKind);
  StringRef text = file.getBuffer();
  if (text.trim().empty())
    return emitError(whole, "the input is empty");
  if (text.contains('\0')) {
    StringRef start = text.take_front(4);
    if (start.size() == 4 && start.count('\0') >= 2 &&
        llvm::any_of(start, llvm::isPrint))
      return emitError(whole) << "the input is " << wideText;
    return emitError(whole, "the input is binary data, and neither MLIR "
                            "bytecode nor a model that this toolchain reads");
  }
  if (size_t offset; !llvm::json::isUTF8(text, &offset))
    return emitError(locateOffset(context, file, offset),
                     "the input is not UTF-8 text; save it as UTF-8");
  return success();
}

static OwningOpRef<ModuleOp> parse(llvm::MemoryBufferRef file,
                                   const ParserConfig &config) {
  // With shared sources, bytecode's resources are used in place.
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(file),
                              llvm::SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, config);
  if (!module || failed(workarounds::replaceScalarTransposes(*module)) ||
      failed(verify(*module)))
    return nullptr;
  return module;
}

static OwningOpRef<ModuleOp> parseText(llvm::MemoryBufferRef file,
                                       const ParserConfig &config) {
  MLIRContext *context = config.getContext();
  // The search reads the whole file, so only the first error has it.
  bool sawError = false;
  ScopedDiagnosticHandler explain(context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error &&
        !std::exchange(sawError, true))
      if (std::optional<size_t> offset = findUnclosed(file.getBuffer()))
        diagnostic.attachNote(locateOffset(context, file, *offset))
            << "this is never closed; the file may be truncated";
    if (StringRef(diagnostic.str()).starts_with("Dialect `vhlo' not found")) {
      diagnostic << ErrorCode::StableHLOBytecode;
      diagnostic.attachNote()
          << "the input is the text of VHLO, which is not "
             "stable; serialize it with 'stablehlo-translate --serialize'";
    }
    return failure();
  });
  return parse(file, config);
}

/// Says what the bytecode is and how to get text from it, if `message` shows
/// that it needs StableHLO's own reader. Null otherwise.
static const char *explainStablehloBytecode(StringRef bytecode,
                                            StringRef message) {
  if (message.starts_with("dialect 'vhlo' is unknown"))
    return "a portable StableHLO artifact (VHLO) that this toolchain cannot "
           "read; get its text with 'stablehlo-translate --deserialize'";
  if (bytecode.contains("stablehlo\0"sv) &&
      (message.contains("the bytecode interface") ||
       message.contains("BytecodeOpInterface")))
    return "bytecode in StableHLO's own encoding; get its text with "
           "stablehlo-opt, or in JAX with Lowered.as_text()";
  return nullptr;
}

static OwningOpRef<ModuleOp> parseBytecode(llvm::MemoryBufferRef file,
                                           const ParserConfig &config) {
  ScopedDiagnosticHandler explain(
      config.getContext(), [&](Diagnostic &diagnostic) {
        std::string message = diagnostic.str();
        if (const char *advice =
                explainStablehloBytecode(file.getBuffer(), message)) {
          emitError(diagnostic.getLocation())
              << ErrorCode::StableHLOBytecode << "the input is " << advice;
          return success();
        }
        if (message.starts_with("attempting to parse") ||
            message.starts_with("missing data"))
          diagnostic.attachNote() << "the bytecode is truncated or damaged";
        return failure();
      });
  return parse(file, config);
}

const Importer *mlird::findImporter(StringRef input,
                                    ArrayRef<Importer> importers) {
  bool bytecode = isBytecode({input, ""});
  for (const Importer &importer : importers)
    if ((!bytecode || importer.takesBytecode) && importer.matches(input))
      return &importer;
  return nullptr;
}

OwningOpRef<ModuleOp> mlird::readInput(llvm::MemoryBufferRef file,
                                       const ParserConfig &config,
                                       ArrayRef<Importer> importers,
                                       CompileHost &host,
                                       DiagnosticReporter &reporter) {
  MLIRContext *context = config.getContext();
  if (const Importer *importer = findImporter(file.getBuffer(), importers)) {
    // By asking again, an importer goes through files without holding them
    // whole.
    llvm::StringSet<> asked;
    OwningOpRef<ModuleOp> module =
        importer->import(file, context, [&](StringRef path) {
          if (!asked.insert(path).second)
            host.releaseFiles();
          return host.readFile(path);
        });
    if (!module || failed(verify(*module)))
      return nullptr;
    return module;
  }
  return readMlir(file, config, reporter);
}

OwningOpRef<ModuleOp> mlird::readMlir(llvm::MemoryBufferRef file,
                                      const ParserConfig &config,
                                      DiagnosticReporter &reporter) {
  MLIRContext *context = config.getContext();
  StringRef name = file.getBufferIdentifier();
  Location whole = FileLineColLoc::get(context, name, 0, 0);
  if (isBytecode(file))
    return parseBytecode(file, config);
  if (std::optional<std::string> advice = explainExport(file)) {
    emitError(whole) << ErrorCode::NeedsExport << "the input is " << *advice;
    return nullptr;
  }
  for (const ForeignKind &kind : foreignKinds) {
    if (file.getBuffer().substr(kind.offset).starts_with(kind.magic)) {
      emitError(whole) << ErrorCode::UnknownInputKind << "the input is "
                       << kind.advice;
      return nullptr;
    }
  }

  llvm::MemoryBufferRef text(withoutByteOrderMark(file.getBuffer()), name);
  reporter.addSource(name, text.getBuffer());
  if (failed(checkIsText(context, text, whole)))
    return nullptr;
  return parseText(text, config);
}
