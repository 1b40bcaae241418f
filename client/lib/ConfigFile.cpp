//===- ConfigFile.cpp - Settings in TOML ----------------------------------===//

#include "client/lib/ConfigFile.h"

#include "support/FileDescriptor.h"

#include "absl/strings/str_join.h"
#include <toml++/toml.h>

#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

static std::optional<std::string> toText(const toml::node &value) {
  if (std::optional<bool> flag = value.value_exact<bool>())
    return *flag ? "true" : "false";
  if (value.is_number())
    return absl::StrCat(value.value_or(0.0));
  const toml::array *list = value.as_array();
  if (!list)
    return value.value<std::string>();
  std::vector<std::string> items;
  for (const toml::node &item : *list) {
    if (!item.is_string())
      return std::nullopt;
    items.push_back(item.ref<std::string>());
  }
  return absl::StrJoin(items, ",");
}

absl::StatusOr<ConfigFile> client::readConfigFile(const fs::path &path) {
  auto mistake = [&](const toml::source_region &where, std::string_view what) {
    return absl::InvalidArgumentError(absl::StrCat(
        path.string(), ":", where.begin.line, ": ", std::string(what)));
  };
  MLIRD_ASSIGN_OR_RETURN(std::string content, readFile(path));
  toml::parse_result parsed = toml::parse(content);
  if (!parsed)
    return mistake(parsed.error().source(), parsed.error().description());

  SettingValues values;
  for (const auto &[key, value] : parsed.table()) {
    std::string name(key.str());
    const Setting *setting =
        std::ranges::find(allSettings, name, &Setting::name);
    if (setting == std::end(allSettings))
      return mistake(key.source(), "unknown setting '" + name + "'");
    std::optional<std::string> text = toText(value);
    if (!text)
      return mistake(value.source(),
                     "'" + name + "' has a value of a wrong kind");
    values[name] = setting->kind == Setting::Kind::Path
                       ? (path.parent_path() / *text).string()
                       : *text;
  }
  return ConfigFile{path, std::move(content), std::move(values)};
}

std::optional<fs::path> client::findProjectFile(const fs::path &start) {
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

absl::Status client::checkProjectFile(const ConfigFile &file) {
  if (!file.values.contains("token-file"))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      file.path.string() +
      ": a project's config file cannot name a token-file, which could be any "
      "secret; use MLIRD_TOKEN_FILE, or your own config file");
}

std::optional<fs::path> client::findConfigFolder() {
  if (std::optional<fs::path> all =
          findUserFolder("XDG_CONFIG_HOME", ".config"))
    return *all / "mlird";
  return std::nullopt;
}
