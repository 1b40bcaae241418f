//===- Metrics.cpp - What the server counts for Prometheus ----------------===//

#include "server/monitoring/Metrics.h"

#include <prometheus/gauge.h>
#include <prometheus/text_serializer.h>

using namespace mlird;
using namespace mlird::server;
using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;
using prometheus::Registry;

static Family<Counter> &addCounters(Registry &registry, const char *name,
                                    const char *help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

static void addGauge(Registry &registry, const char *name, const char *help,
                     double value) {
  prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({}).Set(
      value);
}

static Histogram &addHistogram(Registry &registry, const char *name,
                               const char *help,
                               const Histogram::BucketBoundaries &buckets) {
  return prometheus::BuildHistogram()
      .Name(name)
      .Help(help)
      .Register(registry)
      .Add({}, buckets);
}

static Histogram::BucketBoundaries getTimeBuckets() {
  return {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5,
          1,     2.5,    5,     10,   30,    60,   120, 300,  1000};
}

static Histogram::BucketBoundaries getMemoryBuckets() {
  Histogram::BucketBoundaries buckets;
  for (uint64_t size = 16 << 20; size <= 64ull << 30; size *= 2)
    buckets.push_back(size);
  return buckets;
}

Metrics::Metrics()
    : calls(addCounters(registry, "mlird_jobs_total",
                        "Compile calls that have ended, cached or not.")),
      toolchainJobs(addCounters(registry, "mlird_toolchain_jobs_total",
                                "Compile calls that a toolchain has served.")),
      receivedBytes(addCounters(registry, "mlird_received_bytes_total",
                                "The size of compile requests.")
                        .Add({})),
      sentBytes(addCounters(registry, "mlird_sent_bytes_total",
                            "The size of compile replies.")
                    .Add({})),
      wait(addHistogram(registry, "mlird_job_wait_seconds",
                        "How long jobs waited for a worker.",
                        getTimeBuckets())),
      run(addHistogram(registry, "mlird_job_run_seconds", "How long jobs ran.",
                       getTimeBuckets())),
      peakMemory(addHistogram(registry, "mlird_job_peak_memory_bytes",
                              "The largest resident size of each job.",
                              getMemoryBuckets())) {
  // rate() would miss the first event of a series that begins at one.
  for (const char *outcome :
       {"ok", "error", "crash", "limit", "unavailable", "cancelled",
        "invalid_argument", "unauthenticated", "not_found"})
    calls.Add({{"outcome", outcome}});
}

void Metrics::countToolchainJob(const std::string &name,
                                const std::string &build) {
  std::string key = name + " " + build;
  MutexLock lock(mutex);
  if (!toolchainSeries.find(key))
    for (const auto &dropped : toolchainSeries.insert(
             {key, &toolchainJobs.Add({{"toolchain", name}, {"build", build}}),
              1}))
      toolchainJobs.Remove(dropped.value);
  (*toolchainSeries.find(key))->Increment();
}

static void addReadings(Registry &registry, const Metrics::Readings &readings) {
  addGauge(registry, "mlird_queue_length", "Jobs that wait for a worker.",
           readings.jobs.queued());
  addGauge(registry, "mlird_jobs_running", "Jobs that run now.",
           readings.jobs.running());
  addGauge(registry, "mlird_workers", "How many jobs can run at once.",
           readings.jobs.workers());
  addGauge(registry, "mlird_ready", "Whether the server takes jobs.",
           readings.isReady);
  addGauge(registry, "mlird_warm_workers",
           "Worker programs that are kept running.", readings.warmWorkers);

  const FileStore::Usage &store = readings.store;
  addGauge(registry, "mlird_stored_workers", "Uploaded workers on disk.",
           store.workers);
  addGauge(registry, "mlird_stored_files", "Large input files on disk.",
           store.inputs);
  addGauge(registry, "mlird_stored_bytes", "The size of both.", store.bytes);
  addCounters(registry, "mlird_worker_uploads_total",
              "Workers that were stored.")
      .Add({})
      .Increment(store.workerUploads);
  addCounters(registry, "mlird_file_uploads_total",
              "Large input files that were stored.")
      .Add({})
      .Increment(store.inputUploads);

  const CacheStatistics &cache = readings.cache;
  Family<Counter> &hits =
      addCounters(registry, "mlird_cache_hits_total",
                  "Requests that were answered without a job of their own.");
  hits.Add({{"tier", "memory"}}).Increment(cache.memoryHits);
  hits.Add({{"tier", "disk"}}).Increment(cache.diskHits);
  hits.Add({{"tier", "redis"}}).Increment(cache.redisHits);
  addCounters(registry, "mlird_cache_misses_total",
              "Requests that looked in the cache and had to run.")
      .Add({})
      .Increment(cache.misses);
  addCounters(registry, "mlird_redis_errors_total",
              "Failed connections and commands, and unreadable entries.")
      .Add({})
      .Increment(cache.redisErrors);
}

std::string Metrics::render(const Readings &readings) const {
  Registry present;
  addReadings(present, readings);
  prometheus::TextSerializer serializer;
  return serializer.Serialize(registry.Collect()) +
         serializer.Serialize(present.Collect());
}
