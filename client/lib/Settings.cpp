//===- Settings.cpp - Flags, the environment and config files -------------===//

#include "client/lib/Settings.h"

#include "client/lib/ShellWord.h"
#include "client/lib/Trust.h"
#include "support/Address.h"
#include "support/FileDescriptor.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include <pwd.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using absl::InvalidArgumentError;
namespace fs = std::filesystem;

static std::optional<fs::path> findHome() {
  if (const char *home = std::getenv("HOME"); home && *home)
    return home;
  // lit clears HOME, and getpwuid does not work in a static program.
  std::unique_ptr<FILE, decltype(&fclose)> users(fopen("/etc/passwd", "re"),
                                                 fclose);
  passwd entry, *found;
  char buffer[4096];
  while (users &&
         fgetpwent_r(users.get(), &entry, buffer, sizeof buffer, &found) == 0)
    if (entry.pw_uid == geteuid())
      return entry.pw_dir;
  return std::nullopt;
}

std::optional<fs::path> client::findUserFolder(const char *variable,
                                               const char *fallback) {
  if (const char *folder = std::getenv(variable); folder && *folder == '/')
    return folder;
  if (std::optional<fs::path> home = findHome())
    return *home / fallback;
  return std::nullopt;
}

static SettingValues readEnvironment() {
  SettingValues values;
  for (const Setting &setting : allSettings) {
    std::string variable =
        "MLIRD_" +
        absl::AsciiStrToUpper(absl::StrReplaceAll(setting.name, {{"-", "_"}}));
    if (const char *value = std::getenv(variable.c_str()); value && *value)
      values[setting.name] = value;
  }
  return values;
}

static absl::StatusOr<SettingValues>
readUserFile(std::vector<std::string> &files) {
  std::optional<fs::path> path = findConfigFolder();
  if (!path || access((*path /= "config.toml").c_str(), F_OK) != 0)
    return SettingValues();
  files.push_back(*path);
  MLIRD_ASSIGN_OR_RETURN(ConfigFile file, readConfigFile(*path));
  return std::move(file.values);
}

static bool hasToken(const SettingValues &values) {
  return values.contains("token") || values.contains("token-file");
}

static bool hasCompiler(const SettingValues &values) {
  return values.contains("toolchain") || values.contains("worker");
}

/// Adds what `values` lacks. The two ways to give a token are one setting, and
/// so are the two ways to choose the compiler.
static SettingValues fillIn(SettingValues values, SettingValues fallback) {
  if (hasToken(values)) {
    fallback.erase("token");
    fallback.erase("token-file");
  }
  if (hasCompiler(values)) {
    fallback.erase("toolchain");
    fallback.erase("worker");
  }
  values.merge(fallback);
  return values;
}

static std::vector<std::string> getServers(const SettingValues &values) {
  auto list = values.find("server");
  if (list == values.end())
    return {};
  return absl::StrSplit(list->second, absl::ByAnyChar(", "), absl::SkipEmpty());
}

/// Whether `all` names each server that `some` does. No name at all stands for
/// the private server.
static bool namesServersOf(const SettingValues &all,
                           const SettingValues &some) {
  std::vector<std::string> named = getServers(all), wanted = getServers(some);
  if (wanted.empty())
    return named.empty();
  return std::ranges::all_of(wanted, [&](const std::string &server) {
    return std::ranges::count(named, server) != 0;
  });
}

static absl::Status askForTrust(const ConfigFile &file,
                                const std::string &name) {
  return absl::PermissionDeniedError(absl::StrCat(
      file.path.string(), " sets ", name, " to '", file.values.at(name),
      "', and is new or has changed since you trusted it; to accept it, run: "
      "mlird trust ",
      quoteForShell(file.path.parent_path())));
}

/// Drops the file's say in how the server is reached, unless the server is one
/// that it names. `given` is from flags and the environment.
static absl::Status keepToOwnServer(ConfigFile &file,
                                    const SettingValues &given) {
  SettingValues &values = file.values;
  bool isOverruled = given.contains("server") && !namesServersOf(values, given);
  if (!isOverruled)
    MLIRD_RETURN_IF_ERROR(checkProjectFile(file));
  if (isOverruled || !values.contains("server"))
    for (const char *name : {"server", "token", "token-file", "tls", "tls-ca",
                             "tls-cert", "tls-key", "insecure"})
      values.erase(name);
  return absl::OkStatus();
}

/// Anyone may have written a file that came with a checkout. Until it is
/// trusted, it chooses no server or program, and weakens nothing of the user's
/// `own`.
static absl::Status restrain(ConfigFile &file, const SettingValues &given,
                             const SettingValues &own) {
  SettingValues &values = file.values;
  if (values.contains("server") && !given.contains("server") &&
      !namesServersOf(own, values))
    return askForTrust(file, "server");
  if (values.contains("worker") && !hasCompiler(given))
    return askForTrust(file, "worker");
  values.erase("insecure");
  values.erase("fallback-local");
  if (hasToken(own))
    values.erase("token");
  if (own.contains("tls") || own.contains("tls-ca")) {
    values.erase("tls");
    values.erase("tls-ca");
  }
  if (own.contains("tls-key")) {
    values.erase("tls-cert");
    values.erase("tls-key");
  }
  // Whoever holds an authority's key can pose as the server on the network.
  if (values.contains("tls-ca") && (hasToken(own) || own.contains("tls-key")) &&
      !std::ranges::all_of(getServers(own), isLocalAddress))
    return askForTrust(file, "tls-ca");
  return absl::OkStatus();
}

/// Adds the config files that it reads to `files`.
static absl::StatusOr<SettingValues> gather(const SettingValues &flags,
                                            const fs::path &input,
                                            std::vector<std::string> &files) {
  SettingValues given = fillIn(flags, readEnvironment());
  MLIRD_ASSIGN_OR_RETURN(SettingValues user, readUserFile(files));
  SettingValues own = fillIn(given, user);
  std::optional<fs::path> path = findProjectFile(".");
  if (!path && input.has_parent_path())
    path = findProjectFile(input.parent_path());
  if (!path)
    return own;

  files.push_back(*path);
  MLIRD_ASSIGN_OR_RETURN(ConfigFile project, readConfigFile(*path));
  bool trusted = isTrusted(project);
  MLIRD_RETURN_IF_ERROR(keepToOwnServer(project, given));
  if (!trusted)
    MLIRD_RETURN_IF_ERROR(restrain(project, given, own));
  return fillIn(fillIn(given, project.values), user);
}

static absl::StatusOr<std::string> getToken(SettingValues &values) {
  std::string text = values["token"];
  if (text.empty() && !values["token-file"].empty()) {
    MLIRD_ASSIGN_OR_RETURN(text, readFile(values["token-file"]));
  }
  std::string token(withoutByteOrderMark(text));
  absl::StripAsciiWhitespace(&token);
  return token;
}

static absl::StatusOr<bool> getSwitch(SettingValues &values,
                                      const std::string &name) {
  bool result = false;
  if (values.contains(name) && !absl::SimpleAtob(values[name], &result))
    return InvalidArgumentError(name + " must be true or false, not '" +
                                values[name] + "'");
  return result;
}

absl::StatusOr<Configuration> client::configure(const SettingValues &flags,
                                                const fs::path &input) {
  Configuration result;
  MLIRD_ASSIGN_OR_RETURN(SettingValues values,
                         gather(flags, input, result.files));
  result.compilerFiles = result.files;
  if (values.contains("worker"))
    result.compilerFiles.push_back(values["worker"]);
  for (const Setting &setting : allSettings)
    if (setting.kind == Setting::Kind::Path && values.contains(setting.name))
      result.files.push_back(values[setting.name]);
  ClientOptions &connection = result.connection;
  connection.servers = getServers(values);
  MLIRD_ASSIGN_OR_RETURN(connection.token, getToken(values));
  MLIRD_ASSIGN_OR_RETURN(connection.tls, getSwitch(values, "tls"));
  MLIRD_ASSIGN_OR_RETURN(connection.insecure, getSwitch(values, "insecure"));
  MLIRD_ASSIGN_OR_RETURN(connection.fallbackLocal,
                         getSwitch(values, "fallback-local"));
  connection.toolchain = values["toolchain"];
  connection.worker = values["worker"];
  connection.authorityFile = values["tls-ca"];
  connection.certificateFile = values["tls-cert"];
  connection.keyFile = values["tls-key"];
  MLIRD_ASSIGN_OR_RETURN(result.noCache, getSwitch(values, "no-cache"));
  result.baseDir = values["base-dir"];
  if (values.contains("timeout")) {
    double seconds;
    if (!absl::SimpleAtod(values["timeout"], &seconds) ||
        !(seconds > 0 && seconds < 1e9))
      return InvalidArgumentError(
          "timeout must be a positive number of seconds, not '" +
          values["timeout"] + "'");
    result.timeout = std::chrono::ceil<std::chrono::milliseconds>(
        std::chrono::duration<double>(seconds));
  }
  return result;
}

absl::StatusOr<ClientOptions> ClientOptions::load() {
  MLIRD_ASSIGN_OR_RETURN(Configuration configuration, configure({}));
  return std::move(configuration.connection);
}
