//===- Compression.cpp - Compressing a stream's messages ------------------===//

#include "proto/Compression.h"

#include "proto/Protocol.h"

#include <zstd.h>

using namespace mlird;
using google::protobuf::MessageLite;

std::optional<std::string> Compressor::tryCompress(const MessageLite &message) {
  // Trained weights shrink by under a tenth, so after one try most are left
  // alone.
  constexpr unsigned skipsAfterFailure = 15;
  constexpr size_t smallestMessage = 64 << 10;
  // On a farm's network, a higher level takes longer than it saves.
  constexpr int level = 1;
  size_t size = message.ByteSizeLong();
  if (size < smallestMessage || size > maxMessageSize)
    return std::nullopt;
  if (skips > 0) {
    --skips;
    return std::nullopt;
  }
  if (!encoder)
    encoder.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
  std::string plain = message.SerializeAsString();
  // With less room than the input, it fails unless a quarter is saved.
  std::string frame(size / 4 * 3, '\0');
  size_t frameSize =
      ZSTD_compressCCtx(encoder.get(), frame.data(), frame.size(), plain.data(),
                        plain.size(), level);
  if (ZSTD_isError(frameSize)) {
    skips = skipsAfterFailure;
    return std::nullopt;
  }
  frame.resize(frameSize);
  return frame;
}

absl::Status mlird::decompress(const std::string &frame, MessageLite &message) {
  // Its values for "unknown" and "damaged" are too large as well.
  uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  std::string plain(size <= maxMessageSize ? size : 0, '\0');
  if (size > maxMessageSize ||
      ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size()) !=
          size ||
      !message.ParseFromString(plain))
    return absl::InvalidArgumentError("`compressed` is not one Zstandard frame "
                                      "that states its size and holds "
                                      "a message of at most 16 MiB");
  return absl::OkStatus();
}
