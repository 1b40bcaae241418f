//===- Job.h - A job's process and its link to the server -------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_JOB_H
#define MLIRD_WORKER_PROCESS_JOB_H

#include "proto/CrashPage.h"
#include "support/Bytes.h"
#include "support/Mutex.h"
#include "worker/process/ForkServer.h"
#include "worker/process/JobFiles.h"

#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>

namespace mlird {

class Sandbox;

/// One request, in a process that serves no other. Only `report`, `getFiles`,
/// `getCrashPage` and `getRefusedBytes` may be used from more than one thread.
class Job {
public:
  explicit Job(ForkedJob forked);
  ~Job();

  /// This process's job, or null in the worker. It is for signal handlers and
  /// the C library's entry points, which can be given no argument.
  static Job *getCurrent();

  /// Both come before anything below. The job is forked and confined ahead of
  /// its request, so that the client waits for neither.
  absl::Status confine(const Sandbox &sandbox);
  absl::Status awaitRequest();

  /// Whether it runs without the sandbox, for a sanitizer or for coverage.
  bool isUnconfined() const { return forked.limits.unconfined(); }

  const v1::CompileRequest &getSettings() const { return request.settings(); }
  /// A zero byte follows it, as it does each of the files.
  llvm::StringRef getInput() const { return input; }
  /// The size of the input and all the files.
  uint64_t getRequestSize() const { return requestSize; }
  /// If they are large, lets go of their pages until they are read again.
  void releaseRequest() const;
  JobFiles &getFiles() { return *files; }
  CrashPage &getCrashPage() { return *crashPage; }
  llvm::raw_ostream &getOutput() { return output; }
  /// Code that can only write to a path gets the output by opening this one.
  static constexpr char outputPath[] = "<the job's output>";
  /// Returns a descriptor of the output for the caller to close, once.
  int openOutput();
  /// Fields that are set here go to the server with `finish`.
  wire::JobDone &getSummary() { return *done.mutable_done(); }

  /// The size of the last allocation that failed.
  std::atomic<uint64_t> &getRefusedBytes() { return refusedBytes; }

  /// How many threads the passes may use.
  unsigned getThreadCount() const;
  /// Starts that many threads.
  llvm::ThreadPoolInterface &getThreadPool();

  void report(v1::Diagnostic diagnostic);
  void report(v1::TraceStep piece);

  /// Ends the process without running destructors, which would add a quarter
  /// to the time of a small job.
  [[noreturn]] void finish(int exitStatus);

private:
  void send(const wire::JobEvent &event);
  absl::StatusOr<FileDescriptor> receiveFile(wire::JobRequest &message);
  absl::StatusOr<llvm::StringRef> receiveContent(const wire::Span &span);

  ForkedJob forked;
  /// Keeps the messages of two threads apart.
  Mutex sendMutex;
  Channel server;
  llvm::raw_fd_ostream output;
  CrashPage *crashPage = nullptr;
  std::optional<JobFiles> files;
  wire::JobRequest request;
  /// The request's memfd, and then its separate files.
  std::vector<Bytes> mappings;
  llvm::StringRef input;
  uint64_t requestSize = 0;
  wire::JobEvent done;
  std::atomic<uint64_t> refusedBytes = 0;
  std::optional<llvm::DefaultThreadPool> threadPool;
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_JOB_H
