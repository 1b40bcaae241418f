//===- Channel.cpp - Protobuf messages over a socket pair -----------------===//

#include "proto/Channel.h"

#include <google/protobuf/message_lite.h>

#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace mlird;
using google::protobuf::MessageLite;

static constexpr size_t prefixSize = sizeof(uint32_t);
static constexpr size_t maxDescriptors = 8;

namespace {
/// The arguments of one sendmsg or recvmsg.
struct Packet {
  Packet(char *data, size_t size) : bytes{data, size} {
    header.msg_iov = &bytes;
    header.msg_iovlen = 1;
  }

  void makeRoomForDescriptors(size_t count) {
    header.msg_control = control;
    header.msg_controllen = CMSG_SPACE(count * sizeof(int));
  }

  iovec bytes;
  msghdr header = {};
  alignas(cmsghdr) char control[CMSG_SPACE(maxDescriptors * sizeof(int))] = {};
};
} // namespace

static absl::Status peerIsGone() {
  return absl::UnavailableError("the other process has gone");
}

absl::StatusOr<std::pair<Channel, Channel>> Channel::createPair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return systemError("cannot create a socket pair");
  return std::pair(Channel(FileDescriptor(ends[0])),
                   Channel(FileDescriptor(ends[1])));
}

absl::Status Channel::send(const MessageLite &message,
                           std::span<const int> descriptors) {
  std::string bytes(prefixSize, '\0');
  if (!message.AppendToString(&bytes) || descriptors.size() > maxDescriptors ||
      bytes.size() - prefixSize > maxMessageSize)
    return absl::InvalidArgumentError("a message is too large to send");
  uint32_t size = bytes.size() - prefixSize;
  std::memcpy(bytes.data(), &size, prefixSize);

  for (size_t sent = 0; sent < bytes.size();) {
    Packet packet(bytes.data() + sent, bytes.size() - sent);
    if (sent == 0 && !descriptors.empty()) {
      packet.makeRoomForDescriptors(descriptors.size());
      cmsghdr *rights = CMSG_FIRSTHDR(&packet.header);
      rights->cmsg_level = SOL_SOCKET;
      rights->cmsg_type = SCM_RIGHTS;
      rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
      std::memcpy(CMSG_DATA(rights), descriptors.data(),
                  descriptors.size_bytes());
    }
    ssize_t count =
        TEMP_FAILURE_RETRY(sendmsg(socket.get(), &packet.header, MSG_NOSIGNAL));
    if (count < 0)
      return peerIsGone();
    sent += count;
  }
  return absl::OkStatus();
}

void Channel::limitSending(std::chrono::seconds patience) {
  timeval limit = {patience.count(), 0};
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

absl::StatusOr<bool> Channel::readSome(MessageLite &message,
                                       std::vector<FileDescriptor> *descriptors,
                                       int flags) {
  Packet packet(frame.data() + filled, frame.size() - filled);
  if (descriptors)
    packet.makeRoomForDescriptors(maxDescriptors);
  ssize_t count = TEMP_FAILURE_RETRY(
      recvmsg(socket.get(), &packet.header, MSG_CMSG_CLOEXEC | flags));
  if (count < 0 && errno == EAGAIN)
    return false;
  if (count <= 0)
    return peerIsGone();
  if (cmsghdr *rights = CMSG_FIRSTHDR(&packet.header)) {
    std::span numbers(reinterpret_cast<const int *>(CMSG_DATA(rights)),
                      (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    for (int number : numbers)
      descriptors->emplace_back(number);
  }

  filled += count;
  if (filled == prefixSize) {
    uint32_t size;
    std::memcpy(&size, frame.data(), prefixSize);
    if (size > maxMessageSize)
      return absl::DataLossError("a message is too large");
    frame.resize(prefixSize + size);
  }
  if (filled < frame.size())
    return false;

  bool parsed =
      message.ParseFromArray(frame.data() + prefixSize, filled - prefixSize);
  frame.resize(prefixSize);
  filled = 0;
  if (!parsed)
    return absl::DataLossError("a message is malformed");
  return true;
}

absl::Status Channel::receive(MessageLite &message,
                              std::vector<FileDescriptor> *descriptors) {
  for (;;) {
    MLIRD_ASSIGN_OR_RETURN(bool whole,
                           readSome(message, descriptors, /*flags=*/0));
    if (whole)
      return absl::OkStatus();
  }
}

absl::StatusOr<bool> Channel::tryReceive(MessageLite &message,
                                         std::chrono::milliseconds patience) {
  auto end = std::chrono::steady_clock::now() + patience;
  pollfd readable = {socket.get(), POLLIN, 0};
  while (poll(&readable, 1, patience.count()) > 0) {
    // What a hostile peer has made readable may be nothing that can be read.
    MLIRD_ASSIGN_OR_RETURN(bool whole,
                           readSome(message, nullptr, MSG_DONTWAIT));
    if (whole)
      return true;
    if (std::chrono::steady_clock::now() > end)
      break;
  }
  return false;
}
