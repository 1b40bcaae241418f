//===- TextTest.cpp - Escaping --------------------------------------------===//

#include "support/Text.h"

#include <gtest/gtest.h>

using namespace mlird;

TEST(Text, KeepsCharactersAndEscapesStrayBytes) {
  EXPECT_EQ(toValidUtf8("caf\xC3\xA9 \xE9 \xF0\x9F"),
            "caf\xC3\xA9 \\xE9 \\xF0\\x9F");
}

TEST(Text, EscapesControlCharacters) {
  std::string hostile = "a\tb\nc\r\x1B[2J\x7F\xC2\x9B\xC2\xA0";
  EXPECT_EQ(toPrintableText(hostile),
            "a\tb\nc\\x0D\\x1B[2J\\x7F\\xC2\\x9B\xC2\xA0");
  EXPECT_EQ(toPrintableLine(std::string("a\tb\n\0", 5)), "a\\x09b\\x0A\\x00");
}

TEST(Text, FormatsSizes) {
  EXPECT_EQ(formatSize(1023), "1023 B");
  EXPECT_EQ(formatSize(64 << 20), "64 MiB");
  EXPECT_EQ(formatSize(3ull << 29), "1.5 GiB");
}

TEST(Text, ReadsSizes) {
  EXPECT_EQ(parseSize("1.5GiB"), 3u << 29);
  EXPECT_EQ(parseSize(formatSize(3u << 29)), 3u << 29);
  EXPECT_EQ(parseSize("0.5 mb"), 1u << 19);
  EXPECT_EQ(parseSize("512M"), 1u << 29);
  EXPECT_EQ(parseSize("4Ki"), 4096u);
  EXPECT_EQ(parseSize("10"), 10u);
  for (const char *text : {"", "G", "1.5", "-1M", "nan", "9999E", "1,5G", "1i"})
    EXPECT_EQ(parseSize(text), std::nullopt) << text;
}
