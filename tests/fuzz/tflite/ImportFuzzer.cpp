//===- ImportFuzzer.cpp - libFuzzer target for the TFLite importer --------===//
//
// Any bytes must give either an error, or a module. If that can be exported,
// the new file must import too.
//
//===----------------------------------------------------------------------===//

#include "passes/tflite/Format/Files.h"
#include "passes/tflite/IR/Sparsity.h"

using namespace mlir;
using namespace mlird::tflite;

// NOLINTBEGIN(readability-identifier-naming): the runtimes fix these names.

/// MLIR is not instrumented, so it would not undo the poisoning that LLVM's
/// inline allocators do here.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  std::string error;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { error = diagnostic.str(); });
  OwningOpRef<ModuleOp> module =
      importModel({StringRef(data, size), "fuzz.tflite"}, &context);
  if (error.empty() != static_cast<bool>(module))
    llvm::report_fatal_error("expected either a module or an error");

  if (module)
    module->walk([](Operation *op) {
      constexpr int64_t maxElements = 1 << 20;
      std::optional<SparseConstant> sparse = SparseConstant::match(op);
      if (isSparseConstant(op) && !sparse)
        llvm::report_fatal_error("a malformed sparse constant was imported");
      if (sparse && sparse->type.getNumElements() <= maxElements)
        sparse->densify();
    });

  std::string file;
  llvm::raw_string_ostream stream(file);
  if (module && succeeded(exportModel(*module, stream)) &&
      !importModel({file, "again.tflite"}, &context))
    llvm::report_fatal_error("the export does not import: " + Twine(error));
  return 0;
}

// NOLINTEND(readability-identifier-naming)
