//===- RequestTest.cpp - Stored files in a request ------------------------===//

#include "server/request/Request.h"

#include "support/Bytes.h"

#include <gmock/gmock.h>

using namespace mlird;
using namespace mlird::server;

static StoredFile store(const std::string &content) {
  auto file = std::make_shared<FileDescriptor>(*createMemoryFile("stored"));
  EXPECT_TRUE(writeAll(file->get(), content).ok());
  return {absl::StrCat("/proc/self/fd/", file->get()),
          Digest().add(content).finishAsHex(), content.size(), "", file};
}

static Request build(const std::string &input, const std::string &weights) {
  v1::CompileRequest first;
  v1::File &script = *first.add_files();
  script.set_name("script");
  script.set_content("inline");
  RequestBuilder builder = *RequestBuilder::start(first);
  EXPECT_TRUE(builder.add(first).ok());
  EXPECT_TRUE(builder.addStored("weights", store(weights)).ok());
  EXPECT_TRUE(builder.addStored("", store(input)).ok());
  return *std::move(builder).finish();
}

TEST(Request, JoinsStoredFilesForAnOlderWorker) {
  const std::string input(getpagesize(), 'i'), weights = "weights";
  Request request = build(input, weights);
  wire::JobRequest message = request.job;
  Bytes joined = *Bytes::map(request.joinFiles(message)->get());
  auto readWithEnd = [&](const wire::Span &span) {
    EXPECT_EQ(span.offset() % getpagesize(), 0u);
    EXPECT_FALSE(span.is_separate());
    return std::string(joined.view().substr(span.offset(), span.size() + 1));
  };
  EXPECT_EQ(readWithEnd(message.input()), input + '\0');
  EXPECT_EQ(readWithEnd(message.files(0)), std::string("inline") + '\0');
  EXPECT_EQ(readWithEnd(message.files(1)), weights + '\0');
}

TEST(Request, DigestDependsOnWhichFileHasWhichContent) {
  EXPECT_EQ(build("a", "b").digest, build("a", "b").digest);
  EXPECT_NE(build("a", "b").digest, build("b", "a").digest);
  EXPECT_NE(build("a", "b").digest, build("a", "c").digest);
}

TEST(Request, RefusesASecondInput) {
  RequestBuilder builder = *RequestBuilder::start({});
  EXPECT_TRUE(builder.addStored("", store("a")).ok());
  EXPECT_FALSE(builder.addStored("", store("b")).ok());
}
