//===- Refusal.h - A toolchain that a server cannot give --------*- C++ -*-===//

#ifndef MLIRD_PROTO_REFUSAL_H
#define MLIRD_PROTO_REFUSAL_H

#include "support/ErrorCode.h"
#include "support/Status.h"

#include "absl/strings/cord.h"

namespace mlird {

constexpr char refusalPayload[] = "mlird/refusal";

/// Returns a NotFound error that keeps the name of its error code. Other errors
/// of that kind, such as a missing file's, have none.
inline absl::Status makeRefusal(const std::string &code,
                                const std::string &message) {
  absl::Status status = absl::NotFoundError(message);
  status.SetPayload(refusalPayload, absl::Cord(code));
  return status;
}

inline absl::Status makeRefusal(ErrorCode code, const std::string &message) {
  return makeRefusal(getName(code), message);
}

/// Empty if `status` is no refusal.
inline std::string getRefusalCode(const absl::Status &status) {
  return std::string(status.GetPayload(refusalPayload).value_or(absl::Cord()));
}

inline bool isRefusal(const absl::Status &status, ErrorCode code) {
  return getRefusalCode(status) == getName(code);
}

} // namespace mlird

#endif // MLIRD_PROTO_REFUSAL_H
