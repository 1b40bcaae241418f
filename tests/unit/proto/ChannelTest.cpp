//===- ChannelTest.cpp - Framing ------------------------------------------===//

#include "proto/Channel.h"

#include "mlird/wire/worker.pb.h"
#include "support/Bytes.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <thread>

using namespace mlird;
using namespace std::chrono_literals;

TEST(Channel, CarriesLargeAndEmptyMessagesWithTheirDescriptors) {
  auto [near, far] = *Channel::createPair();
  FileDescriptor file = *createMemoryFile("test");
  ASSERT_TRUE(writeAll(file.get(), "content").ok());
  wire::Span large;
  large.set_name(std::string(5 << 20, 'x'));
  std::jthread sender([&] {
    int descriptor = file.get();
    EXPECT_TRUE(near.send(large).ok());
    EXPECT_TRUE(near.send(wire::Span(), {&descriptor, 1}).ok());
  });

  wire::Span received;
  std::vector<FileDescriptor> descriptors;
  ASSERT_TRUE(far.receive(received, &descriptors).ok());
  EXPECT_TRUE(received.name() == large.name());
  EXPECT_TRUE(descriptors.empty());
  ASSERT_TRUE(far.receive(received, &descriptors).ok());
  EXPECT_EQ(received.name(), "");
  ASSERT_EQ(descriptors.size(), 1u);
  EXPECT_EQ(Bytes::load(descriptors[0].get())->view(), "content");
}

TEST(Channel, ResumesAfterHalfAFrame) {
  auto [near, far] = *Channel::createPair();
  wire::Span received;
  ASSERT_TRUE(writeAll(near.descriptor(), {"\x02\0\0\0\x18", 5}).ok());
  EXPECT_FALSE(*far.tryReceive(received, 1ms));
  ASSERT_TRUE(writeAll(near.descriptor(), "\x07").ok());
  EXPECT_TRUE(*far.tryReceive(received, 1ms));
  EXPECT_EQ(received.size(), 7u);
  near = Channel();
  EXPECT_TRUE(absl::IsUnavailable(far.receive(received)));
}

TEST(Channel, RefusesALengthPastTheLimit) {
  auto [near, far] = *Channel::createPair();
  ASSERT_TRUE(writeAll(near.descriptor(), "\xFF\xFF\xFF\xFF").ok());
  wire::Span received;
  EXPECT_TRUE(absl::IsDataLoss(far.receive(received)));
}

TEST(Channel, OutOfBandDataHoldsUpNoReader) {
  auto [sender, reader] = *Channel::createPair();
  if (send(sender.descriptor(), "x", 1, MSG_OOB) != 1)
    GTEST_SKIP() << "this kernel's Unix sockets have no out-of-band data";
  v1::File message;
  EXPECT_FALSE(reader.tryReceive(message, std::chrono::milliseconds(10))
                   .value_or(false));
}
