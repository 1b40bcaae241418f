//===- ErrorCode.h - Stable names for our errors ----------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_ERRORCODE_H
#define MLIRD_SUPPORT_ERRORCODE_H

namespace mlird {

/// To add a code, add it to the table.
enum class ErrorCode {
#define ERROR_CODE(enumerator, ...) enumerator,
#include "support/ErrorCodes.def"
};

/// Returns the name that users see, such as "unknown-pass".
constexpr const char *getName(ErrorCode code) {
  switch (code) {
#define ERROR_CODE(enumerator, name, ...)                                      \
  case ErrorCode::enumerator:                                                  \
    return name;
#include "support/ErrorCodes.def"
  }
  return "";
}

} // namespace mlird

#endif // MLIRD_SUPPORT_ERRORCODE_H
