//===- Worker.h - The main function of a worker -----------------*- C++ -*-===//

#ifndef MLIRD_WORKER_H
#define MLIRD_WORKER_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <functional>
#include <optional>

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace mlird {

/// Gives a file that the request carried. If there is none, the client is told
/// its name, and may send the request again with it.
using FileReader =
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef name)>;

/// Reads a kind of input other than MLIR. The bytes of the input and of other
/// files start on a page and outlive the context.
struct Importer {
  /// Whether the input is of this kind, whole or damaged.
  std::function<bool(llvm::StringRef input)> matches;
  /// On failure, emits a diagnostic and gives null.
  std::function<mlir::OwningOpRef<mlir::ModuleOp>(llvm::MemoryBufferRef input,
                                                  mlir::MLIRContext *context,
                                                  FileReader readFile)>
      import;
  /// Whether MLIR bytecode is offered to `matches` too.
  bool takesBytecode = false;
};

/// What a request says of the native code that it wants. Any may be empty.
struct ExportOptions {
  std::string inputName, symbolPrefix;
  std::string targetTriple, targetCpu, targetFeatures;
  /// Whether the code calls `mlird_enter_node` before the work of each node.
  bool timeNodes = false;
  /// Whether to take the plain path, which `mlird check` compares by.
  bool plain = false;
  /// Whether an instance can call the entry points that pass memrefs.
  bool callMemrefs = false;
};

/// Writes a kind of output other than MLIR.
struct Exporter {
  /// As `--emit` takes it, such as "tflite".
  std::string format;
  /// May change the module. On failure, emits a diagnostic.
  std::function<mlir::LogicalResult(mlir::ModuleOp module,
                                    llvm::raw_ostream &output)>
      write;
  /// If set, is called before the pipeline, and may note the options in the
  /// module for passes and for `write`. On failure, emits a diagnostic.
  std::function<mlir::LogicalResult(mlir::ModuleOp module,
                                    const ExportOptions &options)>
      prepare;
  /// If set, is called after the pipeline, and adds the passes that `module`
  /// still needs before `write`. They are timed and traced like the pipeline's.
  /// Only registered passes can be named in a reproducer.
  std::function<void(mlir::ModuleOp module, mlir::OpPassManager &passes)>
      addPasses = nullptr;
  /// If set, is the code of each error of those passes that has none.
  std::string errorCode = "";
};

/// Registers the translations that mlir-translate ships with.
void registerUpstreamTranslations();

/// Serves the mlird-server that started this process, with the dialects in
/// `registry` and the passes and translations registered so far. It forks, so
/// no thread may have been started. Gives the status for `main` to return.
///
/// `registerTranslations` may be null. It is called only in a process that runs
/// mlir-translate's driver, so its flags stay apart from mlir-opt's.
int workerMain(int argc, char **argv, mlir::DialectRegistry &registry,
               llvm::ArrayRef<Importer> importers = {},
               llvm::ArrayRef<Exporter> exporters = {},
               void (*registerTranslations)() = registerUpstreamTranslations);

/// Registers every dialect, extension and pass that mlir-opt ships with.
void registerUpstream(mlir::DialectRegistry &registry);

/// Registers mlird's own dialects, passes and importers. Link mlird::passes.
void registerOwn(mlir::DialectRegistry &registry,
                 std::vector<Importer> &importers);

/// mlird's own exporters, which need what `registerOwn` registers.
std::vector<Exporter> getOwnExporters();

} // namespace mlird

#endif // MLIRD_WORKER_H
