//===- Symbols.h - Names for the addresses in a stack trace -----*- C++ -*-===//

#ifndef MLIRD_SUPPORT_SYMBOLS_H
#define MLIRD_SUPPORT_SYMBOLS_H

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace mlird {

/// Gives the demangled name of the function at each address of an ELF
/// file, or an empty string where there is none.
std::vector<std::string> findFunctions(int executable,
                                       std::span<const uint64_t> addresses);

} // namespace mlird

#endif // MLIRD_SUPPORT_SYMBOLS_H
