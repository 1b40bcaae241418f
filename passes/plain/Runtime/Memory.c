//===- Memory.c - Memory that starts and ends as the unset byte -----------===//

#include "passes/plain/Runtime/Runtime.h"

void *malloc(size_t);
void free(void *);

/// What lies in front of each allocation.
typedef struct Block {
  struct Block *next, *previous;
  void *allocation;
  uint64_t bytes;
  /// Points to the block itself while that is in use.
  struct Block *self;
} Block;

/// The head of a ring of the blocks that are in use.
static Block used;

__attribute__((noinline)) void *allocateAligned(uint64_t alignment,
                                                uint64_t bytes) {
  require(!(bytes >> ImpossibleSizeBits),
          "the sizes of a tensor are negative or far too large", 0, 0);
  if (alignment < BufferAlignment)
    alignment = BufferAlignment;
  char *allocation = malloc(sizeof(Block) + alignment + bytes);
  if (!allocation)
    fail(StatusOutOfMemory, "no memory for %lld bytes", bytes, 0, 0, 0, 0, 0);
  char *memory = allocation + sizeof(Block);
  memory += -(uintptr_t)memory & (alignment - 1);
  Block *block = (Block *)memory - 1;
  *block = (Block){used.next, &used, allocation, bytes, block};
  block->previous->next = block->next->previous = block;
  return __builtin_memset(memory, *unsetByte, bytes);
}

void *allocate(uint64_t bytes) { return allocateAligned(1, bytes); }

void *allocateZeros(uint64_t count, uint64_t size) {
  uint64_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes))
    bytes = UINT64_MAX;
  return __builtin_memset(allocate(bytes), 0, bytes);
}

__attribute__((noinline)) void deallocate(void *memory) {
  if (!memory)
    return;
  Block *block = (Block *)memory - 1;
  require(block->self == block,
          "the code frees memory twice, or memory that it did not allocate", 0,
          0);
  block->previous->next = block->next;
  block->next->previous = block->previous;
  // These writes are for code that still uses the memory, so they must stay.
  static void (*volatile const freeLater)(void *) = free;
  block->self = NULL;
  __builtin_memset(memory, *unsetByte, block->bytes);
  freeLater(block->allocation);
}

void deallocateAll(void) {
  for (Block *block = used.next, *next; block && block != &used; block = next) {
    next = block->next;
    free(block->allocation);
  }
  used.next = used.previous = &used;
}
