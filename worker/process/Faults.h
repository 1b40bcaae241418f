//===- Faults.h - Leaving evidence of a crash -------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_FAULTS_H
#define MLIRD_WORKER_PROCESS_FAULTS_H

namespace mlird {

/// Does in the worker the lazy set-up that would be unsafe in a dying job.
void prepareFaultHandlers();

/// From now on, a fatal signal or a failed allocation leaves its cause and a
/// stack trace in the current job's crash page. In an unconfined job, a
/// sanitizer keeps the signals that it handles.
void installFaultHandlers();

/// Lets the handlers run on this thread after its stack has run out.
void installSignalStack();

/// If this errno is a fault of the server's machine, such as a full disk, ends
/// the current job at once. MLIR would report it as an error of the compile.
void endIfTrouble(int error);

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_FAULTS_H
