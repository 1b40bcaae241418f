//===- Job.cpp - A job's process and its link to the server ---------------===//

#include "worker/process/Job.h"

#include "support/ErrorCode.h"
#include "support/Text.h"
#include "worker/process/Allocation.h"
#include "worker/process/Faults.h"
#include "worker/process/Instrumentation.h"
#include "worker/process/Sandbox.h"

#include <fcntl.h>
#include <latch>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace mlird;

/// Set before the job has a second thread, and cleared when its work is done.
static Job *currentJob = nullptr;

Job *Job::getCurrent() { return currentJob; }

Job::Job(ForkedJob given)
    : forked(std::move(given)),
      server(std::move(forked.descriptors[wire::FORK_CHANNEL])),
      output(forked.descriptors[wire::FORK_OUTPUT].get(),
             /*shouldClose=*/false) {
  dup2(forked.descriptors[wire::FORK_STANDARD_OUTPUT].get(), STDOUT_FILENO);
  dup2(forked.descriptors[wire::FORK_STANDARD_ERROR].get(), STDERR_FILENO);
  output.SetBufferSize(64 << 10);
}

Job::~Job() { currentJob = nullptr; }

absl::Status Job::confine(const Sandbox &sandbox) {
  void *page = mmap(nullptr, sizeof(CrashPage), PROT_READ | PROT_WRITE,
                    MAP_SHARED, forked.descriptors[wire::FORK_CRASH_PAGE].get(),
                    /*offset=*/0);
  if (page == MAP_FAILED)
    return systemError("cannot map the crash page");
  crashPage = static_cast<CrashPage *>(page);
  files.emplace(/*hasFolder=*/sandbox.getLandlockAbi() > 0 || isUnconfined());
  currentJob = this;
  installFaultHandlers();
  return sandbox.enter(forked.limits,
                       forked.descriptors[wire::FORK_FOLDER].get());
}

absl::StatusOr<FileDescriptor> Job::receiveFile(wire::JobRequest &message) {
  std::vector<FileDescriptor> descriptors;
  MLIRD_RETURN_IF_ERROR(server.receive(message, &descriptors));
  if (descriptors.size() != 1)
    return absl::InternalError("the request came without its files");
  return std::move(descriptors.front());
}

absl::StatusOr<llvm::StringRef> Job::receiveContent(const wire::Span &span) {
  requestSize += span.size();
  if (!span.is_separate())
    return mappings.front().view().substr(span.offset(), span.size());
  wire::JobRequest empty;
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, receiveFile(empty));
  MLIRD_ASSIGN_OR_RETURN(mappings.emplace_back(),
                         Bytes::mapTerminated(file.get()));
  return mappings.back().view();
}

absl::Status Job::awaitRequest() {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor contents, receiveFile(request));
  MLIRD_ASSIGN_OR_RETURN(mappings.emplace_back(), Bytes::map(contents.get()));
  MLIRD_ASSIGN_OR_RETURN(input, receiveContent(request.input()));
  for (const wire::Span &span : request.files()) {
    MLIRD_ASSIGN_OR_RETURN(llvm::StringRef content, receiveContent(span));
    files->add(span.name(), content);
  }
  return absl::OkStatus();
}

void Job::releaseRequest() const {
  if (requestSize >= (16 << 20))
    for (const Bytes &mapping : mappings)
      mapping.release(mapping.view());
}

int Job::openOutput() {
  // The sandbox allows only dup3, so reuse the number of a spare descriptor.
  return dup3(forked.descriptors[wire::FORK_OUTPUT].get(),
              forked.descriptors[wire::FORK_STANDARD_OUTPUT].get(), O_CLOEXEC);
}

unsigned Job::getThreadCount() const {
  // Stacks count as memory, and LLVM aborts if it cannot start a thread.
  uint64_t affordable =
      forked.limits.max_memory_bytes() / 16 / forked.limits.max_stack_bytes();
  return std::clamp<uint64_t>(affordable, 1, request.threads());
}

llvm::ThreadPoolInterface &Job::getThreadPool() {
  if (threadPool)
    return *threadPool;

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, forked.limits.max_stack_bytes());
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);

  // No task ends before all have begun, so each thread gets exactly one.
  unsigned count = getThreadCount();
  threadPool.emplace(llvm::hardware_concurrency(count));
  std::latch begun(count);
  for (unsigned i = 0; i < count; ++i)
    threadPool->async([&] {
      installSignalStack();
      begun.arrive_and_wait();
    });
  threadPool->wait();
  return *threadPool;
}

void Job::report(v1::Diagnostic diagnostic) {
  wire::JobEvent event;
  *event.mutable_diagnostic() = std::move(diagnostic);
  send(event);
}

void Job::report(v1::TraceStep piece) {
  wire::JobEvent event;
  *event.mutable_step() = std::move(piece);
  send(event);
}

void Job::send(const wire::JobEvent &event) {
  MutexLock lock(sendMutex);
  if (!server.send(event).ok())
    _exit(EXIT_FAILURE);
}

void Job::finish(int exitStatus) {
  // Code that survives a failed allocation reports it as an error of the input.
  if (exitStatus != EXIT_SUCCESS && refusedBytes != 0 && isShortOfMemory())
    endOutOfMemory();
  wire::JobDone &summary = getSummary();
  if (std::optional<std::string> name = files->getRefusedName()) {
    v1::Diagnostic refusal;
    refusal.set_severity(v1::SEVERITY_ERROR);
    refusal.set_code(getName(ErrorCode::NoLandlock));
    refusal.set_message("the job needs the file '" + toValidUtf8(*name) +
                        "', but this server's kernel lacks Landlock, so its "
                        "jobs open no files; use Linux 5.13 or later with "
                        "Landlock enabled");
    report(std::move(refusal));
    summary.set_uncacheable(true);
    exitStatus = EXIT_FAILURE;
  }
  summary.set_exit_status(exitStatus);
  // What went through `openOutput` counts too.
  output.flush();
  output.seek(lseek(forked.descriptors[wire::FORK_OUTPUT].get(), 0, SEEK_CUR));
  summary.set_output_size(output.tell());
  files->collect(output, summary);

  output.flush();
  llvm::outs().flush();
  std::fflush(nullptr);
  if (output.has_error() || llvm::outs().has_error())
    llvm::report_fatal_error("cannot store the output");

  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  summary.set_peak_memory_bytes(uint64_t(usage.ru_maxrss) * 1024);
  // Before the answer, so that the profile is whole when the client exits.
  if (isUnconfined()) {
    currentJob = nullptr; // LibcRedirect.cpp now leaves paths alone.
    writeCoverage();
  }
  MutexLock lock(sendMutex);
  _exit(server.send(done).ok() ? EXIT_SUCCESS : EXIT_FAILURE);
}
