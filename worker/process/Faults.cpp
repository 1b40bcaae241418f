//===- Faults.cpp - Leaving evidence of a crash ---------------------------===//

#include "worker/process/Faults.h"

#include "worker/process/Allocation.h"
#include "worker/process/Instrumentation.h"
#include "worker/process/Job.h"
#include "worker/process/Registers.h"

#include <csignal>
#include <execinfo.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace mlird;

/// Memory this near the stack pointer is mapped, unless the stack is used up.
static bool isStackOverflow(const siginfo_t &info, const Registers &registers) {
  constexpr int64_t reach = 64 << 10;
  int64_t distance =
      reinterpret_cast<uint64_t>(info.si_addr) - registers.getStackPointer();
  return info.si_signo == SIGSEGV && info.si_code > 0 &&
         std::abs(distance) < reach;
}

static void onFatalSignal(int signal, siginfo_t *info, void *context) {
  CrashPage &page = Job::getCurrent()->getCrashPage();
  page.crashedThread = pthread_self();
  if (isStackOverflow(*info, Registers(context))) {
    page.cause = CrashPage::Cause::OutOfStack;
  } else if ((errno == ENOMEM || Job::getCurrent()->getRefusedBytes() != 0) &&
             isShortOfMemory()) {
    // Some of LLVM uses what malloc returns without looking at it. Once LLVM
    // has written a file, its own handler runs first and changes errno.
    page.cause = CrashPage::Cause::OutOfMemory;
  } else {
    // The first two frames are this handler and the kernel's trampoline.
    constexpr int skipped = 2;
    void *frames[std::extent_v<decltype(CrashPage::frames)> + skipped];
    int count = backtrace(frames, std::size(frames));
    for (int i = skipped; i < count; ++i)
      page.frames[i - skipped] = reinterpret_cast<uint64_t>(frames[i]);
  }
  // The default action is back, and ends the process when this returns.
  raise(signal);
}

static void onSanitizerReport() {
  if (Job *job = Job::getCurrent()) {
    job->getCrashPage().crashedThread = pthread_self();
    job->getCrashPage().cause = CrashPage::Cause::Sanitizer;
  }
}

static bool hasHandler(int signal) {
  struct sigaction present = {};
  return sigaction(signal, nullptr, &present) == 0 &&
         present.sa_handler != SIG_DFL;
}

void mlird::prepareFaultHandlers() {
  void *frame;
  backtrace(&frame, 1);
}

void mlird::installSignalStack() {
  stack_t stack = {};
  stack.ss_size = 128 << 10;
  stack.ss_sp = mmap(nullptr, stack.ss_size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack.ss_sp == MAP_FAILED)
    endOutOfMemory();
  sigaltstack(&stack, nullptr);
}

void mlird::installFaultHandlers() {
  installSignalStack();
  struct sigaction action = {};
  action.sa_sigaction = onFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  // A sanitizer's own report of a signal has source lines.
  bool sanitizerReports = Job::getCurrent()->isUnconfined() &&
                          setSanitizerCallback(onSanitizerReport);
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    if (!sanitizerReports || !hasHandler(signal))
      sigaction(signal, &action, nullptr);
  installAllocationHandlers();
}

void mlird::endIfTrouble(int error) {
  constexpr int troubles[] = {EACCES, EDQUOT, EIO,    EMFILE, EMLINK, ENFILE,
                              ENOMEM, ENOSPC, ESTALE, EROFS,  EUCLEAN};
  Job *job = Job::getCurrent();
  if (!job || !llvm::is_contained(troubles, error))
    return;
  job->getCrashPage().error = error;
  job->getCrashPage().cause = CrashPage::Cause::Trouble;
  _exit(EXIT_FAILURE);
}
