//===- ClientTest.cpp - The library against a real server -----------------===//

#include "mlird/Client.h"

#include "support/Spawn.h"
#include "tests/support/TemporaryFolder.h"

#include <gmock/gmock.h>

#include <csignal>
#include <sys/wait.h>
#include <thread>

using namespace mlird;
using namespace std::chrono_literals;
using testing::HasSubstr;

namespace {
class ClientTest : public testing::Test {
protected:
  void SetUp() override {
    std::string socket = folder.path / "socket";
    address = "unix:" + socket;
    server = *spawnDetached(
        {.arguments = {SERVER_PROGRAM, "--listen", address, "--worker",
                       FAULTY_WORKER, "--log-level=error",
                       "--idle-exit-seconds=60"},
         .standardError = STDERR_FILENO});
    while (!findListener(socket)) {
      ASSERT_EQ(waitpid(server, nullptr, WNOHANG), 0);
      std::this_thread::sleep_for(5ms);
    }
  }

  void TearDown() override {
    int status = -1;
    if (waitpid(server, nullptr, WNOHANG) == 0 && kill(server, SIGTERM) == 0)
      waitpid(server, &status, 0);
    EXPECT_EQ(status, 0);
  }

  Client connect() { return *Client::create({.servers = {address}}); }

  static CompileJob makeJob(const std::string &name, std::string text,
                            const std::string &pipeline) {
    CompileJob job = {.input = {.name = name, .content = std::move(text)}};
    job.settings.set_pipeline(pipeline);
    return job;
  }

  TemporaryFolder folder;
  std::string address;
  pid_t server;
};
} // namespace

TEST_F(ClientTest, SixteenClientsEachGetTheirOwnAnswerAndDiagnostics) {
  auto work = [&](int number) {
    Client client = connect();
    for (int value = 100 * number; value < 100 * number + 10; ++value) {
      std::string name = absl::StrCat("module", value);
      std::string text =
          absl::StrCat(std::string(number, '\n'), "func.func @f() -> i32 { ",
                       "%a = arith.constant ", value, " : i32 ",
                       "%b = arith.addi %a, %a : i32 return %b : i32 }");
      auto reply = client.compile(
          makeJob(name, text, "canonicalize,fault{kind=warn amount=1}"));
      ASSERT_TRUE(reply.ok()) << reply.status();
      EXPECT_THAT(reply->output(),
                  HasSubstr(absl::StrCat("constant ", 2 * value, " :")));
      ASSERT_EQ(reply->diagnostics_size(), 1);
      EXPECT_EQ(reply->diagnostics(0).location().file(), name);
      EXPECT_EQ(reply->diagnostics(0).location().line(), number + 1u);
    }
  };
  std::vector<std::jthread> clients;
  for (int number = 0; number < 16; ++number)
    clients.emplace_back(work, number);
}

TEST_F(ClientTest, ModuleOf100MiBGoesBothWays) {
  std::string text = "module attributes {test.text = \"";
  for (unsigned i = 0; text.size() < 100 << 20; ++i)
    absl::StrAppend(&text, i, " ");
  text += "\"} {\n}\n\n";
  auto reply = connect().compile(makeJob("large", text, ""));
  ASSERT_TRUE(reply.ok()) << reply.status();
  EXPECT_TRUE(reply->output() == text);
}

TEST_F(ClientTest, ServesOnAfterACrashAndACancel) {
  Client client = connect();
  std::string text = "func.func @f() { return }";
  auto crashed = client.compile(makeJob("a", text, "fault{kind=segfault}"));
  ASSERT_TRUE(crashed.ok());
  EXPECT_EQ(crashed->result().outcome(), v1::OUTCOME_CRASH);

  CompileJob hanging = makeJob("a", text, "fault{kind=hang}");
  hanging.timeout = 1s;
  EXPECT_TRUE(absl::IsDeadlineExceeded(client.compile(hanging).status()));

  auto reply = client.compile(makeJob("a", text, "cse"));
  ASSERT_TRUE(reply.ok());
  EXPECT_THAT(reply->output(), HasSubstr("func.func @f()"));
}

TEST(ClientOptions, TokenGoesToAnotherMachineOnlyWithTlsOrWhenTold) {
  // Making a client connects to nothing.
  ClientOptions options = {.servers = {"mlird.invalid:1"}, .token = "secret"};
  EXPECT_FALSE(Client::create(options).ok());
  options.insecure = true;
  EXPECT_TRUE(Client::create(options).ok());
}
