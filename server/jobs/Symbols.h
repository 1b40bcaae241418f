//===- Symbols.h - Names for the addresses in a stack trace -----*- C++ -*-===//

#ifndef MLIRD_SERVER_JOBS_SYMBOLS_H
#define MLIRD_SERVER_JOBS_SYMBOLS_H

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace mlird::server {

/// Gives the demangled name of the function at each address of an ELF
/// file, or an empty string where there is none.
std::vector<std::string> findFunctions(int executable,
                                       std::span<const uint64_t> addresses);

} // namespace mlird::server

#endif // MLIRD_SERVER_JOBS_SYMBOLS_H
