//===- Terminal.cpp - What both command lines print, and exit -------------===//

#include "client/common/Terminal.h"

#include "client/common/Explain.h"
#include "client/common/GitHubLog.h"
#include "client/common/Startup.h"
#include "proto/Grpc.h"
#include "proto/Refusal.h"
#include "support/FileDescriptor.h"
#include "support/Text.h"

#include <grpc/support/log.h>

#include <fcntl.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

ExitStatus client::getExitStatus(v1::Outcome outcome) {
  switch (outcome) {
  case v1::OUTCOME_OK:
    return ExitDone;
  case v1::OUTCOME_ERROR:
    return ExitErrors;
  case v1::OUTCOME_CRASH:
    return ExitCrash;
  case v1::OUTCOME_LIMIT:
    return ExitLimit;
  default:
    return ExitUnavailable;
  }
}

void client::addFailure(v1::CompileResponse &reply, v1::Outcome outcome,
                        const std::string &message) {
  reply.mutable_result()->set_outcome(outcome);
  v1::Diagnostic &error = *reply.add_diagnostics();
  error.set_severity(v1::SEVERITY_ERROR);
  error.set_message(toPrintableLine(message));
}

v1::CompileResponse client::toReply(absl::StatusOr<v1::CompileResponse> reply) {
  if (reply.ok())
    return *std::move(reply);
  const absl::Status &status = reply.status();
  v1::CompileResponse failure;
  if (absl::IsDeadlineExceeded(status))
    addFailure(failure, v1::OUTCOME_LIMIT,
               messageOf(status) + "; raise it with --timeout");
  else if (absl::IsOutOfRange(status))
    addFailure(failure, v1::OUTCOME_LIMIT, messageOf(status));
  else if (absl::IsFailedPrecondition(status) ||
           absl::IsInvalidArgument(status))
    addFailure(failure, v1::OUTCOME_ERROR, messageOf(status));
  else if (absl::IsUnauthenticated(status))
    addFailure(failure, v1::OUTCOME_UNSPECIFIED,
               messageOf(status) +
                   "; give one with MLIRD_TOKEN or --token-file");
  else
    addFailure(failure, v1::OUTCOME_UNSPECIFIED,
               "no server took the job: " + messageOf(status));
  v1::Diagnostic &error = *failure.mutable_diagnostics(0);
  if (absl::IsDeadlineExceeded(status))
    error.set_code(getName(ErrorCode::Timeout));
  else if (absl::IsOutOfRange(status))
    error.set_code(getName(ErrorCode::LimitInput));
  else if (absl::IsUnauthenticated(status))
    error.set_code(getName(ErrorCode::BadToken));
  else if (std::string code = getRefusalCode(status); !code.empty())
    error.set_code(toPrintableLine(code));
  else if (failure.result().outcome() == v1::OUTCOME_UNSPECIFIED)
    error.set_code(getName(ErrorCode::NoServer));
  return failure;
}

void client::printToStandardError(std::string_view text) {
  writeAll(STDERR_FILENO, text).IgnoreError();
}

int client::fail(const absl::Status &status, ExitStatus exitStatus) {
  printToStandardError(absl::StrCat(
      program_invocation_short_name,
      ": error: ", defuseCommands(toPrintableLine(messageOf(status))), "\n"));
  return exitStatus;
}

int client::failToCompile(const absl::Status &status) {
  v1::CompileResponse reply = toReply(status);
  int exitStatus = fail(absl::UnknownError(reply.diagnostics(0).message()),
                        getExitStatus(reply.result().outcome()));
  printToStandardError(formatExplainNote(reply));
  return exitStatus;
}

int client::failToConfigure(const absl::Status &status) {
  return fail(status,
              absl::IsUnavailable(status) ? ExitUnavailable : ExitUsage);
}

/// Draws one line again and again, and clears it at the end.
static void showUpload(uint64_t sent, uint64_t size) {
  printToStandardError(
      sent == size ? "\r\033[K"
                   : absl::StrCat("\rsending the worker: ", 100 * sent / size,
                                  "% of ", formatSize(size), "\033[K"));
}

static bool isCapableTerminal() {
  const char *terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) &&
         !(terminal && std::string_view(terminal) == "dumb");
}

absl::StatusOr<Client> client::createClient(ClientOptions options) {
  options.keepsToolchain = true;
  if (isCapableTerminal())
    options.onUpload = showUpload;
  options.onFallback = [](const std::string &reason) {
    printToStandardError(absl::StrCat(program_invocation_short_name,
                                      ": warning: using the private "
                                      "server, since no other can be reached: ",
                                      defuseCommands(toPrintableLine(reason)),
                                      "\n"));
  };
  return Client::create(std::move(options));
}

bool client::shouldUseColor() {
  const char *noColor = std::getenv("NO_COLOR");
  return isCapableTerminal() && !(noColor && *noColor);
}

void client::prepareProcess() {
  keepBuffersOfPieces();
  tuneForShortRun();
  if (!std::getenv("GRPC_VERBOSITY"))
    gpr_set_log_function([](gpr_log_func_args *) {});
}

/// Makes sure that no file or socket takes the number of a closed stream.
static void reserveStandardStreams() {
  // Opened the wrong way round, it fails as a closed stream would.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/// gRPC opens descriptors in its static constructors, so main is too late.
[[gnu::used,
  gnu::section(".preinit_array")]] static void (*const beforeGrpc)() =
    reserveStandardStreams;

void client::exitQuickly(int exitStatus) { _exit(exitStatus); }
