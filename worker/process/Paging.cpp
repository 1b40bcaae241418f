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

static void advise(uintptr_t start, uintptr_t end, int advice) {
  start = llvm::alignTo(start, hugePageSize);
  end = llvm::alignDown(end, hugePageSize);
  if (start < end)
    madvise(reinterpret_cast<void *>(start), end - start, advice);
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

/// Each hole that a job filled would cost it a copy of the worker's page.
static void useUpFreeHeap() {
  constexpr size_t smallestChunk = 4 * sizeof(size_t);
  malloc_trim(0);
  struct mallinfo2 heap = mallinfo2();
  for (size_t i = (heap.fordblks - heap.keepcost) / smallestChunk; i > 0; --i) {
    [[maybe_unused]] void *volatile neverFreed = malloc(1);
  }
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
