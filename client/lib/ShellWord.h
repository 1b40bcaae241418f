//===- ShellWord.h - Text in a command that is shown ------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_SHELLWORD_H
#define MLIRD_CLIENT_LIB_SHELLWORD_H

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

#include <algorithm>

namespace mlird::client {

/// For a command that is shown to the user.
inline std::string quoteForShell(const std::string &word) {
  auto isPlain = [](char c) {
    return absl::ascii_isalnum(c) ||
           std::string_view("+,-./:=_").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, isPlain))
    return word;
  return "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
}

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_SHELLWORD_H
