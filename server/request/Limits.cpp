//===- Limits.cpp - What one job may use ----------------------------------===//

#include "server/request/Limits.h"

#include "support/Status.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

using namespace mlird;
using namespace mlird::server;

std::string server::getVariableName(std::string_view flag) {
  return absl::AsciiStrToUpper(absl::StrReplaceAll(
      std::string(flag), {{"--", "mlird_server_"}, {"-", "_"}}));
}

std::string Limit::explain(const std::string &what) const {
  std::string amount = unit == Unit::Bytes     ? formatSize(value)
                       : unit == Unit::Seconds ? absl::StrCat(value, " s")
                                               : absl::StrCat(value);
  std::string step = isPrivate
                         ? "run the command again with a higher " +
                               getVariableName(flag) + " in its environment"
                         : absl::StrCat("raise it with mlird-server ", flag);
  return absl::StrCat(what, ": the limit on ", subject, " is ", amount, "; ",
                      step);
}

Allotment Limits::allot(uint64_t grant) const {
  if (!sharesOutput || grant >= memory.value)
    return {grant, output.value};
  return {grant, uint64_t(double(output.value) * grant / memory.value)};
}
