//===- Limits.cpp - What one job may use ----------------------------------===//

#include "server/job/Limits.h"

#include "proto/Status.h"
#include "proto/Text.h"

using namespace mlird::server;

std::string Limit::explain(const std::string &what) const {
  std::string amount = unit == Unit::Bytes     ? formatSize(value)
                       : unit == Unit::Seconds ? absl::StrCat(value, " s")
                                               : absl::StrCat(value);
  return absl::StrCat(what, ": the limit on ", subject, " is ", amount,
                      "; raise it with mlird-server ", flag);
}
