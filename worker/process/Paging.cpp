//===- Paging.cpp - Fewer page faults in a job ----------------------------===//

#include "worker/process/Paging.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

static constexpr uintptr_t hugePageSize = 2 << 20;

/// MADV_COLLAPSE, which came with Linux 6.1 and is not in glibc 2.36.
static constexpr int collapseAdvice = 25;

// Only a whole huge page can be mapped as one, and the end of the code is the C
// library, which every job runs. This empty section pads the code.
asm(".pushsection .text_padding, \"axR\"; .p2align 21; .popsection");

static void advise(uintptr_t start, uintptr_t end, int advice) {
  start = llvm::alignTo(start, hugePageSize);
  end = llvm::alignDown(end, hugePageSize);
  // A page that the kernel is reading or writing is busy for a moment.
  for (int tries = 0; start < end && tries < 3; ++tries)
    if (madvise(reinterpret_cast<void *>(start), end - start, advice) == 0 ||
        errno != EAGAIN)
      return;
}

/// A fork does not copy the page tables of code, so each job faults in what it
/// runs: hundreds of times with small pages, and tens with huge ones.
static int putCodeInHugePages(dl_phdr_info *program, size_t, void *) {
  for (const ElfW(Phdr) &segment :
       llvm::ArrayRef(program->dlpi_phdr, program->dlpi_phnum)) {
    uintptr_t start = program->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))
      advise(start, start + segment.p_filesz, collapseAdvice);
  }
  return 1; // The program comes first, and libraries are left alone.
}

static void leak(size_t size) {
  [[maybe_unused]] void *volatile neverFreed = malloc(size);
}

/// Each hole that a job filled would cost it a copy of the worker's page.
static void useUpFreeHeap() {
  // Another allocator is in use, such as a sanitizer's, which reports leaks.
  if (mallinfo2().arena == 0)
    return;
  constexpr size_t smallestChunk = 4 * sizeof(size_t);
  // mallinfo2 does not count the few chunks of each size in the thread's cache.
  constexpr size_t largestCachedSize = 1032, cachedPerSize = 7;
  for (size_t size = largestCachedSize; size >= 24; size -= 16)
    for (size_t i = 0; i < cachedPerSize; ++i)
      leak(size);
  malloc_trim(0);
  struct mallinfo2 heap = mallinfo2();
  for (size_t i = (heap.fordblks - heap.keepcost) / smallestChunk; i > 0; --i)
    leak(1);
}

void mlird::preparePagesForForking() {
  dl_iterate_phdr(putCodeInHugePages, nullptr);
  useUpFreeHeap();
  // A job is short-lived, so it keeps what it frees and grows in large steps.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_MMAP_THRESHOLD, 16 * hugePageSize);
  mallopt(M_TOP_PAD, 2 * hugePageSize);
}

void mlird::prepareJobHeap() {
  // Takes the heap past the next boundary, so that one fault brings in a huge
  // page for all that a small job allocates.
  void *filler = malloc(2 * hugePageSize);
  auto start = reinterpret_cast<uintptr_t>(filler);
  uintptr_t boundary = llvm::alignTo(start, hugePageSize);
  advise(boundary, boundary + hugePageSize, MADV_HUGEPAGE);
  [[maybe_unused]] void *volatile neverFreed =
      realloc(filler, boundary - start + 1);
}
