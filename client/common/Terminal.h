//===- Terminal.h - What both command lines print, and exit -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_TERMINAL_H
#define MLIRD_CLIENT_COMMON_TERMINAL_H

#include "mlird/Client.h"
#include "support/Status.h"

namespace mlird::client {

enum ExitStatus {
  ExitDone = 0,
  ExitErrors = 1,
  ExitUsage = 2,
  ExitCrash = 3,
  ExitLimit = 4,
  ExitUnavailable = 5,
};

ExitStatus getExitStatus(v1::Outcome outcome);

/// Sets the outcome, and adds the error that explains it.
void addFailure(v1::CompileResponse &reply, v1::Outcome outcome,
                const std::string &message);

/// Gives a call that was not served the form of a reply. If no server took it,
/// the outcome is unspecified.
v1::CompileResponse toReply(absl::StatusOr<v1::CompileResponse> reply);

void printToStandardError(std::string_view text);

/// Prints "PROGRAM: error: MESSAGE", and gives `exitStatus` back.
int fail(const absl::Status &status, ExitStatus exitStatus);

/// The same for what `toReply` takes, with the exit status of its outcome.
int failToCompile(const absl::Status &status);

/// For a failure to read the settings or to make a client from them.
int failToConfigure(const absl::Status &status);

/// Whether standard error is a terminal that wants colour.
bool shouldUseColor();

/// Shortens gRPC's start, and keeps its log lines out of the program's output.
void prepareProcess();

/// Makes a client that says so when it falls back to the private server.
absl::StatusOr<Client> createClient(ClientOptions options);

/// Exits without tearing gRPC down, which takes longer than a small compile.
[[noreturn]] void exitQuickly(int exitStatus);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_TERMINAL_H
