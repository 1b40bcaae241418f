//===- Settings.cpp - Flags, the environment and config files -------------===//

#include "client/Settings.h"

#include "client/ConfigFile.h"
#include "proto/FileDescriptor.h"
#include "proto/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include <pwd.h>
#include <sys/stat.h>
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

static std::optional<fs::path> findProjectFile(const fs::path &start) {
  std::error_code ignored;
  for (fs::path folder = fs::absolute(start, ignored).lexically_normal();;
       folder = folder.parent_path()) {
    fs::path candidate = folder / ".mlird.toml";
    // In a folder such as /tmp, a stranger could choose where our files go.
    struct stat file, parent;
    if (lstat(candidate.c_str(), &file) == 0 &&
        stat(folder.c_str(), &parent) == 0 &&
        (file.st_uid == geteuid() || !(parent.st_mode & S_IWOTH)))
      return candidate;
    if (!folder.has_relative_path())
      return std::nullopt;
  }
}

static absl::StatusOr<SettingValues> readProjectFile(const fs::path &input) {
  std::optional<fs::path> path = findProjectFile(".");
  if (!path && input.has_parent_path())
    path = findProjectFile(input.parent_path());
  if (!path)
    return SettingValues();
  MLIRD_ASSIGN_OR_RETURN(SettingValues values, readConfigFile(*path));
  if (values.contains("token-file"))
    return InvalidArgumentError(
        path->string() + ": a project's config file cannot name a token-file, "
                         "which could be any secret; use MLIRD_TOKEN_FILE with "
                         "MLIRD_SERVER, or your own config file");
  return values;
}

static absl::StatusOr<SettingValues> readUserFile() {
  std::optional<fs::path> folder = findUserFolder("XDG_CONFIG_HOME", ".config");
  if (!folder || access((*folder /= "mlird/config.toml").c_str(), F_OK) != 0)
    return SettingValues();
  return readConfigFile(*folder);
}

/// Adds what `values` lacks. The two ways to give a token are one setting.
static void fillIn(SettingValues &values, SettingValues fallback) {
  if (values.contains("token") || values.contains("token-file")) {
    fallback.erase("token");
    fallback.erase("token-file");
  }
  values.merge(fallback);
}

static absl::StatusOr<SettingValues> gather(SettingValues values,
                                            const fs::path &input) {
  fillIn(values, readEnvironment());
  MLIRD_ASSIGN_OR_RETURN(SettingValues project, readProjectFile(input));
  MLIRD_ASSIGN_OR_RETURN(SettingValues user, readUserFile());

  // A project's file comes with a checkout, so anyone may have written it. The
  // server that it names gets no token but the file's own, and it has no say in
  // how another server is reached.
  if (project.contains("server") && !values.contains("server")) {
    for (SettingValues *own : {&values, &user}) {
      own->erase("token");
      own->erase("token-file");
    }
  } else {
    bool isSameServer =
        project.contains("server") && project["server"] == values["server"];
    for (const char *name :
         {"token", "tls", "tls-ca", "tls-cert", "tls-key", "insecure"})
      if (!isSameServer || user.contains(name))
        project.erase(name);
  }
  fillIn(values, std::move(project));
  fillIn(values, std::move(user));
  return values;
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
  MLIRD_ASSIGN_OR_RETURN(SettingValues values, gather(flags, input));
  Configuration result;
  ClientOptions &connection = result.connection;
  connection.servers = absl::StrSplit(values["server"], absl::ByAnyChar(", "),
                                      absl::SkipEmpty());
  MLIRD_ASSIGN_OR_RETURN(connection.token, getToken(values));
  MLIRD_ASSIGN_OR_RETURN(connection.tls, getSwitch(values, "tls"));
  MLIRD_ASSIGN_OR_RETURN(connection.insecure, getSwitch(values, "insecure"));
  MLIRD_ASSIGN_OR_RETURN(connection.fallbackLocal,
                         getSwitch(values, "fallback-local"));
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
