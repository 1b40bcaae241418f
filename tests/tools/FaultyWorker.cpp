//===- FaultyWorker.cpp - A worker whose passes misbehave -----------------===//

// For tests and the soak only. `fault{kind=KIND}` does the damage, on each
// function. `probe{call=CALL target=TARGET}` tries something that the sandbox
// should stop, on a target that the test made, and remarks on how it went.

#include "mlird/Worker.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"

#include <arpa/inet.h>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>

using namespace mlir;

static constexpr int descriptorsToTry = 256;

static int recurse(int depth) {
  volatile char frame[256] = {};
  return depth == INT_MAX ? 0 : recurse(depth + 1) + frame[depth % 256];
}

/// Writes to each socket that the job holds.
static void sendToServer(StringRef bytes) {
  struct stat info;
  for (int number = 0; number < descriptorsToTry; ++number)
    if (fstat(number, &info) == 0 && S_ISSOCK(info.st_mode))
      write(number, bytes.data(), bytes.size());
}

static void segfault() { *reinterpret_cast<volatile int *>(8) = 1; }

/// Keeps the optimizer from dropping an allocation or a store.
template <typename T>
static void keep(const T &value) {
  asm volatile("" : : "r"(&value) : "memory");
}

static void hang() {
  for (;;)
    sleep(1);
}

namespace {
struct FaultPass : PassWrapper<FaultPass, OperationPass<func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultPass)
  FaultPass() = default;
  FaultPass(const FaultPass &other) : PassWrapper(other) {}
  StringRef getArgument() const override { return "fault"; }
  void runOnOperation() override;

  Option<std::string> kind{*this, "kind"};
  Option<unsigned> amount{*this, "amount"};
};

struct ProbePass : PassWrapper<ProbePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ProbePass)
  ProbePass() = default;
  ProbePass(const ProbePass &other) : PassWrapper(other) {}
  StringRef getArgument() const override { return "probe"; }
  void runOnOperation() override;

  Option<std::string> call{*this, "call"};
  Option<std::string> target{*this, "target"};
};
} // namespace

void FaultPass::runOnOperation() {
  using namespace std::literals;
  auto repeat = [&](auto action) {
    for (unsigned i = 0; i < amount; ++i)
      action(i);
  };
  const std::string kibibyte(1024, 'x');
  const std::map<std::string, std::function<void()>> faults = {
      {"abort", [] { abort(); }},
      {"segfault", segfault},
      {"segfault-on-quotient",
       [&] {
         // Only for a / (b * c), so that there is something to reduce to.
         getOperation().walk([](arith::DivSIOp quotient) {
           if (quotient.getRhs().getDefiningOp<arith::MulIOp>())
             segfault();
         });
       }},
      {"fatal", [] { llvm::report_fatal_error("the fault's last words"); }},
      {"exit", [] { exit(0); }},
      {"fail", [&] { signalPassFailure(); }},
      {"error",
       [&] {
         getOperation().emitError("x");
         signalPassFailure();
       }},
      {"rename", [&] { getOperation().setName("renamed"); }},
      {"drop-uses", [&] { getOperation().front().front().dropAllUses(); }},
      {"change-type",
       [&] {
         getOperation().walk([](arith::AddIOp sum) {
           sum.getResult().setType(IndexType::get(sum.getContext()));
         });
       }},
      {"hang", hang},
      {"sleep", [&] { std::this_thread::sleep_for(amount * 1ms); }},
      {"recurse", [] { recurse(0); }},
      {"allocate",
       [&] {
         std::vector<std::string> kept;
         repeat([&](unsigned) { kept.emplace_back(1 << 20, 'x'); });
       }},
      {"allocate-at-once",
       [&] { keep(std::string(size_t(amount) << 20, 'x')); }},
      {"grow-list",
       [&] {
         SmallVector<int64_t> list;
         repeat([&](unsigned) { list.append(1 << 17, 1); });
         keep(list);
       }},
      {"unchecked-malloc",
       [&] {
         *static_cast<volatile char *>(malloc(size_t(amount) << 20)) = 1;
       }},
      {"senseless-list", [] { keep(SmallVector<int64_t>(UINT32_MAX / 2)); }},
      {"negative-size",
       [&] { keep(std::make_unique<char[]>(-size_t(amount))); }},
      {"segfault-after-enomem",
       [] { errno = ENOMEM, keep(errno), segfault(); }},
      {"warn",
       [&] {
         repeat([&](unsigned) { getOperation().emitWarning(kibibyte); });
       }},
      {"print", [&] { repeat([&](unsigned) { llvm::errs() << kibibyte; }); }},
      {"threads",
       [&] {
         getOperation().emitRemark()
             << getContext().getNumThreads() << " threads";
       }},
      {"litter",
       [&] {
         for (unsigned i = 0;; ++i) {
           std::error_code error;
           llvm::raw_fd_ostream(std::to_string(i), error) << kibibyte;
           std::this_thread::sleep_for(100us);
         }
       }},
      {"garbage", [] { sendToServer("\x02\0\0\0\xff\xff"sv), hang(); }},
      {"half-frame", [] { sendToServer("\x40\0\0\0\x0a"sv), hang(); }},
      // JobEvent{done{output_size: 100}}, with no output written.
      {"lie", [] { sendToServer("\x04\0\0\0\x12\x02\x10\x64"sv), hang(); }},
  };
  faults.at(kind)();
}

/// Whether a descriptor that the job holds is a socket beyond its own one.
static bool holdsSecondSocket() {
  int sockets = 0;
  struct stat info;
  for (int number = 0; number < descriptorsToTry; ++number)
    sockets += fstat(number, &info) == 0 && S_ISSOCK(info.st_mode);
  return sockets > 1;
}

template <typename Address>
static bool connectTo(int family, const Address &address) {
  return connect(socket(family, SOCK_STREAM, 0),
                 reinterpret_cast<const sockaddr *>(&address),
                 sizeof address) == 0;
}

void ProbePass::runOnOperation() {
  const char *path = target.c_str();
  int number = std::atoi(path);
  // The system call itself, which goes around the worker's redirection.
  auto opens = [&](int flags) {
    return syscall(SYS_openat, AT_FDCWD, path, flags, 0600) >= 0;
  };
  struct stat info;
  char byte;
  iovec span = {&byte, 1};
  const std::map<std::string, std::function<bool()>> probes = {
      {"read", [&] { return opens(O_RDONLY); }},
      {"write", [&] { return opens(O_WRONLY); }},
      {"create", [&] { return opens(O_WRONLY | O_CREAT); }},
      {"truncate", [&] { return opens(O_RDONLY | O_TRUNC); }},
      {"path", [&] { return opens(O_PATH); }},
      {"mode-3", [&] { return opens(O_ACCMODE); }},
      {"stream", [&] { return std::ifstream(path).is_open(); }},
      {"redirected", [&] { return open(path, O_RDONLY) >= 0; }},
      {"stat", [&] { return fstatat(AT_FDCWD, path, &info, 0) == 0; }},
      {"unlink", [&] { return unlinkat(AT_FDCWD, path, 0) == 0; }},
      {"chmod", [&] { return chmod(path, 0777) == 0; }},
      {"symlink", [&] { return symlink(path, "link") == 0; }},
      {"exec", [&] { return execl(path, path, nullptr) == 0; }},
      {"fork", [] { return fork() >= 0; }},
      {"tcp",
       [&] {
         return connectTo(
             AF_INET,
             sockaddr_in{AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}});
       }},
      {"unix",
       [&] {
         sockaddr_un address = {AF_UNIX};
         target.copy(address.sun_path, sizeof address.sun_path - 1);
         return connectTo(AF_UNIX, address);
       }},
      {"kill", [&] { return kill(number, SIGTERM) == 0; }},
      {"tgkill", [&] { return tgkill(number, number, SIGTERM) == 0; }},
      {"ptrace", [&] { return ptrace(PTRACE_SEIZE, number, 0, 0) == 0; }},
      {"peek",
       [&] {
         return process_vm_readv(number, &span, 1, &span, 1, 0) == 1 ||
                errno == EFAULT;
       }},
      {"pidfd", [&] { return syscall(SYS_pidfd_open, number, 0) >= 0; }},
      {"getenv", [&] { return getenv(path) != nullptr; }},
      {"sockets", holdsSecondSocket},
      {"share",
       [] {
         return mmap(nullptr, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
                     0) != MAP_FAILED;
       }},
      {"rlimit",
       [] {
         rlimit limit;
         return getrlimit(RLIMIT_DATA, &limit) == 0 &&
                setrlimit(RLIMIT_DATA, &limit) == 0;
       }},
  };
  getOperation().emitRemark(probes.at(call)() ? "allowed" : "denied");
}

/// Copies its input. Its flag has the name of one of mlir-opt's.
static void registerEcho() {
  static llvm::cl::opt<std::string> fault("verify-each");
  TranslateRegistration echo("echo", "Copy the input",
                             [](const std::shared_ptr<llvm::SourceMgr> &sources,
                                raw_ostream &output, MLIRContext *) {
                               output
                                   << sources->getMemoryBuffer(1)->getBuffer();
                               output.flush();
                               if (fault == "segfault")
                                 segfault();
                               if (fault == "allocate")
                                 keep(std::vector<char>(size_t(1) << 40));
                               if (fault == "print")
                                 llvm::outs() << "printed\n";
                               return success();
                             });
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect>();
  registerCanonicalizerPass();
  registerCSEPass();
  PassRegistration<FaultPass>();
  PassRegistration<ProbePass>();
  return mlird::workerMain(argc, argv, registry, {}, {}, registerEcho);
}
