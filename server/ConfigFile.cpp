//===- ConfigFile.cpp - The server's flags in TOML ------------------------===//

#include "server/ConfigFile.h"

#include "support/FileDescriptor.h"
#include "support/Text.h"

#include "absl/strings/str_join.h"
#include <toml++/toml.h>

using namespace mlird;
using namespace mlird::server;
using absl::InvalidArgumentError;

static std::optional<std::string> toText(const toml::node &value) {
  if (std::optional<bool> flag = value.value_exact<bool>())
    return *flag ? "true" : "false";
  if (std::optional<int64_t> number = value.value_exact<int64_t>())
    return absl::StrCat(*number);
  const toml::array *list = value.as_array();
  if (!list || !(list->empty() || list->is_homogeneous<std::string>()))
    return value.value_exact<std::string>();
  return absl::StrJoin(*list, ",",
                       [](std::string *text, const toml::node &item) {
                         *text += item.ref<std::string>();
                       });
}

absl::StatusOr<std::vector<ConfigEntry>>
server::readConfigFile(const std::string &path) {
  auto locate = [&](const toml::source_region &region) {
    return absl::StrCat(path, ":", region.begin.line);
  };
  MLIRD_ASSIGN_OR_RETURN(std::string content, readFile(path));
  toml::parse_result parsed = toml::parse(content);
  if (!parsed)
    return InvalidArgumentError(locate(parsed.error().source()) + ": " +
                                std::string(parsed.error().description()));

  std::vector<ConfigEntry> entries;
  for (const auto &[key, value] : parsed.table()) {
    std::string place = locate(key.source());
    std::string name = toPrintableLine(key.str());
    std::optional<std::string> text = toText(value);
    if (!text)
      return InvalidArgumentError(absl::StrCat(
          place, ": '", name,
          "' is not a string, a whole number, a boolean or a list of strings"));
    entries.push_back(
        {place, name, *text, value.is_boolean(), value.is_array()});
  }
  return entries;
}
