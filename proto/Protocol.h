//===- Protocol.h - Constants of the public protocol ------------*- C++ -*-===//

#ifndef MLIRD_PROTO_PROTOCOL_H
#define MLIRD_PROTO_PROTOCOL_H

#include "mlird/v1/compile.pb.h"

namespace mlird {

/// How much bulk data one message of a stream holds.
constexpr size_t streamChunkSize = 1 << 20;

/// The largest message that a client or a server accepts in a stream, and the
/// largest unary request.
constexpr int maxMessageSize = 16 << 20;

/// A client pings a server that has been silent for this long during a call.
/// Released servers allow no more than that.
constexpr int keepaliveMilliseconds = 10'000;

/// How often a server sends an empty message on a stream. A proxy answers pings
/// by itself, so only these show it that the server is not frozen.
constexpr int heartbeatMilliseconds = 2'000;

/// The trailer with which a busy server says how long to wait.
constexpr char retryAfterTrailer[] = "mlird-retry-after-ms";

/// The trailer of a call that failed for a fault of the server's machine, such
/// as a full disk. Waiting is unlikely to help, but another server may.
constexpr char troubleTrailer[] = "mlird-trouble";

/// The trailer that names a call that was not served, as the server's log does.
constexpr char requestIdTrailer[] = "mlird-request-id";

/// The trailer of a NOT_FOUND call that holds its error code.
constexpr char errorCodeTrailer[] = "mlird-error-code";

/// The header with the digest of a call's worker, or else of its largest stored
/// file. A proxy sends calls with the same one to the same few servers.
constexpr char affinityHeader[] = "mlird-affinity";

/// The header of a call that one server has refused for its toolchain, or for
/// trouble of its own. A proxy picks the next at random, since the least busy
/// server may be idle for that very reason.
constexpr char anyServerHeader[] = "mlird-any-server";

/// A smaller file is not worth a round trip. In the store, it counts as this
/// size.
constexpr size_t smallestStoredFile = 256 << 10;

/// The name under which a request carries standard input.
constexpr char standardInputName[] = "-";

/// The client that stands in for `tool`, as messages name it.
constexpr const char *getProgramName(v1::Tool tool) {
  return tool == v1::TOOL_TRANSLATE ? "mlird-translate" : "mlird-opt";
}

/// The flag of mlir-translate whose value starts the names of files to write.
constexpr char spirvPrefixFlag[] = "spirv-save-validation-files-with-prefix";

/// The word for an outcome in JSON and in logs.
constexpr const char *getOutcomeName(v1::Outcome outcome) {
  switch (outcome) {
  case v1::OUTCOME_OK:
    return "ok";
  case v1::OUTCOME_ERROR:
    return "error";
  case v1::OUTCOME_CRASH:
    return "crash";
  case v1::OUTCOME_LIMIT:
    return "limit";
  default:
    return "unavailable";
  }
}

} // namespace mlird

#endif // MLIRD_PROTO_PROTOCOL_H
