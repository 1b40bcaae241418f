//===- GivenInputs.h - What the command line says to call -------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_GIVENINPUTS_H
#define MLIRD_CLIENT_MLIRD_CHECK_GIVENINPUTS_H

#include "client/mlird/arguments/Arguments.h"
#include "client/mlird/values/Comparison.h"

namespace mlird::client {

/// How many of the files on the command line are standard input.
size_t countStandardInputs(const Arguments &arguments);

/// Reads --entry, --input, --expect and --calls. The error is AlreadyExists for
/// a mistake in those, and InvalidArgument for one in a file. An entry point
/// that is meant but cannot be called is put into `doubt`.
absl::StatusOr<Plan> planCalls(const Arguments &arguments,
                               const Description &description,
                               std::string &doubt);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_GIVENINPUTS_H
