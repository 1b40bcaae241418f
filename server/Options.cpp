//===- Options.cpp - mlird-server's flags ---------------------------------===//

// CLI11 reports through exceptions. None leaves this file.

#include "server/Options.h"

#include "proto/Spawn.h"
#include "proto/Text.h"
#include "server/scheduling/Machine.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include <CLI/CLI.hpp>

using namespace mlird;
using namespace mlird::server;

static constexpr uint64_t mebibyte = 1 << 20;

static CLI::Option *addSize(CLI::App &app, const std::string &flag,
                            uint64_t &value, const std::string &help,
                            uint64_t least = 0, uint64_t most = 1ull << 50) {
  CLI::Validator inRange(
      [=](std::string &text) -> std::string {
        uint64_t size = std::strtoull(text.c_str(), nullptr, 10);
        if (size >= least && size <= most)
          return "";
        return "must be from " + formatSize(least) + " to " + formatSize(most);
      },
      "");
  return app.add_option(flag, value, help)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(inRange)
      ->type_name("SIZE")
      ->default_str(formatSize(value));
}

static void addAccessFlags(CLI::App &app, ListenOptions &listen) {
  app.option_defaults()->group("Access");
  app.add_option("--listen", listen.address, "HOST:PORT or unix:PATH");
  CLI::Option *certificate = app.add_option(
      "--tls-cert", listen.certificate, "The server's certificate chain (PEM)");
  CLI::Option *key = app.add_option("--tls-key", listen.key, "Its key (PEM)");
  certificate->needs(key);
  key->needs(certificate);
  app.add_option("--tls-client-ca", listen.clientAuthority,
                 "Admit only clients whose certificate this CA signed")
      ->needs(certificate);
  app.add_option("--token-file", listen.tokenFile,
                 "Admit only these tokens: a line each, TOKEN or NAME TOKEN");
  app.add_flag("--insecure", listen.insecure,
               "Listen beyond loopback without TLS and authentication");
}

static void addLimitFlags(CLI::App &app, Options &options) {
  app.option_defaults()->group("Limits (a SIZE is like 512M or 4GiB)");
  Limits &limits = options.limits;
  auto help = [](const Limit &limit) {
    return std::string("The limit on ") + limit.subject;
  };
  for (Limit *limit : {&limits.time, &limits.diagnostics})
    app.add_option(limit->flag, limit->value, help(*limit))
        ->check(CLI::Range(1, INT_MAX).description(""));
  for (Limit *limit : {&limits.input, &limits.output, &limits.diagnosticBytes})
    addSize(app, limit->flag, limit->value, help(*limit), 1);
  addSize(app, limits.memory.flag, limits.memory.value, help(limits.memory),
          64 * mebibyte)
      ->default_str("half of the memory / workers");
  // The kernel leaves 128 MiB free below the main thread's stack.
  addSize(app, limits.stack.flag, limits.stack.value, help(limits.stack),
          mebibyte, 120 * mebibyte);
  app.add_option("--max-queue-jobs", options.queue.maxQueueJobs,
                 "How many calls may wait for a worker")
      ->check(CLI::Range(0, 10'000).description(""));
  addSize(app, "--max-queue-bytes", options.queue.maxQueueBytes,
          "How much requests and unsent replies may hold together");
  app.add_option("--stall-seconds", options.stallSeconds,
                 "Drop a client that sends or reads nothing for this long")
      ->check(CLI::Range(1, INT_MAX).description(""));
}

static void addRedisFlags(CLI::App &app, RedisOptions &redis) {
  app.option_defaults()->group("Shared cache");
  app.add_option("--redis", redis.url,
                 "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]")
      ->type_name("URL");
  app.add_option("--redis-password-file", redis.passwordFile,
                 "Take the password from this file's first line");
  app.add_option("--redis-ttl-seconds", redis.ttlSeconds,
                 "How long Redis keeps an entry")
      ->check(CLI::Range(1, INT_MAX).description(""));
  // Redis takes values of up to 512 MiB, and compression can add a little.
  addSize(app, "--redis-max-entry", redis.maxEntryBytes,
          "The largest reply to share, before compression", 1, 500 * mebibyte);
}

static void addOperationFlags(CLI::App &app, Options &options) {
  app.option_defaults()->group("Operation");
  app.add_option("--workers", options.queue.workers,
                 "How many jobs run at once")
      ->check(CLI::Range(1, 4096).description(""));
  app.add_option("--worker", options.workerProgram, "The worker program");
  app.add_option("--work-dir", options.workDir, "Where jobs get their folders");
  app.add_option("--cache-dir", options.cacheDir,
                 "Keep replies in this folder");
  addSize(app, "--cache-disk", options.cacheDiskBytes, "That folder's size");
  addSize(app, "--cache-memory", options.cacheMemoryBytes,
          "The size of the cache in memory");
  app.add_option("--drain-seconds", options.drainSeconds,
                 "How long jobs get to finish after SIGTERM");
  app.add_option("--idle-exit-seconds", options.idleExitSeconds,
                 "Exit after this long without a job; 0 for never");
  app.add_option("--log-level", options.logLevel, "What to log")
      ->check(CLI::IsMember({"info", "warning", "error", "off"}));
}

std::variant<Options, int> server::parseOptions(int argc, char **argv) {
  Machine machine = Machine::detect();
  Options options;
  options.cores = options.queue.workers = machine.cores;
  options.queue.maxQueueBytes = machine.memoryBytes / 4;
  options.cacheMemoryBytes = std::min(machine.memoryBytes / 16, 512 * mebibyte);
  options.workerProgram = getSiblingProgram("mlird-worker");
  std::error_code ignored;
  options.workDir = std::filesystem::temp_directory_path(ignored);

  CLI::App app("Compiles MLIR for mlird and mlird-opt.", "mlird-server");
  app.option_defaults()->always_capture_default();
  addAccessFlags(app, options.listen);
  addOperationFlags(app, options);
  addRedisFlags(app, options.redis);
  addLimitFlags(app, options);
  for (CLI::Option *option : app.get_options())
    if (option != app.get_help_ptr())
      option->envname("MLIRD_SERVER_" +
                      absl::AsciiStrToUpper(absl::StrReplaceAll(
                          option->get_single_name(), {{"-", "_"}})));
  app.option_defaults()->group("Options");
  app.set_version_flag("--version", "mlird-server " MLIRD_VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  if (options.limits.memory.value == 0)
    options.limits.memory.value = std::max(
        machine.memoryBytes / 2 / options.queue.workers, 256 * mebibyte);
  return options;
}
