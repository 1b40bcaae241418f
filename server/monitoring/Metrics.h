//===- Metrics.h - What the server counts for Prometheus --------*- C++ -*-===//

#ifndef MLIRD_SERVER_MONITORING_METRICS_H
#define MLIRD_SERVER_MONITORING_METRICS_H

#include "server/cache/Cache.h"
#include "server/store/FileStore.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

namespace mlird::server {

/// Safe to use from any thread.
class Metrics {
public:
  /// What other parts count for themselves, as it stands at a scrape.
  struct Readings {
    v1::JobCounts jobs;
    CacheStatistics cache;
    FileStore::Usage store;
    unsigned warmWorkers;
    bool isReady;
  };

  static constexpr char contentType[] =
      "text/plain; version=0.0.4; charset=utf-8";

  Metrics();

  /// `outcome` becomes a label, so it is never a client's text.
  void countCall(const std::string &outcome) {
    calls.Add({{"outcome", outcome}}).Increment();
  }
  /// Only the most recently used builds keep their series, since a farm gets a
  /// new one with each commit.
  void countToolchainJob(const std::string &name, const std::string &build);
  void countReceived(uint64_t bytes) { receivedBytes.Increment(bytes); }
  void countSent(uint64_t bytes) { sentBytes.Increment(bytes); }
  void observeWait(double milliseconds) { wait.Observe(milliseconds / 1000); }
  void observeRun(double milliseconds) { run.Observe(milliseconds / 1000); }
  void observePeakMemory(uint64_t bytes) { peakMemory.Observe(bytes); }

  /// Gives Prometheus's text format.
  std::string render(const Readings &readings) const;

private:
  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter> &calls, &toolchainJobs;
  prometheus::Counter &receivedBytes, &sentBytes;
  prometheus::Histogram &wait, &run, &peakMemory;
  Mutex mutex;
  LruMap<prometheus::Counter *> toolchainSeries ABSL_GUARDED_BY(mutex){100};
};

} // namespace mlird::server

#endif // MLIRD_SERVER_MONITORING_METRICS_H
