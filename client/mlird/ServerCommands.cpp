//===- ServerCommands.cpp - mlird status, passes and stop -----------------===//

#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/Commands.h"
#include "client/mlird/compile/Json.h"
#include "proto/ToolchainNames.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

using namespace mlird;
using namespace mlird::client;

static int print(const std::string &text) {
  absl::Status status = writeOutput("-", toPrintableText(text));
  return status.ok() ? ExitDone : fail(status, ExitErrors);
}

static std::string describe(const v1::Sandbox &sandbox) {
  if (sandbox.unconfined())
    return "none: jobs are not confined, because the worker was built with a "
           "sanitizer or coverage";
  if (!sandbox.seccomp())
    return "unknown until there is a worker";
  if (sandbox.landlock_abi() == 0)
    return "seccomp; no Landlock, so requests that need a file are refused";
  return absl::StrCat("seccomp, Landlock version ", sandbox.landlock_abi());
}

static std::string describeToolchains(const v1::GetStatusResponse &status) {
  std::string text;
  for (const v1::OfferedToolchain &offer : status.toolchains()) {
    const v1::Toolchain &toolchain = offer.toolchain();
    std::string name =
        toolchain.name().empty() ? "(your upload)" : toolchain.name();
    std::string state = offer.problem().empty()
                            ? shortenBuildId(toolchain.build_id()) +
                                  (offer.warm() ? ", running" : "")
                            : offer.problem();
    absl::StrAppendFormat(&text, "%-11s%-16s %s\n",
                          text.empty() ? "offers" : "", name, state);
  }
  // An older server says neither.
  if (status.accepts_workers() || !status.upload_refusal().empty())
    absl::StrAppend(
        &text, "uploads    ",
        status.accepts_workers() ? "accepted" : status.upload_refusal(), "\n");
  return text;
}

static std::string describe(const v1::GetStatusResponse &status) {
  const v1::JobCounts &jobs = status.jobs();
  const v1::CacheStatus &cache = status.cache();
  return absl::StrFormat(
      "server     mlird %s, %s, process %d, up for %d s\n"
      "toolchain  LLVM %s, build %s\n%s"
      "sandbox    %s\n"
      "jobs       %d running on %d workers, %d queued, %d started\n"
      "cache      %d hits, %d misses, %s in memory, %s on disk\n",
      status.version(), status.serving() ? "serving" : "not serving",
      status.pid(), status.uptime_seconds(), status.toolchain().llvm_version(),
      status.toolchain().build_id(), describeToolchains(status),
      describe(status.sandbox()), jobs.running(), jobs.workers(), jobs.queued(),
      jobs.started(), cache.hits(), cache.misses(),
      formatSize(cache.memory_bytes()), formatSize(cache.disk_bytes()));
}

int client::runStatus(const Arguments &arguments, const Client &client) {
  absl::StatusOr<v1::GetStatusResponse> status = client.getStatus();
  if (!status.ok())
    return fail(status.status(), ExitUnavailable);
  int printed = print(arguments.json ? formatJson(*status) : describe(*status));
  return status->serving() ? printed : ExitUnavailable;
}

static std::string describe(const v1::PassOption &option) {
  std::string usage = option.name();
  if (!option.choices().empty())
    usage += "=" + absl::StrJoin(option.choices(), "|");
  else if (!option.type().empty())
    usage += "=<" + option.type() + ">";
  return absl::StrFormat("    %-36s  %s\n", usage, option.summary());
}

int client::runPasses(const Arguments &arguments, const Client &client) {
  absl::StatusOr<v1::ListPassesResponse> catalogue = client.listPasses();
  if (!catalogue.ok())
    return fail(catalogue.status(), ExitUnavailable);
  std::string word = absl::AsciiStrToLower(arguments.word), text;
  for (const v1::Pass &pass : catalogue->passes()) {
    if (!absl::StrContains(
            absl::AsciiStrToLower(pass.name() + " " + pass.summary()), word))
      continue;
    absl::StrAppendFormat(&text, "%-40s  %s\n", pass.name(), pass.summary());
    if (!word.empty())
      for (const v1::PassOption &option : pass.options())
        text += describe(option);
  }
  if (text.empty())
    return fail(absl::NotFoundError("no pass has '" + arguments.word +
                                    "' in its name or summary"),
                ExitErrors);
  return print(text);
}

int client::runStop(const Client &client) {
  absl::StatusOr<bool> stopped = client.stopPrivateServer();
  if (!stopped.ok())
    return fail(stopped.status(), ExitUnavailable);
  return print(*stopped ? "stopped the private server\n"
                        : "no private server was running\n");
}
