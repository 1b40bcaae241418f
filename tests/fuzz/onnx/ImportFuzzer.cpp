//===- ImportFuzzer.cpp - libFuzzer target for the ONNX importer ----------===//
//
// Any bytes must give either an error, or a module whose text reads back.
//
//===----------------------------------------------------------------------===//

#include "passes/onnx/Format/Import.h"
#include "passes/onnx/IR/OnnxDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static std::string print(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream);
  return text;
}

static void checkReadsBack(const std::string &text) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<mlird::onnx::OnnxDialect, func::FuncDialect>();
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
  if (!module || print(*module) != text)
    llvm::report_fatal_error("the imported text does not read back");
}

// NOLINTBEGIN(readability-identifier-naming): the runtimes fix these names.

/// MLIR is not instrumented, so it would not undo the poisoning that LLVM's
/// inline allocators do here.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  StringRef bytes(data, size);
  mlird::onnx::looksLikeModel(bytes);

  MLIRContext context(MLIRContext::Threading::DISABLED);
  bool hasError = false;
  ScopedDiagnosticHandler handler(&context,
                                  [&](Diagnostic &) { hasError = true; });
  // The input also stands in for its external files.
  OwningOpRef<ModuleOp> module = mlird::onnx::importModel(
      {bytes, "fuzz.onnx"}, &context, [&](StringRef path) {
        return path.ends_with(".bin") ? std::optional(bytes) : std::nullopt;
      });
  if (hasError == static_cast<bool>(module))
    llvm::report_fatal_error("expected either a module or an error");
  if (module)
    checkReadsBack(print(*module));
  return 0;
}

// NOLINTEND(readability-identifier-naming)
