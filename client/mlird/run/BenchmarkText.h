//===- BenchmarkText.h - What --benchmark prints ----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_RUN_BENCHMARKTEXT_H
#define MLIRD_CLIENT_MLIRD_RUN_BENCHMARKTEXT_H

#include "runner/Channel.h"

namespace mlird::client {

std::string formatCallTime(runner::Measurement measurement);

std::string formatSlowestNodes(const runner::Measurement &measurement);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_RUN_BENCHMARKTEXT_H
