//===- State.c - A model's variables --------------------------------------===//

#include "passes/codegen/Library/Runtime/Instance.h"

int usleep(unsigned);
uintptr_t pthread_self(void);

char *readState(Instance *instance, char *ownState) {
  return isPlain(instance) ? ownState : instance->state;
}

char *changeState(Instance *instance, char *ownState) {
  if (!isPlain(instance))
    instance->hasChangedState = true;
  return readState(instance, ownState);
}

/// Repeats `pattern` until `bytes` are written.
NO_INLINE void fill(char *target, uint64_t bytes, const char *pattern,
                    uint64_t patternBytes) {
  __builtin_memcpy(target, pattern, patternBytes);
  for (uint64_t done = patternBytes; done < bytes; done *= 2)
    __builtin_memcpy(target + done, target,
                     done < bytes - done ? done : bytes - done);
}

//===----------------------------------------------------------------------===//
// The lock on the object's own state
//===----------------------------------------------------------------------===//

// A pthread_mutex_t differs between systems. The lock is recursive, since a
// function in C that the model calls may call the model.
static uintptr_t lockOwner;
static uint64_t lockDepth;
static bool isOwnStateReady;

NO_INLINE void lock(char *ownState, Initializer *initialize) {
  uintptr_t self = pthread_self(), owner = 0;
  while (!__atomic_compare_exchange_n(&lockOwner, &owner, self, false,
                                      __ATOMIC_ACQUIRE, __ATOMIC_RELAXED) &&
         owner != self) {
    owner = 0;
    usleep(50);
  }
  ++lockDepth;
  if (!isOwnStateReady)
    initialize(ownState);
  isOwnStateReady = true;
}

NO_INLINE void unlock(void) {
  if (--lockDepth == 0)
    __atomic_store_n(&lockOwner, 0, __ATOMIC_RELEASE);
}
