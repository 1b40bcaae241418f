//===- Paging.h - Fewer page faults in a job --------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_PAGING_H
#define MLIRD_WORKER_PROCESS_PAGING_H

namespace mlird {

// A small job would spend more time on page faults than on compiling. All of
// this is advice, which a kernel without huge pages ignores.

/// For the worker, when it has finished starting up.
void preparePagesForForking();

/// For a job, while it waits for its request.
void prepareJobHeap();

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_PAGING_H
