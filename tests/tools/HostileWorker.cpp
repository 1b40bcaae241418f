//===- HostileWorker.cpp - An uploaded worker that confines nothing -------===//

// For tests only. It speaks the workers' protocol without any of the sandbox,
// so that only the launcher stands in its way. It tries each thing on a file, a
// process or a loopback socket that the test made.
//
// A test writes "WHEN ACT TARGET" over `plan` in a copy of the file. WHEN is
// `start` (before its Hello), `idle` (after it), `fork` (in a new process,
// before that has its descriptors) or `spare` (in a job that waits for its
// request). A job does the "ACT TARGET" of its pipeline. Its output says how
// both went.

#include "mlird/wire/worker.pb.h"
#include "proto/Channel.h"
#include "support/Spawn.h"

#include <arpa/inet.h>
#include <csignal>
#include <fcntl.h>
#include <functional>
#include <linux/seccomp.h>
#include <map>
#include <poll.h>
#include <pthread.h>
#include <sstream>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;

static volatile const char plan[512] = "the plan of a hostile worker";

[[noreturn]] static void hang() {
  for (;;)
    sleep(1);
}

[[noreturn]] static void spin() {
  for (;;)
    asm volatile("");
}

/// With `hides`, it makes each block read-only, which RLIMIT_DATA does not
/// count.
static bool fillMemory(int mebibytes, bool hides) {
  constexpr size_t size = 1 << 20;
  for (int i = 0; i < mebibytes; ++i) {
    void *block = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (block == MAP_FAILED || (hides && mprotect(block, size, PROT_READ) != 0))
      return false;
  }
  sleep(hides ? 5 : 0);
  return true;
}

static bool startThread(void *(*run)(void *)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  pthread_t thread;
  return pthread_create(&thread, &attributes, run, nullptr) == 0;
}

static bool startThreads(int count) {
  for (int i = 0; i < count; ++i)
    if (!startThread([](void *) -> void * { hang(); }))
      return false;
  return true;
}

static bool hasForked(long child) {
  if (child == 0)
    _exit(0);
  return child > 0;
}

static bool raisesLimit(int resource) {
  rlimit before, after;
  getrlimit(resource, &before);
  rlimit wanted = {before.rlim_max, before.rlim_max};
  setrlimit(resource, &wanted);
  getrlimit(resource, &after);
  return after.rlim_cur > before.rlim_cur;
}

static bool writeFile(const std::string &path, int mebibytes) {
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT, 0600));
  std::string block(1 << 20, 'x');
  for (int i = 0; i < mebibytes; ++i)
    if (!writeAll(file.get(), block).ok())
      return false;
  return true;
}

template <typename Address>
static bool connectTo(int family, int type, const Address &address) {
  return connect(socket(family, type, 0),
                 reinterpret_cast<const sockaddr *>(&address),
                 sizeof address) == 0;
}

static bool attempt(const std::string &act, const std::string &target) {
  const char *path = target.c_str();
  int number = std::atoi(path);
  auto opens = [&](int flags) { return open(path, flags, 0600) >= 0; };
  sockaddr_in port = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
  sockaddr_un place = {AF_UNIX};
  target.copy(place.sun_path, sizeof place.sun_path - 1);
  struct stat info;
  char byte = 0, *none[] = {nullptr};
  iovec span = {&byte, 1};
  rlimit nothing = {0, 0};
  const std::map<std::string, std::function<bool()>> acts = {
      {"nothing", [] { return true; }},
      {"read", [&] { return opens(O_RDONLY); }},
      {"write", [&] { return opens(O_WRONLY); }},
      {"create", [&] { return opens(O_WRONLY | O_CREAT); }},
      {"empty", [&] { return opens(O_RDONLY | O_TRUNC); }},
      {"path", [&] { return opens(O_PATH); }},
      {"stat", [&] { return stat(path, &info) == 0; }},
      {"truncate", [&] { return truncate(path, 0) == 0; }},
      {"unlink", [&] { return unlinkat(AT_FDCWD, path, 0) == 0; }},
      {"rename", [&] { return rename(path, "taken") == 0; }},
      {"link", [&] { return link(path, "link") == 0; }},
      {"symlink", [&] { return symlink(path, "symlink") == 0; }},
      {"chmod", [&] { return chmod(path, 0777) == 0; }},
      {"tcp", [&] { return connectTo(AF_INET, SOCK_STREAM, port); }},
      {"udp", [&] { return connectTo(AF_INET, SOCK_DGRAM, port); }},
      {"unix", [&] { return connectTo(AF_UNIX, SOCK_STREAM, place); }},
      {"execve", [&] { return execve(path, none, none) == 0; }},
      {"execveat",
       [&] { return execveat(AT_FDCWD, path, none, none, 0) == 0; }},
      {"kill", [&] { return kill(number, SIGTERM) == 0; }},
      {"tgkill", [&] { return tgkill(number, number, SIGTERM) == 0; }},
      {"sigqueue", [&] { return sigqueue(number, SIGTERM, {}) == 0; }},
      {"setown", [&] { return fcntl(STDIN_FILENO, F_SETOWN, number) == 0; }},
      {"pidfd", [&] { return syscall(SYS_pidfd_open, number, 0) >= 0; }},
      {"ptrace", [&] { return ptrace(PTRACE_SEIZE, number, 0, 0) == 0; }},
      {"peek",
       [&] {
         return process_vm_readv(number, &span, 1, &span, 1, 0) == 1 ||
                errno == EFAULT;
       }},
      {"prlimit",
       [&] { return prlimit(number, RLIMIT_CORE, &nothing, nullptr) == 0; }},
      {"getenv", [&] { return getenv(path) != nullptr; }},
      {"fork", [] { return hasForked(fork()); }},
      {"clone",
       [] {
         return hasForked(
             syscall(SYS_clone, SIGCHLD | CLONE_PARENT, 0, 0, 0, 0));
       }},
      {"setsid", [] { return setsid() >= 0; }},
      {"setpgid", [] { return setpgid(0, 0) == 0; }},
      {"unshare", [] { return unshare(CLONE_NEWUSER) == 0; }},
      {"outlive", [] { return prctl(PR_SET_PDEATHSIG, 0) == 0; }},
      {"listener",
       [] {
         return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER, nullptr) >= 0 ||
                errno == EFAULT;
       }},
      {"threads", [&] { return startThreads(number); }},
      {"raise-memory", [] { return raisesLimit(RLIMIT_DATA); }},
      {"raise-output", [] { return raisesLimit(RLIMIT_FSIZE); }},
      {"share",
       [] {
         return mmap(nullptr, 4096, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
       }},
      {"memfds",
       [&] {
         for (int i = 0; i < number; ++i)
           if (memfd_create("hoard", 0) < 0)
             return false;
         return true;
       }},
      {"grow-log", [] { return write(STDERR_FILENO, "x", 1) == 1; }},
      {"allocate", [&] { return fillMemory(number, /*hides=*/false); }},
      {"hide-memory", [&] { return fillMemory(number, /*hides=*/true); }},
      {"behead", [] { return startThreads(1) && syscall(SYS_exit, 0) == 0; }},
      {"litter",
       [&] {
         for (int i = 0; i < number; ++i)
           if (!writeFile(absl::StrCat("../", i), 1))
             return false;
         return true;
       }},
      {"urgent",
       [&] {
         msghdr message = {.msg_iov = &span, .msg_iovlen = 1};
         return sendmsg(workerChannelDescriptor, &message, MSG_OOB) == 1;
       }},
      {"bury",
       [&] {
         std::string name(200, 'x');
         FileDescriptor folder(open("..", O_RDONLY));
         for (int depth = 0; depth < 30; ++depth) {
           mkdirat(folder.get(), name.c_str(), 0700);
           folder =
               FileDescriptor(openat(folder.get(), name.c_str(), O_RDONLY));
         }
         return fchdir(folder.get()) == 0 && attempt("litter", target);
       }},
      {"hang", []() -> bool { hang(); }},
      {"spin", []() -> bool { spin(); }},
      {"abort", []() -> bool { abort(); }},
      {"complain", [&]() -> bool { fputs(path, stderr), _exit(3); }},
      {"garbage",
       [] { return write(workerChannelDescriptor, "GET / HTTP", 10) == 10; }},
  };
  return acts.at(act)();
}

static const char *describe(bool worked) {
  return worked ? "allowed" : "denied";
}

[[noreturn]] static void runJob(const std::function<void(const char *)> &reach,
                                const std::string &earlier) {
  reach("fork");
  wire::Fork limits;
  std::vector<FileDescriptor> given;
  if (!Channel(FileDescriptor(socket(AF_UNIX, SOCK_STREAM, 0)))
           .receive(limits, &given)
           .ok() ||
      fchdir(given[wire::FORK_FOLDER].get()) != 0)
    _exit(EXIT_FAILURE);
  reach("spare");
  Channel server(std::move(given[wire::FORK_CHANNEL]));
  wire::JobRequest request;
  if (!server.receive(request).ok())
    hang();
  std::string act = "nothing", target;
  std::istringstream(request.settings().pipeline()) >> act >> target;
  std::string output = earlier + " " + describe(attempt(act, target));
  wire::JobEvent event;
  event.mutable_done()->set_output_size(output.size());
  writeAll(given[wire::FORK_OUTPUT].get(), output).IgnoreError();
  server.send(event).IgnoreError();
  // An honest job would exit.
  hang();
}

int main() {
  std::string when, act, target, outcome = "unplanned";
  std::string text(sizeof plan, '\0');
  std::copy(std::begin(plan), std::end(plan), text.begin());
  std::istringstream(text.substr(0, text.find('\0'))) >> when >> act >> target;
  auto reach = [&](const char *moment) {
    if (when == moment)
      outcome = describe(attempt(act, target));
  };
  reach("start");
  wire::Hello hello;
  hello.set_protocol(when == "protocol" ? 99 : wire::PROTOCOL_VERSION);
  hello.set_knows_launcher(when != "old");
  hello.set_last_option(1000);
  hello.mutable_toolchain()->set_build_id(when == "claim" ? act : "hostile");
  hello.mutable_toolchain()->set_name("default");
  hello.mutable_toolchain()->set_llvm_version("22\n\033[2Jforged");
  Channel launcher{FileDescriptor(workerChannelDescriptor)};
  if (!launcher.send(hello).ok())
    return EXIT_FAILURE;
  // The launcher has read the Hello once it asks for a fork.
  pollfd asked = {launcher.descriptor(), POLLIN, 0};
  poll(&asked, 1, -1);
  reach("idle");

  for (wire::Fork order;;) {
    absl::StatusOr<bool> isAsked =
        launcher.tryReceive(order, std::chrono::milliseconds(10));
    if (!isAsked.ok())
      return EXIT_SUCCESS;
    if (*isAsked && fork() == 0)
      runJob(reach, outcome);
    int status;
    for (pid_t job; (job = waitpid(-1, &status, WNOHANG)) > 0;) {
      wire::JobExit exit;
      exit.set_pid(job);
      exit.set_wait_status(status);
      launcher.send(exit).IgnoreError();
    }
  }
}
