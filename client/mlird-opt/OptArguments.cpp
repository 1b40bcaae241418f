//===- OptArguments.cpp - mlird-opt's share of its arguments --------------===//

#include "client/mlird-opt/OptArguments.h"

#include "support/FileDescriptor.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"

using namespace mlird;
using namespace mlird::client;
using Words = std::vector<std::string>;

/// Splits as LLVM does on Linux: at white space, with quotes and backslashes.
static Words splitResponseFile(std::string_view text) {
  Words words(1);
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (!quote && absl::ascii_isspace(c))
      words.emplace_back();
    else if (c == '\\' && i + 1 < text.size())
      words.back() += text[++i];
    else if (quote ? c == quote : c == '"' || c == '\'')
      quote = quote ? 0 : c;
    else
      words.back() += c;
  }
  std::erase(words, "");
  return words;
}

static absl::Status expand(Words arguments, Words &openFiles, Words &allFiles,
                           Words &expanded) {
  for (std::string &argument : arguments) {
    if (!argument.starts_with('@')) {
      expanded.push_back(std::move(argument));
      continue;
    }
    std::string path = argument.substr(1);
    if (std::ranges::count(openFiles, path))
      return absl::InvalidArgumentError("the response file '" + path +
                                        "' includes itself");
    MLIRD_ASSIGN_OR_RETURN(std::string text, readFile(path));
    if (text.find('\0') != text.npos)
      return absl::InvalidArgumentError(
          "the response file '" + path +
          "' is not UTF-8 text; save it as UTF-8");
    openFiles.push_back(path);
    allFiles.push_back(path);
    MLIRD_RETURN_IF_ERROR(expand(splitResponseFile(withoutByteOrderMark(text)),
                                 openFiles, allFiles, expanded));
    openFiles.pop_back();
  }
  return absl::OkStatus();
}

absl::StatusOr<OptArguments> OptArguments::parse(Words arguments) {
  Words openFiles, words;
  OptArguments result;
  MLIRD_RETURN_IF_ERROR(
      expand(std::move(arguments), openFiles, result.responseFiles, words));
  bool flagsHaveEnded = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string &word = words[i];
    flagsHaveEnded |= word == "--";
    // LLVM takes one dash or two.
    size_t dashes = word.starts_with("--") ? 2 : word.starts_with('-');
    size_t equals = word.find('=');
    std::string flag =
        dashes && !flagsHaveEnded ? word.substr(dashes, equals - dashes) : "";
    const Setting *setting =
        std::ranges::find(allSettings, flag, &Setting::name);
    bool isSetting = setting != std::end(allSettings);
    result.wantsVersion |= flag == "version";

    std::optional<std::string> value;
    if (equals != word.npos)
      value = word.substr(equals + 1);
    else if (isSetting && setting->kind == Setting::Kind::Switch)
      value = "true";
    else if ((isSetting || flag == "o") && i + 1 < words.size())
      value = words[++i];

    if (value && isSetting)
      result.settings[flag] = *value;
    else if (value && flag == "o")
      result.output = *value;
    else if (isSetting)
      return absl::InvalidArgumentError(word + " needs a value");
    else
      result.forwarded.push_back(word);
  }
  return result;
}
