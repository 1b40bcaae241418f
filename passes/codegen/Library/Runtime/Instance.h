//===- Instance.h - What each object holds beside its model -------*- C -*-===//

// The build turns this folder into the LLVM dialect, and codegen-add-instances
// copies from that what a module needs. It serves every target, so it declares
// the C library's functions itself and uses no type whose layout differs.
//
// A call of PREFIX_NAME is "plain". It uses the object's own state, gets its
// results from malloc, and aborts if it fails. Its instance has no model and
// only lends memory, or is null if the code needs none.

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_RUNTIME_INSTANCE_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_RUNTIME_INSTANCE_H

#include "passes/codegen/Library/Tables.h"

#include <stdbool.h>
#include <stddef.h>

void *malloc(size_t);
void *calloc(size_t, size_t);
void free(void *);

#define NO_INLINE __attribute__((noinline))

enum {
  MessageBytes = 2048,
  /// There are four classes to each power of two, for blocks of up to 256 MiB.
  SizeClassCount = 4 * 26,
};

/// What lies in front of a buffer that is not part of the scratch memory.
typedef struct Block {
  struct Block *next, *previous;
  void *allocation;
  /// The number of the last call that took it.
  uint64_t call;
  uint32_t sizeClass;
  /// Whether the caller has it as an output.
  bool isLent;
} Block;

typedef void Initializer(char *state);
typedef void Task(void *context, int64_t index);
typedef void ParallelFor(void *pool, Task *task, void *context, int64_t count);

/// The scratch memory, the frame and the state follow it in one allocation.
typedef struct {
  /// Larger than any target's jmp_buf.
  char onFailure[1024];
  void *allocation;
  const int64_t *model;
  Initializer *initialize;
  char *frame, *state;

  /// The table and the structs of the call that is running.
  const int64_t *entry;
  void *inputs, *outputs;
  uint64_t call;
  int64_t isBusy, status;
  bool hasChangedState, needsReset;

  ParallelFor *parallelFor;
  void *pool;
  /// Null unless the pool is the instance's own.
  void (*stopPool)(void *pool);
  int64_t threadCount;

  /// The head of a ring of the blocks that are in use.
  Block used;
  /// The bytes in `idle`, those that this call has taken, and any call's most.
  uint64_t idleBytes, takenBytes, mostTakenBytes;
  Block *idle[SizeClassCount];

  char message[MessageBytes];
  _Alignas(BufferAlignment) char scratch[];
} Instance;

static inline bool isPlain(const Instance *instance) {
  return !instance || !instance->model;
}

static inline char *alignUp(char *address, uint64_t alignment) {
  return address + (-(uintptr_t)address & (alignment - 1));
}

/// Fails if another call has the instance, whose message must then be left.
static inline bool claim(Instance *instance) {
  if (!instance || __atomic_exchange_n(&instance->isBusy, 1, __ATOMIC_ACQUIRE))
    return false;
  instance->status = StatusOk;
  instance->message[0] = '\0';
  return true;
}

/// Ends what `claim` began, and gives the status.
static inline int unclaim(Instance *instance) {
  int status = instance->status;
  __atomic_store_n(&instance->isBusy, 0, __ATOMIC_RELEASE);
  return status;
}

// In Calls.c.
_Noreturn void fail(Instance *instance, int64_t status, const char *format,
                    int64_t a, int64_t b, int64_t c, int64_t d, int64_t e,
                    int64_t f);

// In Memory.c.
typedef enum { AllBlocks, BlocksOfThisCall, EarlierOutputs } Choice;
void *allocateOrFail(Instance *instance, uint64_t bytes, uint64_t room,
                     const char *subject);
void giveBack(Instance *instance, void *buffer);
void giveBackBlocks(Instance *instance, Choice choice);
void freeIdleBlocks(Instance *instance);
void endCall(Instance *instance);

// In Threads.c.
void dropThreads(Instance *instance);

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_RUNTIME_INSTANCE_H
