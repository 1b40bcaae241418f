//===- WorkerEnvironment.h - An installed worker's variables ----*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_WORKERENVIRONMENT_H
#define MLIRD_SERVER_JOBS_WORKERENVIRONMENT_H

#include <string>
#include <vector>

namespace mlird::server {

/// Returns the few variables, as NAME=VALUE, with which `program` is started.
/// With `forInstrumentation`, they include those that the runtimes of coverage
/// and the sanitizers read. Whether it has one is not known before it runs.
std::vector<std::string> getWorkerEnvironment(const std::string &program,
                                              bool forInstrumentation);

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_WORKERENVIRONMENT_H
