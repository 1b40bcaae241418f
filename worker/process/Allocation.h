//===- Allocation.h - Why an allocation failed ------------------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_ALLOCATION_H
#define MLIRD_WORKER_PROCESS_ALLOCATION_H

namespace mlird {

/// From now on, a failed allocation ends the current job: as out of memory, or
/// by `abort` if the size can only come from a bug.
void installAllocationHandlers();

/// Whether the current job lacks memory that it has good reason to want. It is
/// safe in a signal handler.
bool isShortOfMemory();

[[noreturn]] void endOutOfMemory();

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_ALLOCATION_H
