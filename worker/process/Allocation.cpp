//===- Allocation.cpp - Why an allocation failed --------------------------===//

// With assertions off, a bad cast or a null attribute often shows first as a
// list with billions of elements. More memory would not help that job, and its
// user needs the stack trace.

#include "worker/process/Allocation.h"

#include "worker/process/Job.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <malloc.h>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

using namespace mlird;

/// No machine has as much. It is a pointer or a negative number taken as a
/// size.
static constexpr uint64_t impossibleBytes = uint64_t(1) << 46;

/// A list of elements may be larger than the tensor that it is made from, but
/// not by this factor.
static constexpr uint64_t maxListGrowth = 64;

static void *noteIfRefused(void *block, size_t bytes) {
  if (Job *job = block ? nullptr : Job::getCurrent())
    job->getRefusedBytes() = bytes;
  return block;
}

// The handlers are not told the size, so the linker leads calls through these.
// A shared MLIR goes around them, and any failure counts as a lack of memory.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t bytes);
void *__real_aligned_alloc(size_t alignment, size_t bytes);

void *__wrap_malloc(size_t bytes) {
  return noteIfRefused(__real_malloc(bytes), bytes);
}
void *__wrap_calloc(size_t count, size_t size) {
  return noteIfRefused(__real_calloc(count, size),
                       llvm::SaturatingMultiply(count, size));
}
void *__wrap_realloc(void *block, size_t bytes) {
  return noteIfRefused(__real_realloc(block, bytes), bytes);
}
void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
  return noteIfRefused(__real_aligned_alloc(alignment, bytes), bytes);
}
}
// NOLINTEND(readability-identifier-naming)

void mlird::endOutOfMemory() {
  Job::getCurrent()->getCrashPage().cause = CrashPage::Cause::OutOfMemory;
  _exit(EXIT_FAILURE);
}

[[noreturn]] static void endAfterRefusal(uint64_t senselessBytes) {
  uint64_t bytes = Job::getCurrent()->getRefusedBytes();
  if (bytes < senselessBytes)
    endOutOfMemory();
  llvm::errs() << "the compiler asked for " << bytes
               << " bytes at once, which is out of all proportion to its "
                  "input and points to a bug\n";
  // The handler of the abort would take either for a lack of memory.
  errno = 0;
  Job::getCurrent()->getRefusedBytes() = 0;
  abort();
}

void mlird::installAllocationHandlers() {
  // Tensors come from `new`, and a short input can ask for a huge one.
  std::set_new_handler([] { endAfterRefusal(impossibleBytes); });
  // LLVM's lists come from `malloc`.
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    struct mallinfo2 heap = mallinfo2();
    endAfterRefusal(maxListGrowth * (heap.uordblks + heap.hblkhd +
                                     Job::getCurrent()->getRequestSize()));
  });
}

bool mlird::isShortOfMemory() {
  // A thread's stack fits in this, and its refusal is not noted.
  constexpr uint64_t someRoom = 16 << 20;
  uint64_t bytes =
      std::max<uint64_t>(Job::getCurrent()->getRefusedBytes(), someRoom);
  if (bytes >= impossibleBytes)
    return false;
  void *block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block == MAP_FAILED || munmap(block, bytes) != 0;
}
