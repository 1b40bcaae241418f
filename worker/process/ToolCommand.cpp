//===- ToolCommand.cpp - The command line of an upstream tool -------------===//

#include "worker/process/ToolCommand.h"

#include "proto/Protocol.h"
#include "worker/process/Job.h"

#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using namespace mlird;

static constexpr StringLiteral nativeCodeFlags[] = {
    "load", "load-dialect-plugin", "load-pass-plugin",
    "mlir-enable-debugger-hook", "x86-lvi-load-opt-plugin"};

/// Flags whose output differs from run to run, or that report on the run.
static constexpr StringLiteral measuringFlags[] = {"mlir-timing",
                                                   "mlir-pass-statistics",
                                                   "profile-actions-to",
                                                   "log-actions-to",
                                                   "stats",
                                                   "time-passes"};

void mlird::refuseCommand(Job &job, const Twine &reason) {
  llvm::errs() << getProgramName(job.getSettings().opt().tool()) << ": "
               << reason << "\n";
  job.finish(EXIT_FAILURE);
}

bool mlird::hasFlag(const v1::OptCommand &command, StringRef flag) {
  return llvm::any_of(command.arguments(), [&](StringRef argument) {
    return argument.starts_with("-") &&
           argument.ltrim('-').split('=').first == flag;
  });
}

/// Upstream acts on some flags as it parses them, so this comes first.
static void screenArguments(Job &job) {
  const v1::OptCommand &command = job.getSettings().opt();
  for (StringRef argument : command.arguments())
    if (argument.starts_with("@"))
      refuseCommand(job, "cannot open the response file '" +
                             argument.substr(1) + "'");
  for (StringRef flag : nativeCodeFlags)
    if (hasFlag(command, flag))
      refuseCommand(
          job, "--" + flag +
                   " is refused: a job may not load or hand over to native "
                   "code. Link your dialects and passes into a worker, and "
                   "serve it with mlird-server --worker");
  for (StringRef flag : measuringFlags)
    if (hasFlag(command, flag))
      job.getSummary().set_uncacheable(true);
}

std::vector<char *> mlird::beginCommand(Job &job) {
  const v1::OptCommand &command = job.getSettings().opt();
  if (command.merge_streams())
    dup3(STDOUT_FILENO, STDERR_FILENO, /*flags=*/0);
  screenArguments(job);

  // The option parser calls exit after --help or a mistake.
  job.getSummary().set_no_output(true);
  on_exit(
      [](int status, void *job) { static_cast<Job *>(job)->finish(status); },
      &job);
  std::vector<char *> argv = {
      const_cast<char *>(getProgramName(command.tool()))};
  for (const std::string &argument : command.arguments())
    argv.push_back(const_cast<char *>(argument.c_str()));
  return argv;
}
