//===- Identity.h - Which code this process runs ----------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_IDENTITY_H
#define MLIRD_WORKER_PROCESS_IDENTITY_H

#include <cstdint>
#include <string>

namespace mlird {

/// A digest of the program and of every library that it has loaded.
std::string computeBuildId();

/// How far the program was moved from the addresses in its file.
uint64_t getLoadBias();

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_IDENTITY_H
