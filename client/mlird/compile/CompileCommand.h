//===- CompileCommand.h - mlird compile -------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_COMPILECOMMAND_H
#define MLIRD_CLIENT_MLIRD_COMPILE_COMPILECOMMAND_H

#include "client/common/ReadFiles.h"
#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Returns the exit status.
int runCompile(const Arguments &arguments, const Configuration &configuration,
               const Client &client);

/// Where another command wants the result of a compile.
struct Destination {
  /// A regular file, open for writing.
  int descriptor;
  /// Whether diagnostics are printed only if the compile fails.
  bool isQuiet = false;
};

/// The same for one file, with no -o or --out-dir. It adds what it read to
/// `readFiles`.
int compileInto(Destination destination, const Arguments &arguments,
                const Configuration &configuration, const Client &client,
                ReadFiles &readFiles);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_COMPILECOMMAND_H
