//===- ToolCommand.h - The command line of an upstream tool -----*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_TOOLCOMMAND_H
#define MLIRD_WORKER_PROCESS_TOOLCOMMAND_H

#include "mlird/v1/compile.pb.h"

#include "llvm/ADT/Twine.h"

namespace mlird {

class Job;

/// Prepares the job for LLVM's option parser, and returns the `argv` for it.
/// Finishes the job if it has a flag that no job may use. The summary says
/// `no_output` until the caller clears that.
std::vector<char *> beginCommand(Job &job);

/// Prints the reason after the program's name, and fails the job.
[[noreturn]] void refuseCommand(Job &job, const llvm::Twine &reason);

/// `flag` is without its dashes.
bool hasFlag(const v1::OptCommand &command, llvm::StringRef flag);

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_TOOLCOMMAND_H
