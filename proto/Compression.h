//===- Compression.h - Compressing a stream's messages ----------*- C++ -*-===//

#ifndef MLIRD_PROTO_COMPRESSION_H
#define MLIRD_PROTO_COMPRESSION_H

#include "mlird/v1/compile.pb.h"
#include "support/Status.h"

#include <memory>
#include <optional>

struct ZSTD_CCtx_s;

namespace mlird {

/// gRPC's own compression has no bound on what it inflates, and is much slower.
/// For the messages of one stream, on one thread.
class Compressor {
public:
  /// Replaces a request or a response with its compressed form, if that pays.
  template <typename Message>
  void compress(Message &message) {
    if (std::optional<std::string> frame = tryCompress(message)) {
      message.Clear();
      message.set_compressed(*std::move(frame));
    }
  }

private:
  std::optional<std::string>
  tryCompress(const google::protobuf::MessageLite &message);

  std::shared_ptr<ZSTD_CCtx_s> encoder;
  /// How many more messages go as they are, after one that did not shrink.
  unsigned skips = 0;
};

/// Replaces `message` with the one in `frame`, which has at most
/// maxMessageSize.
absl::Status decompress(const std::string &frame,
                        google::protobuf::MessageLite &message);

/// Leaves a request or a response that is not compressed as it is.
template <typename Message>
absl::Status decompress(Message &message) {
  return message.compressed().empty()
             ? absl::OkStatus()
             : decompress(message.compressed(), message);
}

} // namespace mlird

#endif // MLIRD_PROTO_COMPRESSION_H
