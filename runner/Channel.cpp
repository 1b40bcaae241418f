//===- Channel.cpp - Between mlird and mlird-runner -----------------------===//

#include "runner/Channel.h"

#include <bit>
#include <cerrno>
#include <cstring>
#include <sys/socket.h>
#include <unistd.h>

using namespace mlird::runner;

namespace {
/// One byte, and room for a descriptor beside it.
struct DescriptorMessage {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header = {.msg_iov = &data,
                   .msg_iovlen = 1,
                   .msg_control = control,
                   .msg_controllen = sizeof control};
};
} // namespace

uint64_t Layout::countBytes() const {
  uint64_t bytes = elementSize;
  for (int64_t size : sizes)
    bytes *= size;
  return bytes;
}

void Channel::sendData(const void *data, size_t size) {
  for (size_t done = 0; isOpen() && done < size;) {
    ssize_t count =
        TEMP_FAILURE_RETRY(send(socket, static_cast<const char *>(data) + done,
                                size - done, MSG_NOSIGNAL));
    if (count > 0)
      done += count;
    else
      socket = -1;
  }
}

void Channel::receiveData(void *data, size_t size) {
  for (size_t done = 0; isOpen() && done < size;) {
    ssize_t count = TEMP_FAILURE_RETRY(
        recv(socket, static_cast<char *>(data) + done, size - done, 0));
    if (count > 0)
      done += count;
    else
      socket = -1;
  }
}

void Channel::sendWord(uint64_t word) { sendData(&word, sizeof word); }

uint64_t Channel::receiveWord() {
  uint64_t word = 0;
  receiveData(&word, sizeof word);
  return isOpen() ? word : 0;
}

template <typename List>
void Channel::sendList(const List &list) {
  sendWord(list.size());
  sendData(list.data(), list.size() * sizeof list[0]);
}

template <typename List>
List Channel::receiveList() {
  // A model can write to the socket too, and so claim any length.
  constexpr uint64_t longest = 1 << 26;
  uint64_t length = receiveWord();
  if (length > longest)
    socket = -1;
  List list(isOpen() ? length : 0, 0);
  receiveData(list.data(), list.size() * sizeof list[0]);
  return isOpen() ? list : List();
}

void Channel::sendText(std::string_view text) { sendList(text); }

std::string Channel::receiveText() { return receiveList<std::string>(); }

void Channel::sendSizes(std::span<const int64_t> sizes) { sendList(sizes); }

std::vector<int64_t> Channel::receiveSizes() {
  return receiveList<std::vector<int64_t>>();
}

void Channel::sendLayout(const Layout &layout) {
  sendWord(layout.elementSize);
  sendWord(layout.isDynamic);
  sendSizes(layout.sizes);
  sendWord(layout.isReadBack);
}

Layout Channel::receiveLayout() {
  return {.elementSize = receiveWord(),
          .isDynamic = receiveWord() != 0,
          .sizes = receiveSizes(),
          .isReadBack = receiveWord() != 0};
}

void Channel::sendBounds(const Bounds &bounds) {
  sendText(bounds.whileLoading);
  sendText(bounds.whileRunning);
  sendWord(bounds.ruleset >= 0);
  if (bounds.ruleset >= 0)
    sendDescriptor(bounds.ruleset);
  sendWord(bounds.memoryBytes);
}

Bounds Channel::receiveBounds() {
  return {.whileLoading = receiveText(),
          .whileRunning = receiveText(),
          .ruleset = receiveWord() ? receiveDescriptor() : -1,
          .memoryBytes = receiveWord()};
}

void Channel::sendConditions(const Conditions &conditions) {
  sendWord(conditions.unsetByte);
  sendWord(uint64_t(conditions.rounding));
  sendWord(conditions.spreadsMemrefs);
}

Conditions Channel::receiveConditions() {
  return {.unsetByte = uint8_t(receiveWord()),
          .rounding = Rounding(receiveWord()),
          .spreadsMemrefs = receiveWord() != 0};
}

void Channel::sendMeasurement(const Measurement &measurement) {
  sendWord(measurement.calls);
  sendList(measurement.samples);
  sendWord(measurement.nodes.size());
  for (const auto &[name, seconds] : measurement.nodes) {
    sendText(name);
    sendWord(std::bit_cast<uint64_t>(seconds));
  }
}

Measurement Channel::receiveMeasurement() {
  Measurement measurement = {.calls = receiveWord(),
                             .samples = receiveList<std::vector<double>>()};
  for (uint64_t left = receiveWord(); left > 0 && isOpen(); --left) {
    std::string name = receiveText();
    measurement.nodes[name] = std::bit_cast<double>(receiveWord());
  }
  return measurement;
}

void Channel::sendDescriptor(int descriptor) {
  DescriptorMessage message;
  cmsghdr *rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  if (TEMP_FAILURE_RETRY(sendmsg(socket, &message.header, MSG_NOSIGNAL)) != 1)
    socket = -1;
}

int Channel::receiveDescriptor() {
  DescriptorMessage message;
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &message.header, 0)) != 1 ||
      !CMSG_FIRSTHDR(&message.header))
    return socket = -1;
  int descriptor;
  std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&message.header)),
              sizeof descriptor);
  return descriptor;
}
