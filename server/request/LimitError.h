//===- LimitError.h - The error for a job past a limit ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_LIMITERROR_H
#define MLIRD_SERVER_REQUEST_LIMITERROR_H

#include "server/request/Limits.h"
#include "server/request/Reply.h"

namespace mlird::server {

inline v1::Diagnostic &failAtLimit(Reply &reply, const Limit &limit,
                                   const std::string &what) {
  v1::Diagnostic &error = reply.fail(v1::OUTCOME_LIMIT, limit.explain(what));
  error.set_code(getName(limit.code));
  return error;
}

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_LIMITERROR_H
