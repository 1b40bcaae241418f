//===- CompileJob.cpp - A compile, inside a job ---------------------------===//

#include "worker/process/CompileJob.h"

#include "worker/process/Job.h"

using namespace mlird;
using llvm::StringRef;

namespace {
class JobHost : public CompileHost {
public:
  explicit JobHost(Job &job) : job(job) {}

  std::optional<StringRef> findFile(StringRef name) override {
    return job.getFiles().find(name);
  }
  std::optional<StringRef> readFile(StringRef name) override {
    return job.getFiles().read(name);
  }
  void addFile(StringRef name, StringRef content) override {
    job.getFiles().add(name, content);
  }
  void releaseFiles() override { job.releaseRequest(); }
  void report(v1::Diagnostic diagnostic) override {
    job.report(std::move(diagnostic));
  }
  void report(v1::TraceStep piece) override { job.report(std::move(piece)); }
  llvm::raw_ostream &getOutput() override { return job.getOutput(); }
  CrashPage &getCrashPage() override { return job.getCrashPage(); }
  llvm::ThreadPoolInterface *getThreadPool() override {
    return job.getThreadCount() > 1 ? &job.getThreadPool() : nullptr;
  }

private:
  Job &job;
};
} // namespace

void mlird::runCompileJob(Job &job, const Toolchain &toolchain) {
  JobHost host(job);
  CompileResult result =
      compile(toolchain, job.getSettings(), job.getInput(), host);
  wire::JobDone &summary = job.getSummary();
  *summary.mutable_timings() = result.timings;
  if (result.shrink)
    *summary.mutable_shrink() = *std::move(result.shrink);
  if (result.reproducer)
    *summary.mutable_reproducer() = *std::move(result.reproducer);
  // This exits while `result` lives, so the context is never destroyed.
  job.finish(result.succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}
