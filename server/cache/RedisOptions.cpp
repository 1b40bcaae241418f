//===- RedisOptions.cpp - Which Redis, and how to use it ------------------===//

#include "server/cache/RedisOptions.h"

#include "support/FileDescriptor.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include <algorithm>

using namespace mlird;
using namespace mlird::server;

static absl::Status refuse(const char *reason) {
  return absl::InvalidArgumentError(absl::StrCat("--redis: ", reason));
}

static absl::StatusOr<std::string> decodePercents(absl::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += text[i];
      continue;
    }
    absl::string_view digits = text.substr(i + 1, 2);
    if (std::ranges::count_if(digits, absl::ascii_isxdigit) != 2)
      return refuse("a % in the user or password must be written as %25");
    decoded += absl::HexStringToBytes(digits);
    i += 2;
  }
  return decoded;
}

static absl::Status parseCredentials(absl::string_view text,
                                     RedisTarget &target) {
  std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits(':', 1));
  // A lone word is the password, as for redis-cli, unless a file has that.
  if (!absl::StrContains(text, ':') && target.passwordFile.empty())
    std::swap(parts.first, parts.second);
  MLIRD_ASSIGN_OR_RETURN(target.user, decodePercents(parts.first));
  MLIRD_ASSIGN_OR_RETURN(target.password, decodePercents(parts.second));
  if (!target.password.empty() && !target.passwordFile.empty())
    return refuse("the URL has a password, and so has --redis-password-file");
  return absl::OkStatus();
}

static absl::Status parseHostAndPort(absl::string_view text,
                                     RedisTarget &target) {
  size_t colon = text.rfind(':');
  if (colon != text.npos && !absl::EndsWith(text, "]")) {
    if (!absl::SimpleAtoi(text.substr(colon + 1), &target.port) ||
        target.port == 0 || target.port > UINT16_MAX)
      return refuse("the port must be a number from 1 to 65535");
    text = text.substr(0, colon);
  }
  bool isBracketed = absl::StartsWith(text, "[") && absl::EndsWith(text, "]");
  if (isBracketed)
    text = text.substr(1, text.size() - 2);
  auto isAllowed = [&](char c) {
    return absl::ascii_isalnum(c) ||
           absl::StrContains(isBracketed ? ":." : "-._", c);
  };
  if (text.empty() || !std::ranges::all_of(text, isAllowed))
    return refuse("the host must be a name, an IPv4 address or [IPv6 address]");
  target.host = std::string(text);
  return absl::OkStatus();
}

absl::StatusOr<RedisTarget> RedisTarget::parse(const RedisOptions &options) {
  absl::string_view rest = options.url;
  if (absl::StartsWith(rest, "rediss://"))
    return refuse("rediss:// (Redis over TLS) is not supported; use redis:// "
                  "on a private network or through a TLS tunnel");
  if (!absl::ConsumePrefix(&rest, "redis://"))
    return refuse("expected redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");

  RedisTarget target;
  target.passwordFile = options.passwordFile;
  // Taking the last @ keeps every part of a password out of the host's name.
  if (size_t at = rest.rfind('@'); at != rest.npos) {
    MLIRD_RETURN_IF_ERROR(parseCredentials(rest.substr(0, at), target));
    rest.remove_prefix(at + 1);
  }
  if (absl::StrContains(rest, '?'))
    return refuse("the URL takes no options after a ?");
  std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(rest, absl::MaxSplits('/', 1));
  MLIRD_RETURN_IF_ERROR(parseHostAndPort(parts.first, target));
  if (!parts.second.empty() &&
      !absl::SimpleAtoi(parts.second, &target.database))
    return refuse("the database must be a number");
  if (absl::StatusOr<std::string> found = target.getPassword(); !found.ok())
    return absl::InvalidArgumentError("--redis-password-file: " +
                                      messageOf(found.status()));
  return target;
}

absl::StatusOr<std::string> RedisTarget::getPassword() const {
  if (passwordFile.empty())
    return password;
  MLIRD_ASSIGN_OR_RETURN(std::string content, readFile(passwordFile));
  std::string_view text = withoutByteOrderMark(content);
  std::string line(text.substr(0, text.find_first_of("\r\n")));
  if (line.empty())
    return absl::InvalidArgumentError("'" + passwordFile +
                                      "' has no password on its first line");
  return line;
}

std::string RedisTarget::getName() const {
  return absl::StrCat(absl::StrContains(host, ':') ? "[" + host + "]" : host,
                      ":", port);
}
