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
     "The server, as HOST:PORT or unix:PATH; by default, a private server that "
     "starts by itself"},
    {"fallback-local", Setting::Kind::Switch, "",
     "Use the private server if the server that you named cannot be reached"},
    {"toolchain", Setting::Kind::Text, "NAME_OR_ID",
     "Use the server's compiler with this name or build id; mlird status lists "
     "them"},
    {"worker", Setting::Kind::Path, "PATH",
     "Use this worker executable as the compiler, and upload it if the server "
     "lacks it"},
    {"token", Setting::Kind::Text, "TOKEN",
     "The bearer token that identifies you to the server"},
    {"token-file", Setting::Kind::Path, "FILE",
     "Read the token from this file"},
    {"tls", Setting::Kind::Switch, "",
     "Use TLS, and trust the system's certificate authorities"},
    {"tls-ca", Setting::Kind::Path, "FILE",
     "Use TLS, and trust the certificate authority in this file"},
    {"tls-cert", Setting::Kind::Path, "FILE",
     "The client's certificate, for mutual TLS"},
    {"tls-key", Setting::Kind::Path, "FILE",
     "The private key of that certificate"},
    {"insecure", Setting::Kind::Switch, "",
     "Allow the token to be sent to another machine without TLS"},
    {"timeout", Setting::Kind::Text, "SECONDS",
     "The time limit for each file, including its wait in the queue"},
    {"no-cache", Setting::Kind::Switch, "",
     "Compile even if the result is cached, and do not cache it"},
    {"base-dir", Setting::Kind::Path, "DIR",
     "Make paths under DIR relative to the working folder, so that two "
     "checkouts share cache hits"},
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
