//===- Verdict.cpp - What a check found -----------------------------------===//

#include "client/mlird/check/Verdict.h"

#include "absl/strings/str_join.h"

using namespace mlird;
using namespace mlird::client;

const char *Verdict::getName() const {
  if (kind == Kind::NotChecked)
    return "not-checked";
  return kind == Kind::Same ? "same" : "differs";
}

std::string Verdict::blame() const {
  if (kind != Kind::Differs)
    return "";
  if (other == Other::OptimizedCode)
    return "lower-to-llvm";
  return absl::StrJoin(suspects, ",", [](std::string *text, const Pass &pass) {
    *text += pass.name;
  });
}
