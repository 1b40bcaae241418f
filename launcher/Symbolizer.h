//===- Symbolizer.h - Reading a stranger's symbol table ---------*- C++ -*-===//

#ifndef MLIRD_LAUNCHER_SYMBOLIZER_H
#define MLIRD_LAUNCHER_SYMBOLIZER_H

#include "support/Status.h"

#include <span>

namespace mlird::launcher {

/// Prints the function at each of the decimal `addresses` of `program`, a line
/// each. A file that is made to harm the ELF reader or the demangler meets a
/// process with little memory and time and no rights, which this one becomes.
absl::Status printFunctions(const char *program, std::span<char *> addresses);

} // namespace mlird::launcher

#endif // MLIRD_LAUNCHER_SYMBOLIZER_H
