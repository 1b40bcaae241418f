//===- ImportFuzzer.cpp - libFuzzer target for SavedModels ----------------===//
//
// The input is a folder: the graph, the debug info, the index and the shards,
// with a separator between them. Any bytes must give either an error, or a
// module whose text reads back.
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Format/Import.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/IR/SavedModel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

static void checkReadsBack(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<func::FuncDialect, mlird::tf::SavedModelDialect,
                      mlird::tf::TFDialect>();
  if (!parseSourceString<ModuleOp>(text, &context))
    llvm::report_fatal_error("the imported text does not read back");
}

/// The position of a file in the input.
static size_t findPosition(StringRef path) {
  size_t shard = 0;
  if (path.consume_front("variables/variables.data-") &&
      !path.consumeInteger(10, shard))
    return 3 + shard;
  return path.starts_with("debug") ? 1 : 2;
}

// NOLINTBEGIN(readability-identifier-naming): the runtimes fix these names.

/// MLIR is not instrumented, so it would not undo the poisoning that LLVM's
/// inline allocators do here.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  // Each is a copy, so that ASan sees a read past its end.
  std::vector<std::vector<char>> files;
  for (StringRef file : llvm::split(StringRef(data, size), "<next file>"))
    files.emplace_back(file.begin(), file.end());
  auto getFile = [&](size_t position) -> std::optional<StringRef> {
    if (position >= files.size())
      return std::nullopt;
    return llvm::toStringRef(ArrayRef(files[position]));
  };

  MLIRContext context(MLIRContext::Threading::DISABLED);
  bool hasError = false;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    hasError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
  });
  OwningOpRef<ModuleOp> module = mlird::tf::importModel(
      {getFile(0).value_or(""), "saved_model.pb"}, &context,
      [&](StringRef path) { return getFile(findPosition(path)); });
  if (hasError == static_cast<bool>(module))
    llvm::report_fatal_error("expected either a module or an error");
  if (module)
    checkReadsBack(*module);
  return 0;
}

// NOLINTEND(readability-identifier-naming)
