//===- Diagnostics.h - MLIR's diagnostics, for the protocol -----*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_DIAGNOSTICS_H
#define MLIRD_WORKER_COMPILE_DIAGNOSTICS_H

#include "mlird/v1/diagnostic.pb.h"
#include "support/ErrorCode.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir {
class PassManager;
} // namespace mlir

namespace mlird {

class CompileHost;

/// The line and column of a byte in `file`.
mlir::Location locateOffset(mlir::MLIRContext *context,
                            llvm::MemoryBufferRef file, size_t offset);

/// While it lives, sends a context's diagnostics to the host. It quotes only
/// text that the request carried. MLIR calls it under a lock of its own.
class DiagnosticReporter {
public:
  DiagnosticReporter(mlir::MLIRContext &context, CompileHost &host,
                     bool warningsAreErrors);

  /// Lets locations in `name` be quoted. `text` must outlive this object.
  void addSource(llvm::StringRef name, llvm::StringRef text);

  /// Has diagnostics from the passes of `manager` name their pass, and makes
  /// sure that a pass that fails leaves an error.
  void follow(mlir::PassManager &manager);

  bool hasErrors() const { return !errorCodes.empty(); }
  bool hasError(ErrorCode code) const {
    return errorCodes.contains(getName(code));
  }

private:
  v1::Diagnostic convert(mlir::Diagnostic &diagnostic);
  void addFrames(mlir::Location location, v1::Location &frame,
                 v1::Diagnostic &diagnostic);
  void addExcerpt(mlir::FileLineColRange place, v1::Location &frame);

  CompileHost &host;
  llvm::SourceMgr sources;
  llvm::StringMap<unsigned> sourceIds;
  /// Errors without a code are here as the empty one.
  llvm::StringSet<> errorCodes;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_DIAGNOSTICS_H
