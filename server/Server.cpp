//===- Server.cpp - Puts the server together and runs it ------------------===//

#include "server/Server.h"

#include "proto/Grpc.h"
#include "proto/Protocol.h"
#include "server/monitoring/HttpServer.h"
#include "server/rpc/CompilerService.h"
#include "support/Mutex.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <sys/resource.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;
using std::chrono::seconds;

namespace {
/// Turns SIGTERM and SIGINT into something to wait for.
class StopSignals {
public:
  StopSignals() {
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  }

  bool arrivesWithin(std::chrono::nanoseconds time) const {
    timespec timeout = {0, time.count()};
    return sigtimedwait(&signals, nullptr, &timeout) > 0;
  }

private:
  sigset_t signals;
};

/// One answer for /readyz, the metrics and gRPC's health. Safe to use from any
/// thread.
class Readiness {
public:
  explicit Readiness(const Backend &backend) : backend(backend) {}

  /// Null while the server does not listen.
  void setHealthService(grpc::HealthCheckServiceInterface *service) {
    MutexLock lock(mutex);
    health = service;
  }

  /// Says why the server is not ready, or gives null, and tells gRPC.
  const char *check() {
    MutexLock lock(mutex);
    if (!health)
      return backend.scheduler.isClosed() ? "draining" : "starting";
    const char *obstacle = backend.findObstacle();
    if (std::exchange(wasReady, !obstacle) != !obstacle)
      for (const char *name : {"", v1::Compiler::service_full_name()})
        health->SetServingStatus(name, !obstacle);
    return obstacle;
  }

private:
  const Backend &backend;
  Mutex mutex;
  grpc::HealthCheckServiceInterface *health ABSL_GUARDED_BY(mutex) = nullptr;
  std::optional<bool> wasReady ABSL_GUARDED_BY(mutex);
};
} // namespace

static void prepareProcess() {
  startGrpc();
  keepBuffersOfPieces();
  std::signal(SIGPIPE, SIG_IGN);
  // It is how other servers are told to reload. This one needs no telling.
  std::signal(SIGHUP, SIG_IGN);
  // A cache entry that cannot be written is only a miss.
  std::signal(SIGXFSZ, SIG_IGN);
  // Each job takes a dozen descriptors.
  rlimit descriptors;
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
}

static void configureTransport(grpc::ServerBuilder &builder,
                               const Options &options) {
  builder.SetMaxReceiveMessageSize(maxMessageSize);
  // gRPC inflates a message whole before it looks at the size.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  // Otherwise a second server could share the port unnoticed.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Pings find a client that vanished, whose job would run on.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
      keepaliveMilliseconds / 2);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 300'000);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);

  // Each call has a thread. The spare ones answer "busy" and health checks.
  constexpr int spareThreads = 256;
  grpc::ResourceQuota quota;
  quota.SetMaxThreads(options.queue.workers + options.queue.maxQueueJobs +
                      spareThreads);
  builder.SetResourceQuota(quota);
  // Threads beyond this number end after each call and are started again.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS,
                              2 * options.queue.workers + 2);
}

static absl::StatusOr<std::unique_ptr<grpc::Server>>
listen(const Options &options,
       const std::shared_ptr<grpc::ServerCredentials> &credentials,
       CompilerService &service, Readiness &readiness) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  configureTransport(builder, options);
  std::string address = options.listen.address;
  int port = 0;
  builder.AddListeningPort(address, credentials, &port);
  builder.RegisterService(&service);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server)
    return absl::UnavailableError("cannot listen on " + address);
  if (address.ends_with(":0"))
    address.replace(address.size() - 1, 1, absl::StrCat(port));
  readiness.setHealthService(server->GetHealthCheckService());
  readiness.check();
  spdlog::info("listening on {} with {} workers", address,
               options.queue.workers);
  return server;
}

/// Gives null if `address` is empty.
static absl::StatusOr<std::unique_ptr<HttpServer>>
serveHttp(const std::string &address, const Backend &backend,
          Readiness &readiness) {
  if (address.empty())
    return nullptr;
  using Page = HttpServer::Page;
  HttpServer::Routes routes;
  routes["/livez"] = [] { return Page{200, "ok\n"}; };
  routes["/readyz"] = [&readiness] {
    const char *obstacle = readiness.check();
    return obstacle ? Page{503, absl::StrCat(obstacle, "\n")}
                    : Page{200, "ok\n"};
  };
  routes["/metrics"] = [&readiness, &backend] {
    Metrics::Readings readings = {
        backend.scheduler.getCounts(), backend.cache.getStatistics(),
        backend.store.getUsage(), backend.toolchains.countWarm(),
        /*isReady=*/!readiness.check()};
    return Page{200, backend.metrics.render(readings), Metrics::contentType};
  };
  MLIRD_ASSIGN_OR_RETURN(auto http,
                         HttpServer::start(address, std::move(routes)));
  spdlog::info("serving HTTP on {}", http->getAddress());
  return http;
}

static absl::StatusOr<std::unique_ptr<Tokens>>
loadTokens(const std::string &path) {
  if (path.empty())
    return nullptr;
  auto tokens = std::make_unique<Tokens>(path);
  MLIRD_RETURN_IF_ERROR(tokens->reload());
  if (tokens->empty())
    return absl::InvalidArgumentError("'" + path + "' holds no token");
  return tokens;
}

/// A server without its cache on disk is slower, but still right.
static std::unique_ptr<DiskCache> openDiskCache(const Options &options) {
  if (options.cacheDir.empty())
    return nullptr;
  auto disk = DiskCache::open(options.cacheDir, options.cacheDiskBytes);
  if (disk.ok())
    return *std::move(disk);
  spdlog::warn("{}; caching in memory only", messageOf(disk.status()));
  return nullptr;
}

absl::Status server::runServer(const Options &options) {
  StopSignals stopSignals;
  prepareProcess();
  MLIRD_ASSIGN_OR_RETURN(auto credentials, prepareToListen(options.listen));
  MLIRD_ASSIGN_OR_RETURN(auto tokens, loadTokens(options.listen.tokenFile));
  MLIRD_ASSIGN_OR_RETURN(auto redis, RedisCache::open(options.redis));
  WorkerSite site = {options.workDir, /*remakesWorkDir=*/options.isPrivate,
                     options.limits.stack.value, options.cores};
  // The socket of a private server is in a folder that only its user can enter.
  site.freesInstrumentedWorkers =
      options.isPrivate && options.listen.address.starts_with("unix:");
  MLIRD_ASSIGN_OR_RETURN(auto store,
                         FileStore::open(options.store, options.workDir));
  MLIRD_ASSIGN_OR_RETURN(
      auto toolchains,
      Toolchains::start(
          options.toolchains,
          {site, options.limits,
           /*spareJobs=*/options.queue.workers,
           /*spareAllotment=*/options.limits.allot(options.queue.getShare())},
          *store));
  Cache cache(options.cacheMemoryBytes, openDiskCache(options),
              std::move(redis));
  Scheduler scheduler(options.queue);
  StallWatch stalls{seconds(options.stallSeconds)};
  Metrics metrics;
  Backend backend = {options.limits, scheduler, cache,        *store,
                     *toolchains,    metrics,   options.cores};
  CompilerService service(backend, tokens.get(), stalls);
  Readiness readiness(backend);
  // It outlives the gRPC server, so probes are answered throughout the drain.
  MLIRD_ASSIGN_OR_RETURN(auto http,
                         serveHttp(options.httpAddress, backend, readiness));
  MLIRD_ASSIGN_OR_RETURN(auto server,
                         listen(options, credentials, service, readiness));

  auto hasIdledOut = [&] {
    return options.idleExitSeconds != 0 &&
           scheduler.getIdleTime() >= seconds(options.idleExitSeconds);
  };
  absl::Status tokenFileStatus;
  while (!stopSignals.arrivesWithin(500ms) && !hasIdledOut()) {
    stalls.cancelStalledCalls();
    toolchains->expire();
    store->expire();
    readiness.check();
    absl::Status status = tokens ? tokens->reload() : absl::OkStatus();
    if (std::exchange(tokenFileStatus, status) != status && !status.ok())
      spdlog::warn("{}", messageOf(status));
  }

  spdlog::info("draining");
  scheduler.close();
  readiness.check();
  readiness.setHealthService(nullptr);
  // A second signal ends the wait.
  Stopwatch draining;
  while (!scheduler.getIdleTime() &&
         draining.milliseconds() < 1000.0 * options.drainSeconds &&
         !stopSignals.arrivesWithin(10ms))
    stalls.cancelStalledCalls();
  // The moment lets the last replies leave. Then calls are cancelled.
  server->Shutdown(std::chrono::system_clock::now() + 500ms);
  return absl::OkStatus();
}
