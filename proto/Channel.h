//===- Channel.h - Protobuf messages over a socket pair ---------*- C++ -*-===//

#ifndef MLIRD_PROTO_CHANNEL_H
#define MLIRD_PROTO_CHANNEL_H

#include "support/FileDescriptor.h"

#include <chrono>
#include <span>
#include <vector>

namespace google::protobuf {
class MessageLite;
} // namespace google::protobuf

namespace mlird {

/// One end of a Unix stream socket. A frame is a 32-bit length and a message,
/// and may carry descriptors. One thread may send while another receives.
class Channel {
public:
  static constexpr size_t maxMessageSize = 64 << 20;

  Channel() = default;
  explicit Channel(FileDescriptor socket) : socket(std::move(socket)) {}

  static absl::StatusOr<std::pair<Channel, Channel>> createPair();

  absl::Status send(const google::protobuf::MessageLite &message,
                    std::span<const int> descriptors = {});

  /// From now on, `send` fails once the peer has read nothing for this long.
  void limitSending(std::chrono::seconds patience);

  /// Waits for a message. Descriptors are dropped unless they are asked for.
  /// The error is Unavailable if the peer has gone.
  absl::Status receive(google::protobuf::MessageLite &message,
                       std::vector<FileDescriptor> *descriptors = nullptr);

  /// Gives false if no whole message has come after about
  /// `patience`, so that half a frame cannot hold the caller.
  absl::StatusOr<bool> tryReceive(google::protobuf::MessageLite &message,
                                  std::chrono::milliseconds patience);

  int descriptor() const { return socket.get(); }

private:
  /// Reads once, never past the current frame. Gives true if that ends it.
  absl::StatusOr<bool> readSome(google::protobuf::MessageLite &message,
                                std::vector<FileDescriptor> *descriptors,
                                int flags);

  FileDescriptor socket;
  /// The frame being received, as long as is known, and how much has come.
  std::string frame = std::string(sizeof(uint32_t), '\0');
  size_t filled = 0;
};

} // namespace mlird

#endif // MLIRD_PROTO_CHANNEL_H
