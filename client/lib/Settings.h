//===- Settings.h - Flags, the environment and config files -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_SETTINGS_H
#define MLIRD_CLIENT_LIB_SETTINGS_H

#include "mlird/Client.h"

#include <filesystem>
#include <map>

namespace mlird::client {

/// `tls-ca` is the flag --tls-ca, the variable MLIRD_TLS_CA and the key tls-ca.
struct Setting {
  enum class Kind { Text, Path, Switch };

  const char *name;
  Kind kind;
  const char *valueName;
  const char *help;
};

constexpr Setting allSettings[] = {
    {"server", Setting::Kind::Text, "ADDRESS,...",
     "HOST:PORT or unix:PATH; by default, a private server"},
    {"fallback-local", Setting::Kind::Switch, "",
     "Use the private server when no named one can be reached"},
    {"toolchain", Setting::Kind::Text, "NAME_OR_ID",
     "Run on this one of the server's compilers"},
    {"worker", Setting::Kind::Path, "PATH",
     "Run on this executable, and send it if the server lacks it"},
    {"token", Setting::Kind::Text, "TOKEN", "The bearer token"},
    {"token-file", Setting::Kind::Path, "FILE", "A file that holds the token"},
    {"tls", Setting::Kind::Switch, "", "Use TLS, trusting the system's CAs"},
    {"tls-ca", Setting::Kind::Path, "FILE", "Use TLS, trusting this CA"},
    {"tls-cert", Setting::Kind::Path, "FILE", "The client's certificate"},
    {"tls-key", Setting::Kind::Path, "FILE", "The client's key"},
    {"insecure", Setting::Kind::Switch, "",
     "Send the token to another machine without TLS"},
    {"timeout", Setting::Kind::Text, "SECONDS", "Give up on a file after this"},
    {"no-cache", Setting::Kind::Switch, "", "Neither read nor fill the cache"},
    {"base-dir", Setting::Kind::Path, "DIR",
     "Send paths under it as relative, so that checkouts share cache hits"},
};

/// By name. A switch is "true" or "false".
using SettingValues = std::map<std::string, std::string>;

struct Configuration {
  ClientOptions connection;
  std::optional<std::chrono::milliseconds> timeout;
  bool noCache = false;
  std::filesystem::path baseDir;
  /// The config files, the worker, and the files of tokens and of TLS.
  std::vector<std::string> files;
  /// Those of `files` that choose the compiler, and so can change a result.
  std::vector<std::string> compilerFiles;
};

/// Each setting comes from the first of these that has it: `flags`, the
/// environment, the nearest .mlird.toml above the working folder (or else above
/// `input`), and the user's config file. A .mlird.toml that needs the user's
/// trust and lacks it is an error.
absl::StatusOr<Configuration>
configure(const SettingValues &flags, const std::filesystem::path &input = {});

/// Gives `$variable`, or else `fallback` under the user's home, or else
/// nothing.
std::optional<std::filesystem::path> findUserFolder(const char *variable,
                                                    const char *fallback);

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_SETTINGS_H
