//===- InProcess.h - Compiling without a job's process ----------*- C++ -*-===//

#ifndef MLIRD_TESTS_UNIT_WORKER_INPROCESS_H
#define MLIRD_TESTS_UNIT_WORKER_INPROCESS_H

#include "worker/compile/Compile.h"

#include <map>

namespace mlird::test {

/// A request, and all that its compile produced. The toolchain has the arith,
/// func and transform dialects, an importer for `include NAME`, an exporter for
/// `--emit llvm`, and these passes:
///   canonicalize, cse, symbol-dce, transform-interpreter
///   misbehave{kind=error|fail|warn|break}, on functions
struct InProcess : CompileHost {
  /// Returns whether the compile succeeded.
  bool run(llvm::StringRef text, llvm::StringRef pipeline = "");

  v1::CompileOptions &options() { return *settings.mutable_options(); }

  std::optional<llvm::StringRef> findFile(llvm::StringRef name) override;
  std::optional<llvm::StringRef> readFile(llvm::StringRef name) override;
  void addFile(llvm::StringRef name, llvm::StringRef content) override {
    files.emplace(name, content);
  }
  void report(v1::Diagnostic diagnostic) override {
    diagnostics.push_back(std::move(diagnostic));
  }
  void report(v1::TraceStep piece) override {
    steps.push_back(std::move(piece));
  }
  llvm::raw_ostream &getOutput() override { return outputStream; }
  CrashPage &getCrashPage() override { return crashPage; }
  llvm::ThreadPoolInterface *getThreadPool() override { return nullptr; }

  v1::CompileRequest settings;
  std::string input;
  std::map<std::string, std::string> files;

  std::string output;
  llvm::raw_string_ostream outputStream{output};
  std::vector<v1::Diagnostic> diagnostics;
  std::vector<v1::TraceStep> steps;
  std::vector<std::string> missingFiles;
  CrashPage crashPage = {};
  CompileResult result;
};

/// `canonicalize` folds it to `arith.constant 3`.
inline constexpr char addition[] = R"(func.func @add() -> i32 {
  %a = arith.constant 1 : i32
  %b = arith.constant 2 : i32
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
)";

/// It fails on any module, with "wrong operation name".
inline constexpr char failingScript[] = R"(#map = affine_map<(i, j) -> (j)>
module attributes {transform.with_named_sequence, my.note = #map} {
  transform.named_sequence @__transform_main(
      %root: !transform.any_op {transform.readonly}) {
    transform.match.operation_name %root ["func.func"] : !transform.any_op
    transform.yield
  }
}
)";

} // namespace mlird::test

#endif // MLIRD_TESTS_UNIT_WORKER_INPROCESS_H
