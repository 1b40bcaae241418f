//===- ReplyWriter.h - A reply, cut into messages ---------------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_REPLYWRITER_H
#define MLIRD_SERVER_RPC_REPLYWRITER_H

#include "server/request/Reply.h"

#include <functional>

namespace mlird::server {

/// Gives `send` the pieces of `reply`, each of about `chunkSize` bytes, with
/// `result` in the last. It stops and gives false when `send` does.
bool writeReply(const Reply &reply, const v1::CompileResult &result,
                size_t chunkSize,
                const std::function<bool(v1::CompileResponse &)> &send);

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_REPLYWRITER_H
