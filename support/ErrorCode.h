//===- ErrorCode.h - Stable names for our errors ----------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_ERRORCODE_H
#define MLIRD_SUPPORT_ERRORCODE_H

#include "mlir/IR/Diagnostics.h"

#include <thread>

namespace mlird {

/// Names the kind of a diagnostic and leaves its text alone:
///   emitError(loc) << ErrorCode{"some-code"} << "the message";
/// docs/reference/errors.md explains each code. `name` must outlive the diagnostic.
struct ErrorCode {
  llvm::StringRef name;
};

/// A code is the string among a diagnostic's metadata. Empty if it has none.
inline llvm::StringRef getErrorCode(mlir::Diagnostic &diagnostic) {
  using Kind = mlir::DiagnosticArgument::DiagnosticArgumentKind;
  for (const mlir::DiagnosticArgument &item : diagnostic.getMetadata())
    if (item.getKind() == Kind::String)
      return item.getAsString();
  return {};
}

/// The first code stays, since it was given nearest to the cause.
inline mlir::Diagnostic &operator<<(mlir::Diagnostic &diagnostic,
                                    ErrorCode code) {
  if (getErrorCode(diagnostic).empty())
    diagnostic.getMetadata().emplace_back(code.name);
  return diagnostic;
}

/// While it lives, gives `code` to this thread's errors that have none.
class ScopedErrorCode {
public:
  ScopedErrorCode(mlir::MLIRContext *context, ErrorCode code)
      : handler(context, [code, thread = std::this_thread::get_id()](
                             mlir::Diagnostic &diagnostic) {
          if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error &&
              std::this_thread::get_id() == thread)
            diagnostic << code;
          return mlir::failure();
        }) {}

private:
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace mlird

#endif // MLIRD_SUPPORT_ERRORCODE_H
