//===- EntryFormatTest.cpp - Stored replies -------------------------------===//

#include "server/cache/EntryFormat.h"

#include <gtest/gtest.h>

using namespace mlird;
using namespace mlird::server;

static std::string makeEntry() {
  Reply reply;
  reply.fail(v1::OUTCOME_ERROR, "message");
  reply.output = Bytes("output");
  reply.standardError = Bytes("error");
  reply.files = {{"empty", Bytes()}, {"name", Bytes("content")}};
  std::string entry;
  for (const Bytes &piece : encodeEntry("key", reply))
    entry += piece.view();
  return entry;
}

TEST(EntryFormat, GivesBackEveryPart) {
  std::optional<Reply> reply = decodeEntry("key", Bytes(makeEntry()));
  ASSERT_TRUE(reply);
  EXPECT_EQ(reply->summary.diagnostics(0).message(), "message");
  EXPECT_EQ(reply->output.view(), "output");
  EXPECT_EQ(reply->standardOutput.view(), "");
  EXPECT_EQ(reply->standardError.view(), "error");
  ASSERT_EQ(reply->files.size(), 2u);
  EXPECT_EQ(reply->files[1].name, "name");
  EXPECT_EQ(reply->files[1].content.view(), "content");
}

TEST(EntryFormat, RefusesEveryTruncationAndEveryChangedByte) {
  const std::string entry = makeEntry();
  EXPECT_FALSE(decodeEntry("another key", Bytes(entry)));
  for (size_t i = 0; i < entry.size(); ++i) {
    std::string changed = entry;
    changed[i] ^= 1;
    EXPECT_FALSE(decodeEntry("key", Bytes(changed))) << i;
    EXPECT_FALSE(decodeEntry("key", Bytes(entry.substr(0, i)))) << i;
  }
}
