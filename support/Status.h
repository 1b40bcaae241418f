//===- Status.h - Early returns for absl::Status ----------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_STATUS_H
#define MLIRD_SUPPORT_STATUS_H

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#include <cerrno>

#define MLIRD_RETURN_IF_ERROR(expression)                                      \
  do {                                                                         \
    if (absl::Status returned = (expression); !returned.ok())                  \
      return returned;                                                         \
  } while (false)

#define MLIRD_JOIN_TOKENS(a, b) a##b
#define MLIRD_JOIN(a, b) MLIRD_JOIN_TOKENS(a, b)

/// MLIRD_ASSIGN_OR_RETURN(int n, parse(text));
#define MLIRD_ASSIGN_OR_RETURN(target, expression)                             \
  auto MLIRD_JOIN(statusOr, __LINE__) = (expression);                          \
  if (!MLIRD_JOIN(statusOr, __LINE__).ok())                                    \
    return MLIRD_JOIN(statusOr, __LINE__).status();                            \
  target = *std::move(MLIRD_JOIN(statusOr, __LINE__))

namespace mlird {

/// Gives "<what>: <the meaning of errno>".
template <typename... Parts>
absl::Status systemError(const Parts &...what) {
  int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat(what...));
}

/// Debian's Abseil has a string view of its own.
inline std::string messageOf(const absl::Status &status) {
  return std::string(status.message());
}

} // namespace mlird

#endif // MLIRD_SUPPORT_STATUS_H
