//===- Server.cpp - Puts the server together and runs it ------------------===//

#include "server/Server.h"

#include "proto/Grpc.h"
#include "proto/Protocol.h"
#include "server/metrics/HttpServer.h"
#include "server/rpc/CompilerService.h"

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
} // namespace

static void prepareProcess() {
  startGrpc();
  std::signal(SIGPIPE, SIG_IGN);
  // A cache entry that cannot be written is only a miss.
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC never accepts again once it has run out of descriptors.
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
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS,
                             2 * keepaliveMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
      keepaliveMilliseconds / 3);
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
       CompilerService &service, std::atomic<bool> &isListening) {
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
  isListening = true;
  spdlog::info("listening on {} with {} workers", address,
               options.queue.workers);
  return server;
}

/// Gives null if `address` is empty.
static absl::StatusOr<std::unique_ptr<HttpServer>>
serveHttp(const std::string &address, const Backend &backend,
          const std::atomic<bool> &isListening) {
  if (address.empty())
    return nullptr;
  auto findObstacle = [&]() -> const char * {
    if (!isListening)
      return "starting\n";
    if (backend.scheduler.isClosed())
      return "draining\n";
    if (!backend.supervisor.getWorker())
      return "no worker\n";
    return backend.supervisor.canStartJobs() ? nullptr : "cannot start jobs\n";
  };
  using Page = HttpServer::Page;
  HttpServer::Routes routes;
  routes["/livez"] = [] { return Page{200, "ok\n"}; };
  routes["/readyz"] = [=] {
    const char *obstacle = findObstacle();
    return obstacle ? Page{503, obstacle} : Page{200, "ok\n"};
  };
  routes["/metrics"] = [findObstacle, &backend] {
    Metrics::Readings readings = {backend.scheduler.getCounts(),
                                  backend.cache.getStatistics(),
                                  /*isReady=*/!findObstacle()};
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

static void announceWorker(const wire::Hello &hello) {
  spdlog::info("the worker has LLVM {}, build {}",
               hello.toolchain().llvm_version(), hello.toolchain().build_id());
  if (hello.sandbox().landlock_abi() == 0)
    spdlog::warn("the kernel lacks Landlock: jobs open no files, and requests "
                 "that need one are refused");
}

absl::Status server::runServer(const Options &options) {
  StopSignals stopSignals;
  prepareProcess();
  MLIRD_ASSIGN_OR_RETURN(auto credentials, prepareToListen(options.listen));
  MLIRD_ASSIGN_OR_RETURN(auto tokens, loadTokens(options.listen.tokenFile));
  MLIRD_ASSIGN_OR_RETURN(auto redis, RedisCache::open(options.redis));
  MLIRD_ASSIGN_OR_RETURN(
      auto supervisor,
      Supervisor::start({options.workerProgram, options.workDir, options.limits,
                         /*spareJobs=*/options.queue.workers}));
  if (auto worker = supervisor->getWorker())
    announceWorker(worker->getHello());
  Cache cache(options.cacheMemoryBytes, openDiskCache(options),
              std::move(redis));
  Scheduler scheduler(options.queue);
  StallWatch stalls{seconds(options.stallSeconds)};
  Metrics metrics;
  Backend backend = {options.limits, scheduler, cache,
                     *supervisor,    metrics,   options.cores};
  CompilerService service(backend, tokens.get(), stalls);
  std::atomic<bool> isListening = false;
  // It outlives the gRPC server, so probes are answered throughout the drain.
  MLIRD_ASSIGN_OR_RETURN(auto http,
                         serveHttp(options.httpAddress, backend, isListening));
  MLIRD_ASSIGN_OR_RETURN(auto server,
                         listen(options, credentials, service, isListening));

  auto setHealth = [&](bool serving) {
    for (const char *name : {"", v1::Compiler::service_full_name()})
      server->GetHealthCheckService()->SetServingStatus(name, serving);
  };
  supervisor->setListener(setHealth);

  auto hasIdledOut = [&] {
    return options.idleExitSeconds != 0 &&
           scheduler.getIdleTime() >= seconds(options.idleExitSeconds);
  };
  absl::Status tokenFileStatus;
  while (!stopSignals.arrivesWithin(500ms) && !hasIdledOut()) {
    stalls.cancelStalledCalls();
    absl::Status status = tokens ? tokens->reload() : absl::OkStatus();
    if (std::exchange(tokenFileStatus, status) != status && !status.ok())
      spdlog::warn("{}", messageOf(status));
  }

  spdlog::info("draining");
  scheduler.close();
  supervisor->setListener(nullptr);
  setHealth(false);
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
