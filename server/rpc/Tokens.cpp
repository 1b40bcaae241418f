//===- Tokens.cpp - Bearer tokens -----------------------------------------===//

#include "server/rpc/Tokens.h"

#include "support/Digest.h"
#include "support/FileDescriptor.h"
#include "support/Text.h"

#include "absl/strings/str_split.h"
#include <openssl/crypto.h>

using namespace mlird;
using namespace mlird::server;

absl::Status Tokens::reload() {
  MLIRD_ASSIGN_OR_RETURN(std::string content, readFile(path));
  std::string text(withoutByteOrderMark(content));
  std::vector<User> found;
  absl::Status status;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    words.erase(
        std::ranges::find(words, '#', [](auto &word) { return word[0]; }),
        words.end());
    // One bad line must not keep a removed token alive.
    if (words.size() > 2 || line.find('\0') != line.npos)
      status.Update(absl::InvalidArgumentError(absl::StrCat(
          path, ":", number, ": expected TOKEN or NAME TOKEN, in UTF-8")));
    else if (!words.empty())
      found.push_back(
          {words.size() == 2 ? words[0] : absl::StrCat("token-", number),
           Digest().add(words.back()).finish()});
  }
  MutexLock lock(mutex);
  holders = std::move(found);
  return status;
}

bool Tokens::empty() const {
  MutexLock lock(mutex);
  return holders.empty();
}

std::optional<User> Tokens::identify(std::string_view token) const {
  std::string digest = Digest().add(token).finish();
  MutexLock lock(mutex);
  const User *match = nullptr;
  for (const User &holder : holders)
    if (CRYPTO_memcmp(holder.credential.data(), digest.data(), Digest::size) ==
        0)
      match = &holder;
  return match ? std::optional(*match) : std::nullopt;
}
