//===- DiagnosticCode.h - Error codes on MLIR's diagnostics -----*- C++ -*-===//

#ifndef MLIRD_SUPPORT_DIAGNOSTICCODE_H
#define MLIRD_SUPPORT_DIAGNOSTICCODE_H

#include "support/ErrorCode.h"

#include "mlir/IR/Diagnostics.h"

#include <thread>

namespace mlird {

/// A code is the string among a diagnostic's metadata. Empty if it has none.
inline llvm::StringRef getErrorCode(mlir::Diagnostic &diagnostic) {
  using Kind = mlir::DiagnosticArgument::DiagnosticArgumentKind;
  for (const mlir::DiagnosticArgument &item : diagnostic.getMetadata())
    if (item.getKind() == Kind::String)
      return item.getAsString();
  return {};
}

/// The first code stays, since it was given nearest to the cause. `name` must
/// outlive the diagnostic.
inline void setErrorCode(mlir::Diagnostic &diagnostic, llvm::StringRef name) {
  if (getErrorCode(diagnostic).empty())
    diagnostic.getMetadata().emplace_back(name);
}

/// Gives a diagnostic its code and leaves its text alone:
///   emitError(loc) << ErrorCode::CannotLower << "the message";
inline mlir::Diagnostic &operator<<(mlir::Diagnostic &diagnostic,
                                    ErrorCode code) {
  setErrorCode(diagnostic, getName(code));
  return diagnostic;
}

/// While it lives, gives `code` to this thread's errors that have none.
class ScopedErrorCode {
public:
  ScopedErrorCode(mlir::MLIRContext *context, ErrorCode code)
      : ScopedErrorCode(context, getName(code)) {}

  /// For a code that a team's own worker defines.
  ScopedErrorCode(mlir::MLIRContext *context, llvm::StringRef name)
      : handler(context, [name, thread = std::this_thread::get_id()](
                             mlir::Diagnostic &diagnostic) {
          if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error &&
              std::this_thread::get_id() == thread)
            setErrorCode(diagnostic, name);
          return mlir::failure();
        }) {}

private:
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace mlird

#endif // MLIRD_SUPPORT_DIAGNOSTICCODE_H
