//===- Memory.c - The buffers of a call -----------------------------------===//

// Most buffers have a place in the scratch memory. Any other is a block, which
// the instance keeps afterwards, so that the next call finds its pages mapped.

#include "passes/codegen/Library/Runtime/Instance.h"

char *getScratch(Instance *instance) {
  return __builtin_assume_aligned(instance->scratch, BufferAlignment);
}

/// Takes `room` for a buffer of `bytes`. `subject` starts a failure's message.
NO_INLINE void *allocateOrFail(Instance *instance, uint64_t bytes,
                               uint64_t room, const char *subject) {
  bool isPossible = !(bytes >> ImpossibleSizeBits);
  void *memory = isPossible ? malloc(room) : NULL;
  if (!memory)
    fail(instance, isPossible ? StatusOutOfMemory : StatusCheckFailed,
         isPossible ? "%sno memory for %lld bytes"
                    : "%sthe sizes of a tensor are negative or far too large",
         (int64_t)subject, bytes, 0, 0, 0, 0);
  return memory;
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

static uint64_t getSizeClass(uint64_t bytes) {
  uint64_t last = bytes < 128 ? 127 : bytes - 1;
  uint64_t shift = 61 - __builtin_clzll(last);
  return 4 * shift + (last >> shift & 3);
}

static uint64_t getClassBytes(uint64_t sizeClass) {
  return (5 + sizeClass % 4) << sizeClass / 4;
}

NO_INLINE void *borrow(Instance *instance, uint64_t bytes,
                       const char *subject) {
  uint64_t sizeClass = getSizeClass(bytes);
  bool isKept = sizeClass < SizeClassCount;
  uint64_t room = isKept ? getClassBytes(sizeClass) : bytes;
  Block *block = isKept ? instance->idle[sizeClass] : NULL;
  if (block) {
    instance->idle[sizeClass] = block->next;
    instance->idleBytes -= room;
  } else {
    char *memory = allocateOrFail(
        instance, bytes, room + sizeof(Block) + BufferAlignment, subject);
    block = (Block *)alignUp(memory + sizeof(Block), BufferAlignment) - 1;
    block->allocation = memory;
    block->sizeClass = sizeClass;
    block->call = instance->call - 1;
  }
  if (isKept && block->call != instance->call)
    instance->takenBytes += room;
  block->call = instance->call;
  block->isLent = false;
  block->previous = &instance->used;
  block->next = instance->used.next;
  block->previous->next = block->next->previous = block;
  return block + 1;
}

NO_INLINE void giveBack(Instance *instance, void *buffer) {
  Block *block = (Block *)buffer - 1;
  block->previous->next = block->next;
  block->next->previous = block->previous;
  if (block->sizeClass >= SizeClassCount) {
    free(block->allocation);
    return;
  }
  block->next = instance->idle[block->sizeClass];
  instance->idle[block->sizeClass] = block;
  instance->idleBytes += getClassBytes(block->sizeClass);
}

NO_INLINE void giveBackBlocks(Instance *instance, Choice choice) {
  for (Block *block = instance->used.next; block != &instance->used;) {
    Block *next = block->next;
    bool isNew = block->call == instance->call;
    if (choice == AllBlocks ||
        (choice == BlocksOfThisCall ? isNew : block->isLent && !isNew))
      giveBack(instance, block + 1);
    block = next;
  }
}

NO_INLINE void freeIdleBlocks(Instance *instance) {
  for (Block **list = instance->idle; instance->idleBytes;) {
    Block *block = *list;
    if (!block) {
      ++list;
      continue;
    }
    *list = block->next;
    instance->idleBytes -= getClassBytes(block->sizeClass);
    free(block->allocation);
  }
}

/// Calls with other sizes leave blocks that may never fit again.
void endCall(Instance *instance) {
  if (instance->takenBytes > instance->mostTakenBytes)
    instance->mostTakenBytes = instance->takenBytes;
  if (instance->idleBytes > 2 * instance->mostTakenBytes)
    freeIdleBlocks(instance);
  instance->takenBytes = 0;
  ++instance->call;
}

//===----------------------------------------------------------------------===//
// Buffers that may outlive the call
//===----------------------------------------------------------------------===//

NO_INLINE void *allocate(Instance *instance, uint64_t bytes,
                         const char *subject) {
  return isPlain(instance)
             ? allocateOrFail(instance, bytes, bytes + !bytes, subject)
             : borrow(instance, bytes, subject);
}

NO_INLINE void release(Instance *instance, void *memory) {
  if (isPlain(instance))
    free(memory);
  else
    giveBack(instance, memory);
}

/// What the caller must free of a result of static size. Null for an instance,
/// whose caller has memory of its own.
NO_INLINE char *allocateResult(Instance *instance, uint64_t bytes,
                               const char *subject) {
  return isPlain(instance)
             ? allocateOrFail(instance, bytes, bytes + BufferAlignment, subject)
             : NULL;
}

/// Where to compute that result.
char *placeResult(char *allocation, char *otherwise) {
  return allocation ? alignUp(allocation, BufferAlignment) : otherwise;
}

/// Where that result is to lie, if it has been computed at `source`.
NO_INLINE char *moveResult(char *allocation, char *source, uint64_t bytes) {
  return allocation ? __builtin_memcpy(alignUp(allocation, BufferAlignment),
                                       source, bytes)
                    : source;
}
