//===- Parallelism.h - How many jobs a process can hold ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_PARALLELISM_H
#define MLIRD_CLIENT_COMMON_PARALLELISM_H

#include <cstddef>

namespace mlird::client {

/// Gives `jobs`, or fewer if this process may not open files for so many.
size_t fitToDescriptors(size_t jobs);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_PARALLELISM_H
