//===- Options.cpp - mlird-server's flags ---------------------------------===//

// CLI11 reports through exceptions. None leaves this file.

#include "server/Options.h"

#include "server/ConfigFile.h"
#include "server/scheduling/Machine.h"
#include "server/scheduling/MemoryPlan.h"
#include "support/Spawn.h"
#include "support/Text.h"

#include <CLI/CLI.hpp>

using namespace mlird;
using namespace mlird::server;

static constexpr uint64_t mebibyte = 1 << 20;

static CLI::Option *addSize(CLI::App &app, const std::string &flag,
                            uint64_t &value, const std::string &help,
                            uint64_t least = 0, uint64_t most = 1ull << 50) {
  CLI::Validator toBytes(
      [=](std::string &text) -> std::string {
        std::optional<uint64_t> size = parseSize(text);
        if (!size)
          return "'" + toPrintableLine(text) +
                 "' is not a size, such as 512M or 1.5GiB";
        if (*size < least || *size > most)
          return "must be from " + formatSize(least) + " to " +
                 formatSize(most);
        text = absl::StrCat(*size);
        return "";
      },
      "");
  return app.add_option(flag, value, help)
      ->transform(toBytes)
      ->type_name("SIZE")
      ->default_str(formatSize(value));
}

static void addCount(CLI::App &app, const std::string &flag, unsigned &value,
                     const std::string &help) {
  app.add_option(flag, value, help)
      ->check(CLI::Range(1, INT_MAX).description(""));
}

/// In a config file, its value is relative to that file's folder.
static CLI::Option *addPath(CLI::App &app, const std::string &flag,
                            std::string &value, const std::string &help) {
  return app.add_option(flag, value, help)->type_name("PATH");
}

static void addAccessFlags(CLI::App &app, ListenOptions &listen) {
  app.option_defaults()->group("Access");
  app.add_option("--listen", listen.address, "HOST:PORT or unix:PATH");
  CLI::Option *certificate = addPath(app, "--tls-cert", listen.certificate,
                                     "The server's certificate chain (PEM)");
  CLI::Option *key = addPath(app, "--tls-key", listen.key, "Its key (PEM)");
  certificate->needs(key);
  key->needs(certificate);
  addPath(app, "--tls-client-ca", listen.clientAuthority,
          "Admit only clients whose certificate this CA signed")
      ->needs(certificate);
  addPath(app, "--token-file", listen.tokenFile,
          "Admit only these tokens: a line each, TOKEN or NAME TOKEN");
  app.add_flag("--insecure", listen.insecure,
               "Listen beyond loopback without TLS and authentication");
}

static void addLimitFlags(CLI::App &app, Options &options) {
  app.option_defaults()->group("Limits (a SIZE is like 512M or 1.5GiB)");
  for (Limit *limit : options.limits.getAll()) {
    if (limit->unit == Limit::Unit::Bytes)
      addSize(app, limit->flag, limit->value,
              absl::StrCat("The limit on ", limit->subject, ", in bytes"),
              limit->least, limit->most);
    else
      app.add_option(limit->flag, limit->value,
                     absl::StrCat("The limit on ", limit->subject))
          ->check(
              CLI::Range(int(limit->least), int(limit->most)).description(""));
  }
  app.add_option("--max-queue-jobs", options.queue.maxQueueJobs,
                 "How many calls may wait for a worker")
      ->check(CLI::Range(0, 10'000).description(""));
  addSize(app, "--max-queue-bytes", options.queue.maxQueueBytes,
          "How much requests and unsent replies may hold together");
  addCount(app, "--stall-seconds", options.stallSeconds,
           "Drop a client that sends or reads nothing for this long");
}

static void addRedisFlags(CLI::App &app, RedisOptions &redis) {
  app.option_defaults()->group("Shared cache");
  app.add_option("--redis", redis.url,
                 "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]")
      ->type_name("URL");
  addPath(app, "--redis-password-file", redis.passwordFile,
          "Take the password from this file's first line");
  app.add_option("--redis-ttl-seconds", redis.ttlSeconds,
                 "How long Redis keeps an entry")
      ->check(CLI::Range(1, INT_MAX).description(""));
  // Redis takes values of up to 512 MiB, and compression can add a little.
  addSize(app, "--redis-max-entry", redis.maxEntryBytes,
          "The largest reply to share, before compression", 1, 500 * mebibyte);
}

static constexpr char workerTypeName[] = "[NAME=]PATH";

static void addToolchainFlags(CLI::App &app, ToolchainOptions &options) {
  app.option_defaults()->group("Toolchains");
  app.add_option_function<std::vector<std::string>>(
         "--worker",
         [&](const std::vector<std::string> &lists) {
           std::error_code ignored;
           for (const std::string &list : lists)
             for (const WorkerSpec &spec : WorkerSpec::parse(
                      list, std::filesystem::current_path(ignored)))
               options.workers.push_back(spec);
         },
         "A worker program, or a folder of them; may be repeated")
      ->type_name(workerTypeName);
  app.add_option(
         "--accept-workers", options.uploaders,
         "Who may upload a worker: names of tokens or certificates, or all")
      ->delimiter(',')
      ->type_name("USER,...")
      ->default_str("");
  addCount(app, "--max-warm-workers", options.pool.maxWorkers,
           "How many workers are kept running, beside the default one");
  addCount(app, "--warm-worker-seconds", options.pool.idleSeconds,
           "Stop such a worker after this long without a job");
}

static void addStoreFlags(CLI::App &app, StoreOptions &store) {
  app.option_defaults()->group("Uploaded workers and large files");
  addPath(app, "--store-dir", store.folder,
          "Keep them in this folder, also across restarts");
  addSize(app, "--store-size", store.maxBytes,
          "How much they may hold together");
  addCount(app, "--store-seconds", store.idleSeconds,
           "Remove one after this long without a job");
  addCount(app, "--max-stored-workers", store.maxWorkers,
           "How many uploaded workers are kept");
}

static void checkUploaders(const Options &options) {
  const std::set<std::string> &users = options.toolchains.uploaders;
  if (!users.empty() && !users.contains("all") &&
      options.listen.tokenFile.empty() &&
      options.listen.clientAuthority.empty())
    throw CLI::ValidationError(
        "--accept-workers", "it names users, but this server cannot tell them "
                            "apart; add --token-file or --tls-client-ca");
}

static void addOperationFlags(CLI::App &app, Options &options) {
  app.option_defaults()->group("Operation");
  app.add_option("--workers", options.queue.workers,
                 "How many jobs run at once")
      ->check(CLI::Range(1, 4096).description(""));
  addPath(app, "--work-dir", options.workDir, "Where jobs get their folders");
  addPath(app, "--cache-dir", options.cacheDir, "Keep replies in this folder");
  addSize(app, "--cache-disk", options.cacheDiskBytes,
          "The size of the cache in that folder");
  addSize(app, "--cache-memory", options.cacheMemoryBytes,
          "The size of the cache in memory");
  app.add_option("--drain-seconds", options.drainSeconds,
                 "How long jobs get to finish after SIGTERM");
  app.add_option("--idle-exit-seconds", options.idleExitSeconds,
                 "Exit after this long without a job; 0 for never");
  app.add_option("--log-level", options.log.level, "What to log")
      ->check(CLI::IsMember({"info", "warning", "error", "off"}));
  app.add_option("--log-format", options.log.format, "How to write the log")
      ->check(CLI::IsMember({"text", "json"}));
  app.add_option("--http", options.httpAddress,
                 "Serve /livez, /readyz and /metrics on this HOST:PORT");
  app.add_flag("--private", options.isPrivate,
               "Act as a client's private server");
}

/// Does nothing if the option has a value already. An error names `origin`.
static void setIfUnset(CLI::Option &option, const std::string &value,
                       const std::string &origin) {
  if (option.count() != 0)
    return;
  try {
    option.add_result(value)->run_callback();
  } catch (const CLI::ParseError &error) {
    throw CLI::ValidationError(origin, error.what());
  }
}

/// Other variables with the prefix are no mistake: Kubernetes sets
/// MLIRD_SERVER_PORT and the like for a Service named mlird-server.
static void applyEnvironment(const std::vector<CLI::Option *> &settings) {
  for (CLI::Option *option : settings) {
    std::string name = getVariableName("--" + option->get_single_name());
    if (const char *value = std::getenv(name.c_str()); value && *value)
      setIfUnset(*option, value, name);
  }
}

static void applyConfigFile(const std::vector<CLI::Option *> &settings,
                            const std::filesystem::path &path) {
  absl::StatusOr<std::vector<ConfigEntry>> entries = readConfigFile(path);
  if (!entries.ok())
    throw CLI::ValidationError(messageOf(entries.status()));
  for (auto [place, key, value, isBoolean, isList] : *entries) {
    auto found =
        std::ranges::find(settings, key, &CLI::Option::get_single_name);
    if (found == settings.end())
      throw CLI::ValidationError(place, "unknown setting '" + key + "'");
    CLI::Option &option = **found;
    if (isBoolean && option.get_expected_min() != 0)
      throw CLI::ValidationError(place, "'" + key + "' is not a switch");
    if (isList && option.get_expected_max() <= 1)
      throw CLI::ValidationError(
          place, "'" + key + "' takes one value, and not a list");
    if (option.get_type_name().starts_with("PATH") && !value.empty())
      value = path.parent_path() / value;
    if (option.get_type_name() == workerTypeName)
      value = WorkerSpec::resolve(value, path.parent_path());
    setIfUnset(option, value, place);
  }
}

std::variant<Options, int> server::parseOptions(int argc, char **argv) {
  Machine machine = Machine::detect();
  Options options;
  options.cores = options.queue.workers = machine.cores;
  MemoryPlan plan = MemoryPlan::divide(machine.memoryBytes);
  Limits &limits = options.limits;
  limits.memory.value = plan.getLargestJob();
  limits.input.value = plan.input;
  limits.output.value = plan.output;
  options.queue.maxQueueBytes = plan.queue;
  options.cacheMemoryBytes = plan.cache;
  std::error_code ignored;
  options.workDir = std::filesystem::temp_directory_path(ignored);

  CLI::App app("Compiles MLIR for mlird, mlird-opt and mlird-translate.",
               "mlird-server");
  app.option_defaults()->always_capture_default();
  std::vector<CLI::Option *> settings;
  // CLI11 calls this once it has the flags, and before it checks which of them
  // need each other.
  auto fillIn = [&](const std::string &configFile) {
    applyEnvironment(settings);
    if (!configFile.empty())
      applyConfigFile(settings, configFile);
  };
  CLI::Option *config =
      app.add_option_function<std::string>("--config", fillIn,
                                           "Read flags from this TOML file")
          ->type_name("PATH")
          ->envname("MLIRD_SERVER_CONFIG")
          ->force_callback();
  addAccessFlags(app, options.listen);
  addOperationFlags(app, options);
  addToolchainFlags(app, options.toolchains);
  addStoreFlags(app, options.store);
  addRedisFlags(app, options.redis);
  addLimitFlags(app, options);
  settings = app.get_options();
  std::erase(settings, config);
  std::erase(settings, app.get_help_ptr());
  app.footer(
      "--cache-dir is also MLIRD_SERVER_CACHE_DIR, and cache-dir in the "
      "config file; so for\nevery flag. A flag wins over a variable, and "
      "a variable over the file.");
  app.option_defaults()->group("Options");
  app.set_version_flag("--version", "mlird-server " MLIRD_VERSION);
  try {
    app.parse(argc, argv);
    if (absl::Status status = arrangeWorkers(options.toolchains.workers);
        !status.ok())
      throw CLI::ValidationError("--worker",
                                 toPrintableLine(messageOf(status)));
    options.toolchains.uploaders.erase("");
    checkUploaders(options);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  limits.sharesOutput = app.count(limits.output.flag) == 0;
  if (options.queue.workers == 1 && app.count(limits.memory.flag) == 0)
    limits.memory.value = plan.jobs;
  options.queue.maxJobMemory = limits.memory.value;
  // Flags may ask for more than the plan has.
  options.queue.jobsMemory =
      std::max({plan.jobs, limits.memory.value + smallJobMemory,
                options.queue.workers * leastJobMemory});
  for (Limit *limit : limits.getAll())
    limit->isPrivate = options.isPrivate;
  return options;
}
