//===- CompileCall.h - The way of one request -------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_COMPILECALL_H
#define MLIRD_SERVER_RPC_COMPILECALL_H

#include "server/cache/Cache.h"
#include "server/monitoring/Log.h"
#include "server/monitoring/Metrics.h"
#include "server/rpc/Peer.h"
#include "server/scheduling/Scheduler.h"
#include "server/toolchains/Toolchains.h"
#include "support/Stopwatch.h"

namespace mlird::server {

/// What all calls share.
struct Backend {
  const Limits &limits;
  Scheduler &scheduler;
  Cache &cache;
  FileStore &store;
  Toolchains &toolchains;
  Metrics &metrics;
  /// The most threads that one job can put to use.
  unsigned cores;

  /// Says why the server takes no jobs, or gives null if it does.
  const char *findObstacle() const;
};

/// The word for a call that could not be served, in logs and metrics.
std::string getFailureName(absl::StatusCode code);

/// Takes a request through admission, upload, the cache, the queue and a job.
/// It knows nothing of gRPC. For one thread.
class CompileCall {
public:
  CompileCall(const Backend &backend, std::string requestId, Caller caller,
              CancelCheck isCancelled);

  /// An error means that the call could not be served. The reply counts against
  /// the queue for as long as this object lives.
  absl::Status run(const Peer &peer);

  // These are for after `run` has succeeded.
  const Reply &getReply() const { return *reply; }
  const v1::CompileResult &getResult() const { return result; }

  /// Replaces the reply with one whose outcome is a limit.
  void refuse(ErrorCode code, const std::string &message);

  /// Writes the call's one line, which holds nothing of the module, and counts
  /// it for its toolchain.
  void log(const absl::Status &status) const;

private:
  /// A call that waits for another's upload or job can lose its place too.
  bool mustLeave() const;
  absl::Status admit(const v1::CompileRequest &first);
  /// Gives nothing if it has refused the request.
  absl::StatusOr<std::optional<Request>> upload(const Peer &peer);
  absl::StatusOr<Reply> runJob(const Request &request,
                               const CancelCheck &shouldStop);
  absl::StatusOr<Cache::Answer> answer(Request &request);
  void setReply(Cache::Answer answer);

  const Backend &backend;
  const std::string requestId;
  const Caller caller;
  const CancelCheck isCancelled;
  const Stopwatch sinceStart;
  std::unique_ptr<Scheduler::Ticket> ticket;
  std::optional<ChosenToolchain> toolchain;
  v1::Timings timings;
  std::shared_ptr<const Reply> reply;
  v1::CompileResult result;
  std::string user, inputName, pipeline;
  uint64_t receivedBytes = 0;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_COMPILECALL_H
