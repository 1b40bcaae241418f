//===- Startup.cpp - Starting a client's process --------------------------===//

#include "client/common/Startup.h"

#include <grpc/event_engine/event_engine.h>
#include <grpcpp/version_info.h>

#include <malloc.h>
#include <mutex>

// The interface is experimental, and differs in other releases.
#if GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR == 51
using namespace grpc_event_engine::experimental;

namespace {
/// Makes gRPC's own engine on first use. That starts at least four threads,
/// which a call that connects at once never needs.
class LazyEventEngine : public EventEngine {
public:
  absl::StatusOr<std::unique_ptr<Listener>>
  CreateListener(Listener::AcceptCallback onAccept,
                 absl::AnyInvocable<void(absl::Status)> onShutdown,
                 const EndpointConfig &config,
                 std::unique_ptr<MemoryAllocatorFactory> allocators) override {
    return get().CreateListener(std::move(onAccept), std::move(onShutdown),
                                config, std::move(allocators));
  }
  ConnectionHandle Connect(OnConnectCallback onConnect,
                           const ResolvedAddress &address,
                           const EndpointConfig &config,
                           MemoryAllocator allocator,
                           Duration timeout) override {
    return get().Connect(std::move(onConnect), address, config,
                         std::move(allocator), timeout);
  }
  bool CancelConnect(ConnectionHandle handle) override {
    return get().CancelConnect(handle);
  }
  bool IsWorkerThread() override { return get().IsWorkerThread(); }
  std::unique_ptr<DNSResolver>
  GetDNSResolver(const DNSResolver::ResolverOptions &options) override {
    return get().GetDNSResolver(options);
  }
  void Run(Closure *closure) override { get().Run(closure); }
  void Run(absl::AnyInvocable<void()> closure) override {
    get().Run(std::move(closure));
  }
  TaskHandle RunAfter(Duration delay, Closure *closure) override {
    return get().RunAfter(delay, closure);
  }
  TaskHandle RunAfter(Duration delay,
                      absl::AnyInvocable<void()> closure) override {
    return get().RunAfter(delay, std::move(closure));
  }
  bool Cancel(TaskHandle handle) override { return get().Cancel(handle); }

private:
  EventEngine &get() {
    std::call_once(created, [&] {
      // gRPC shares this engine while it lives, so no thread is in the factory.
      EventEngineFactoryReset();
      engine = CreateEventEngine();
    });
    return *engine;
  }

  std::once_flag created;
  std::shared_ptr<EventEngine> engine;
};
} // namespace

static void deferEventEngine() {
  SetEventEngineFactory([] { return std::make_unique<LazyEventEngine>(); });
}
#else
static void deferEventEngine() {}
#endif

void mlird::client::tuneForShortRun() {
  // Otherwise each of gRPC's threads maps a heap of its own.
  mallopt(M_ARENA_MAX, 1);
  deferEventEngine();
}
