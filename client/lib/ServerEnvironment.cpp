//===- ServerEnvironment.cpp - What a private server inherits -------------===//

#include "client/lib/ServerEnvironment.h"

#include "client/lib/Settings.h"
#include "proto/ToolchainNames.h"
#include "support/Spawn.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include <sys/resource.h>
#include <unistd.h>

using namespace mlird::client;
namespace fs = std::filesystem;

static constexpr char workerVariable[] = "MLIRD_SERVER_WORKER";
/// Its file may name a worker.
static constexpr char configVariable[] = "MLIRD_SERVER_CONFIG";

/// What the runtimes of coverage and the sanitizers read, besides *SAN_OPTIONS.
static constexpr const char *instrumentationPathVariables[] = {
    "GCOV_PREFIX",          "LLVM_PROFILE_FILE",
    "ASAN_SYMBOLIZER_PATH", "HWASAN_SYMBOLIZER_PATH",
    "LSAN_SYMBOLIZER_PATH", "MSAN_SYMBOLIZER_PATH",
    "TSAN_SYMBOLIZER_PATH", "UBSAN_SYMBOLIZER_PATH"};

static bool namesPath(const std::string &variable) {
  return variable.ends_with("_DIR") || variable.ends_with("_FILE") ||
         variable == configVariable;
}

/// A process cannot shed these, so its server has them too.
static std::string describeProcessLimits() {
  std::string text = absl::StrCat(getpriority(PRIO_PROCESS, 0));
  rlimit limit;
  for (int resource :
       {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NPROC})
    if (getrlimit(resource, &limit) == 0)
      absl::StrAppend(&text, " ", limit.rlim_cur, "/", limit.rlim_max);
  // The server and its jobs choose the soft limits of these.
  for (int resource : {RLIMIT_NOFILE, RLIMIT_STACK})
    if (getrlimit(resource, &limit) == 0)
      absl::StrAppend(&text, " ", limit.rlim_max);
  return text;
}

ServerEnvironment ServerEnvironment::capture(const std::string &worker) {
  ServerEnvironment captured;
  captured.processLimits = describeProcessLimits();
  if (std::optional<fs::path> cache =
          findUserFolder("XDG_CACHE_HOME", ".cache"))
    captured.base["MLIRD_SERVER_CACHE_DIR"] = *cache / "mlird";
  for (char **entry = environ; *entry; ++entry) {
    std::pair<std::string, std::string> parts =
        absl::StrSplit(*entry, absl::MaxSplits('=', 1));
    auto &[name, value] = parts;
    bool isFlag = name.starts_with("MLIRD_SERVER_");
    if (value.empty())
      continue;
    // The server does not run in this process's folder.
    std::error_code ignored;
    if (isFlag && namesPath(name))
      value = fs::absolute(value, ignored);
    if (name == workerVariable)
      value = mlird::WorkerSpec::resolve(value, fs::current_path(ignored));
    if (name == workerVariable || name == configVariable ||
        name == "LD_LIBRARY_PATH" || name.ends_with("SAN_OPTIONS"))
      captured.base[name] = value;
    else if (isFlag)
      captured.settings[name] = value;
  }
  if (!worker.empty())
    captured.base[workerVariable] = worker;
  if (captured.base.contains(workerVariable) ||
      captured.base.contains(configVariable))
    captured.captureForInstrumentedWorker();
  return captured;
}

void ServerEnvironment::captureForInstrumentedWorker() {
  for (const char *name : instrumentationPathVariables) {
    const char *path = std::getenv(name);
    std::error_code ignored;
    if (path && *path)
      base[name] = fs::absolute(path, ignored);
  }
  if (const char *levels = std::getenv("GCOV_PREFIX_STRIP"))
    base["GCOV_PREFIX_STRIP"] = levels;
  if (const char *path = std::getenv("PATH"))
    searchPath = path;
}

std::string
ServerEnvironment::stampFiles(const std::string &stockWorker) const {
  auto worker = base.find(workerVariable), config = base.find(configVariable);
  std::vector<std::string> files;
  for (const WorkerSpec &spec : WorkerSpec::parse(
           worker == base.end() ? stockWorker : worker->second, "/"))
    files.push_back(spec.path);
  if (config != base.end())
    files.push_back(config->second);
  return getFileStamps(files);
}

std::vector<std::string>
ServerEnvironment::getVariables(const std::string &workDir) const {
  // The first to name a variable wins.
  std::map<std::string, std::string> all = settings;
  all.insert(base.begin(), base.end());
  all.insert({{"MLIRD_SERVER_IDLE_EXIT_SECONDS", "600"},
              {"MLIRD_SERVER_LOG_LEVEL", "warning"},
              {"MLIRD_SERVER_PRIVATE", "true"},
              {"TMPDIR", workDir}});
  if (!searchPath.empty())
    all["PATH"] = searchPath;
  std::vector<std::string> variables;
  for (const auto &[name, value] : all)
    variables.push_back(absl::StrCat(name, "=", value));
  return variables;
}

std::string ServerEnvironment::describeBase() const {
  return processLimits + "\n" +
         absl::StrJoin(base, "\n", absl::PairFormatter("="));
}

std::string ServerEnvironment::describeSettings() const {
  return absl::StrJoin(settings, "\n", absl::PairFormatter("="));
}
