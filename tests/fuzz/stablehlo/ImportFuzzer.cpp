//===- ImportFuzzer.cpp - libFuzzer targets for VHLO and jax.export -------===//
//
// Any bytes must give either an error, or a module that verifies and prints.
// The build defines IMPORT as one of the two readers.
//
//===----------------------------------------------------------------------===//

#include "passes/stablehlo/Format/Files.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlird::stablehlo;

// NOLINTBEGIN(readability-identifier-naming): the runtimes fix these names.

/// MLIR is not instrumented, so it would not undo the poisoning that LLVM's
/// inline allocators do here.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  StringRef bytes(data, size);
  looksLikeArtifact(bytes);
  looksLikeExport(bytes);

  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  bool hasError = false;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    hasError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
  });
  OwningOpRef<ModuleOp> module = IMPORT({bytes, "fuzz"}, &context);
  if (hasError == static_cast<bool>(module))
    llvm::report_fatal_error("expected either a module or an error");
  if (!module)
    return 0;
  if (failed(verify(*module)))
    llvm::report_fatal_error("the imported module is not valid");
  module->print(llvm::nulls(), OpPrintingFlags().assumeVerified());
  return 0;
}

// NOLINTEND(readability-identifier-naming)
