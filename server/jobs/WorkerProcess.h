//===- WorkerProcess.h - One running worker ---------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_WORKERPROCESS_H
#define MLIRD_SERVER_JOBS_WORKERPROCESS_H

#include "mlird/wire/worker.pb.h"
#include "proto/Channel.h"
#include "server/jobs/JobFolder.h"
#include "support/Mutex.h"

namespace mlird::server {

struct WorkerProgram {
  std::string path;
  /// Set for a stranger's program, which runs only under mlird-launcher.
  std::string uploadSha256;

  bool isUploaded() const { return !uploadSha256.empty(); }
};

/// What all workers of a server have in common.
struct WorkerSite {
  std::filesystem::path workDir;
  /// Whether to make `workDir` when it is gone. Otherwise that is a fault, such
  /// as a volume that is not mounted.
  bool remakesWorkDir;
  uint64_t maxStackBytes;
  unsigned cores;
  /// Whether an installed worker that was built with a sanitizer or coverage
  /// runs its jobs without the sandbox. Only for a server with one user.
  bool freesInstrumentedWorkers = false;

  const std::filesystem::path &prepareWorkDir() const;
};

/// Safe to use from any thread. Destroying it ends the worker and its jobs.
class WorkerProcess {
public:
  /// A worker that does nothing for this long is frozen.
  static constexpr std::chrono::seconds patience{8};

  /// Starts `program` without the server's environment or descriptors, and
  /// waits for its handshake. An installed worker dies with the calling thread.
  /// The error is a refusal if an uploaded one is itself at fault.
  static absl::StatusOr<std::shared_ptr<WorkerProcess>>
  start(const WorkerProgram &program, const WorkerSite &site,
        std::chrono::seconds startPatience = std::chrono::seconds(30));

  ~WorkerProcess();

  const wire::Hello &getHello() const { return hello; }
  bool isUploaded() const { return folder.has_value(); }
  /// Whether its jobs run without the sandbox. They are run for their reports
  /// and profiles, so their answers are not cached.
  bool isUnconfined() const { return unconfined; }

  /// An uploaded worker can reach no folder but this one, which ends with it.
  const std::optional<JobFolder> &getFolder() const { return folder; }

  /// Fails unless `buildId` is its own, or empty.
  absl::Status checkBuild(const std::string &buildId) const;

  /// What its answers are cached under. The build id would not do: it comes
  /// from the linker, and stays when the file is patched. The first call hashes
  /// the file.
  std::string getFingerprint();

  /// Returns the name of the function at each address of its file.
  std::vector<std::string>
  nameFunctions(std::span<const uint64_t> addresses) const;

  absl::Status fork(const wire::Fork &limits, std::span<const int> descriptors);

  /// Its program, and then its libraries.
  const std::vector<std::string> &getFiles() const { return files; }
  /// Text that changes when its program, or a library of it, is built again.
  std::string stampFiles() const;
  const std::string &getStampAtStart() const { return stampAtStart; }

  /// Waits until the worker has died, `interruption` is readable or the time
  /// has passed. Gives true in the first case.
  bool waitForEnd(std::chrono::milliseconds time, int interruption) const;

  /// For after its end: why the launcher ended it, as `start` reports that.
  absl::Status readLastWords();

  /// Waits until the worker has shown that it still forks.
  bool isResponsive();

  /// Ends it and its jobs.
  void kill() const;

private:
  absl::Status spawn(const WorkerSite &site);
  absl::Status shakeHands(std::chrono::seconds startPatience);
  absl::Status explainFault(const wire::Hello &last) const;
  absl::Status admitInstrumentation(const WorkerSite &site);
  void findLibraries();

  WorkerProgram program;
  std::optional<JobFolder> folder;
  pid_t pid = 0;
  wire::Hello hello;
  bool unconfined = false;
  /// The file that it runs, even if a new build has since taken the path.
  FileDescriptor executable;
  Mutex fingerprintMutex;
  std::string fingerprint ABSL_GUARDED_BY(fingerprintMutex);
  std::vector<std::string> files;
  std::string stampAtStart;
  /// Keeps the messages of two threads apart.
  Mutex sendMutex;
  Channel channel;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_WORKERPROCESS_H
