//===- Compile.h - Import, verify, run passes, print ------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_COMPILE_H
#define MLIRD_WORKER_COMPILE_COMPILE_H

#include "mlird/Worker.h"
#include "mlird/v1/status.pb.h"
#include "worker/compile/Host.h"

#include <memory>

namespace mlird {

/// What a worker can compile with.
struct Toolchain {
  mlir::DialectRegistry &registry;
  llvm::ArrayRef<Importer> importers;
  llvm::ArrayRef<Exporter> exporters;
  const v1::ListPassesResponse &catalogue;
};

struct CompileResult {
  /// If false, the host has been sent an error, and the output is of no use.
  bool succeeded = false;
  v1::Timings timings;
  std::optional<v1::ShrinkReport> shrink;
  std::optional<v1::ReproducerReport> reproducer;
  /// Owns the context, the module and the passes. A process that is about to
  /// exit can hold on to it, and save the time that destroying them takes.
  std::shared_ptr<void> state;
};

/// Compiles `input` in a fresh context, with the pipeline, the options and the
/// input's name from `settings`. A zero byte must follow `input`. The input and
/// the host must outlive the result.
CompileResult compile(const Toolchain &toolchain,
                      const v1::CompileRequest &settings, llvm::StringRef input,
                      CompileHost &host);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_COMPILE_H
