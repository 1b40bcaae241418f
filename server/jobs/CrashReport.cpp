//===- CrashReport.cpp - Why a job died -----------------------------------===//

#include "server/jobs/CrashReport.h"

#include "server/jobs/WorkerProcess.h"
#include "server/request/LimitError.h"
#include "support/ErrorCode.h"
#include "support/Text.h"

#include "absl/strings/str_format.h"

#include <cstring>
#include <sys/wait.h>

using namespace mlird;
using namespace mlird::server;

template <size_t Size>
static std::string readText(const char (&field)[Size]) {
  return toValidUtf8({field, strnlen(field, Size)});
}

static void addNote(v1::Diagnostic &error, const std::string &message) {
  v1::Diagnostic &note = *error.add_notes();
  note.set_severity(v1::SEVERITY_NOTE);
  note.set_message(message);
}

void server::describeActivity(const CrashPage &page, v1::Diagnostic &error) {
  const CrashPage::Activity *culprit = nullptr;
  for (const CrashPage::Activity &activity : page.activities)
    if (activity.pass[0] && (!culprit || activity.thread == page.crashedThread))
      culprit = &activity;
  if (culprit) {
    error.set_pass(readText(culprit->pass));
    addNote(error, "while running the pass '" + error.pass() + "' on " +
                       readText(culprit->op));
  } else if (page.stage == CrashPage::Stage::Reading) {
    addNote(error, "while reading the input");
  } else if (page.stage == CrashPage::Stage::Printing) {
    addNote(error, "while writing the output");
  }
}

static void addStackTrace(const CrashPage &page, const WorkerProcess &worker,
                          v1::Diagnostic &error) {
  constexpr size_t maxNameSize = 200;
  std::vector<uint64_t> addresses;
  for (uint64_t frame : page.frames)
    // All but the first are return addresses, which can lie past the function.
    if (frame)
      addresses.push_back(frame - worker.getHello().load_bias() -
                          !addresses.empty());
  if (addresses.empty())
    return;
  std::vector<std::string> names = worker.nameFunctions(addresses);
  std::string trace = "stack trace:";
  for (size_t i = 0; i < addresses.size(); ++i)
    absl::StrAppendFormat(&trace, "\n  #%-2d %#x %s", i, addresses[i],
                          toValidUtf8(names[i].substr(0, maxNameSize)));
  addNote(error, trace);
}

static std::string describeEnd(int waitStatus) {
  if (!WIFSIGNALED(waitStatus))
    return absl::StrCat("it exited with status ", WEXITSTATUS(waitStatus),
                        " and no answer");
  int signal = WTERMSIG(waitStatus);
  if (signal == SIGKILL)
    return "signal SIGKILL, which is also how the kernel ends a process when "
           "the machine is out of memory";
  if (!sigabbrev_np(signal))
    return absl::StrCat("signal ", signal);
  return absl::StrCat("signal SIG", sigabbrev_np(signal), " (",
                      sigdescr_np(signal), ")");
}

void server::explainDeath(int waitStatus, const CrashPage &page,
                          const WorkerProcess &worker, const Limits &limits,
                          Reply &reply) {
  auto hit = [&](const Limit &limit, const char *what) {
    describeActivity(page, failAtLimit(reply, limit, what));
  };
  if (page.cause == CrashPage::Cause::OutOfMemory)
    return hit(limits.memory, "the job ran out of memory");
  if (page.cause == CrashPage::Cause::OutOfStack)
    return hit(limits.stack, "the job ran out of stack, as it does when the "
                             "input is nested too deeply");
  if (WIFSIGNALED(waitStatus) && WTERMSIG(waitStatus) == SIGXFSZ)
    return hit(limits.output, "the output is too large");

  std::string end = page.cause == CrashPage::Cause::Sanitizer
                        ? "a sanitizer stopped it; see the sanitizer's report"
                        : describeEnd(waitStatus);
  v1::Diagnostic &error =
      reply.fail(v1::OUTCOME_CRASH, "the compiler crashed: " + end);
  error.set_code(getName(ErrorCode::CompilerCrash));
  describeActivity(page, error);
  addStackTrace(page, worker, error);
}
