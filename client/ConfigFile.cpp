//===- ConfigFile.cpp - Settings in TOML ----------------------------------===//

#include "client/ConfigFile.h"

#include "proto/FileDescriptor.h"

#include "absl/strings/str_join.h"
#include <toml++/toml.h>

using namespace mlird;
using namespace mlird::client;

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

absl::StatusOr<SettingValues>
client::readConfigFile(const std::filesystem::path &path) {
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
  return values;
}
