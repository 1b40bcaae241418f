//===- ToolchainNames.h - How toolchains are named --------------*- C++ -*-===//

#ifndef MLIRD_PROTO_TOOLCHAINNAMES_H
#define MLIRD_PROTO_TOOLCHAINNAMES_H

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace mlird {

/// A name is safe as a file's name, in a log and as a label of a metric.
inline bool isToolchainName(std::string_view text) {
  return !text.empty() && text.size() <= 64 && text.front() != '.' &&
         std::ranges::all_of(text, [](char c) {
           return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_' ||
                  c == '+';
         });
}

inline bool isLowercaseHex(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == text.npos;
}

/// Whether `given` is `buildId`, or enough of its start to stand for it.
inline bool abbreviates(std::string_view given, std::string_view buildId) {
  return given.size() >= 8 && buildId.starts_with(given);
}

/// Enough of a build id for a message.
inline std::string shortenBuildId(const std::string &buildId) {
  return buildId.substr(0, 12);
}

/// One `[NAME=]PATH` of `mlird-server --worker`.
struct WorkerSpec {
  std::string name;
  std::filesystem::path path;

  /// Reads a list with commas. A relative path is below `base`. Text that names
  /// an existing file is that file, whatever signs it has.
  static std::vector<WorkerSpec> parse(const std::string &text,
                                       const std::filesystem::path &base) {
    std::error_code ignored;
    if (text.empty())
      return {};
    if (std::filesystem::exists(base / text, ignored))
      return {{"", base / text}};
    std::vector<WorkerSpec> specs;
    size_t equals = text.find('=');
    bool isNamed =
        equals != text.npos && isToolchainName(text.substr(0, equals));
    std::filesystem::path path = base / text.substr(isNamed ? equals + 1 : 0);
    if (text.find(',') == text.npos || std::filesystem::exists(path, ignored))
      return {{isNamed ? text.substr(0, equals) : "", path}};
    for (absl::string_view item : absl::StrSplit(text, ',', absl::SkipEmpty()))
      specs.push_back(parse(std::string(item), base).front());
    return specs;
  }

  /// Returns the same list with each path below `base`.
  static std::string resolve(const std::string &text,
                             const std::filesystem::path &base) {
    std::string list;
    for (const auto &[name, path] : parse(text, base))
      list += (list.empty() ? "" : ",") + name + (name.empty() ? "" : "=") +
              path.string();
    return list;
  }
};

} // namespace mlird

#endif // MLIRD_PROTO_TOOLCHAINNAMES_H
