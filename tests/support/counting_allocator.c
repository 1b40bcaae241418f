// Stands between compiled code and libc, by the linker's --wrap. It counts
// buffers, and aborts on a stray free or a write past the end. Fresh and freed
// memory is all ones, which is NaN or -1, so that reading it shows.

#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *__real_malloc(size_t size);
void __real_free(void *memory);

_Atomic int64_t live_buffers, allocation_count;
// The allocation with this number fails.
_Atomic int64_t failing_allocation = -1;

typedef struct {
  uint64_t mark, size;
} Header;

static const uint64_t live_mark = 0x6c69766520627566;

void *__wrap_malloc(size_t size) {
  if (allocation_count++ == failing_allocation)
    return NULL;
  Header *header = __real_malloc(sizeof(Header) + size + sizeof live_mark);
  if (!header)
    return NULL;
  *header = (Header){live_mark, size};
  char *memory = memset(header + 1, 0xFF, size);
  memcpy(memory + size, &live_mark, sizeof live_mark);
  ++live_buffers;
  return memory;
}

void *__wrap_calloc(size_t count, size_t size) {
  void *memory = __wrap_malloc(count * size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

// Frees `memory` if it is a live and undamaged buffer, and says whether it was.
int release(char *memory) {
  Header *header = (Header *)memory - 1;
  if (header->mark != live_mark ||
      memcmp(memory + header->size, &live_mark, sizeof live_mark) != 0)
    return 0;
  memset(header, 0xFF, sizeof(Header) + header->size);
  __real_free(header);
  --live_buffers;
  return 1;
}

void __wrap_free(void *memory) {
  if (memory && !release(memory))
    abort();
}

// Does what unloading would, which frees the memory that the PREFIX_NAME
// functions keep between calls. The files must be linked with -nostdlib, so
// that the model's are the only destructors.
void run_destructors(void) {
  extern const char __ehdr_start[] __attribute__((visibility("hidden")));
  void (**destructors)(void) = NULL;
  size_t count = 0;
  for (ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_FINI_ARRAY)
      destructors = (void *)(__ehdr_start + entry->d_un.d_ptr);
    if (entry->d_tag == DT_FINI_ARRAYSZ)
      count = entry->d_un.d_val / sizeof *destructors;
  }
  while (count)
    destructors[--count]();
}
