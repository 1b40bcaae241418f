//===- ListenerTest.cpp - Which addresses need protection -----------------===//

#include "server/rpc/Listener.h"

#include "support/Address.h"

#include <gtest/gtest.h>

using namespace mlird;
using namespace mlird::server;

TEST(Listener, KnowsLocalAddresses) {
  EXPECT_TRUE(isLocalAddress(ListenOptions().address));
  for (const char *address :
       {"127.8.8.8:1", "localhost:1", "[::1]:1", "unix:/a"})
    EXPECT_TRUE(isLocalAddress(address)) << address;
  for (const char *address : {"0.0.0.0:1", "[::]:1", ":1", "127.example:1",
                              "localhost.example:1", "unix-abstract:a"})
    EXPECT_FALSE(isLocalAddress(address)) << address;
}

TEST(Listener, OpensUpOnlyWhenTold) {
  EXPECT_FALSE(prepareToListen({.address = "0.0.0.0:1"}).ok());
  EXPECT_TRUE(prepareToListen({.address = "0.0.0.0:1", .insecure = true}).ok());
}
