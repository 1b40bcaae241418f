//===- Reply.cpp - The answer to a request --------------------------------===//

#include "server/request/Reply.h"

#include "support/Text.h"

using namespace mlird;
using namespace mlird::server;

v1::Diagnostic &Reply::fail(v1::Outcome outcome, const std::string &message) {
  summary.mutable_result()->set_outcome(outcome);
  v1::Diagnostic &error = *summary.add_diagnostics();
  error.set_severity(v1::SEVERITY_ERROR);
  error.set_message(toValidUtf8(message));
  return error;
}

uint64_t Reply::getSize() const {
  uint64_t size = sizeof(Reply) + summary.SpaceUsedLong() + output.size() +
                  standardOutput.size() + standardError.size();
  for (const File &file : files)
    size += sizeof(File) + file.name.size() + file.content.size();
  return size;
}
