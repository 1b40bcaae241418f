//===- CodedError.h - An emitter's error with a code ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_CODEDERROR_H
#define MLIRD_PASSES_LOWERING_CORE_CODEDERROR_H

#include "passes/lowering/Core/Emitter.h"
#include "support/ErrorCode.h"

namespace mlird::lowering {

/// As Emitter::fail. An emitter's error is copied, dropped and restored before
/// it is reported, so the code travels ahead of its message, between NULs.
template <typename... Args>
Tensor failWithCode(Emitter &b, ErrorCode code, const char *format,
                    Args &&...args) {
  return b.fail("{0}",
                '\0' + code.name.str() + '\0' +
                    llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// Ends `diagnostic` with the message of `error`, and gives it any code.
inline mlir::LogicalResult appendError(mlir::InFlightDiagnostic diagnostic,
                                       const Emitter::Error &error) {
  llvm::StringRef message = error.message;
  if (!message.starts_with('\0'))
    return diagnostic << message;
  auto [code, text] = message.drop_front().split('\0');
  // The context keeps the name alive.
  auto name = mlir::StringAttr::get(error.source->getContext(), code);
  return diagnostic << ErrorCode{name.getValue()} << text;
}

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_CODEDERROR_H
