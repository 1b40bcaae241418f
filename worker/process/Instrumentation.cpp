//===- Instrumentation.cpp - Sanitizers and coverage in a worker ----------===//

#include "worker/process/Instrumentation.h"

#include <sys/resource.h>

using namespace mlird;

// This library is built once, and a team chooses its flags later. Each of these
// is null unless its runtime is linked.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __asan_init();
[[gnu::weak]] void __hwasan_init();
[[gnu::weak]] void __lsan_init();
[[gnu::weak]] void __msan_init();
[[gnu::weak]] void __tsan_init();
[[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
// -fprofile-instr-generate
[[gnu::weak]] int __llvm_profile_write_file();
[[gnu::weak]] void __llvm_profile_reset_counters();
// --coverage
[[gnu::weak]] void __gcov_dump();
[[gnu::weak]] void __gcov_reset();
}
// NOLINTEND(readability-identifier-naming)

wire::Instrumentation mlird::findInstrumentation() {
  if (__asan_init || __hwasan_init || __lsan_init || __msan_init || __tsan_init)
    return wire::INSTRUMENTATION_SHADOW_MEMORY;
  if (__sanitizer_set_death_callback || __llvm_profile_write_file ||
      __gcov_dump)
    return wire::INSTRUMENTATION_LIGHT;
  return wire::INSTRUMENTATION_NONE;
}

bool mlird::setSanitizerCallback(void (*callback)()) {
  if (!__sanitizer_set_death_callback)
    return false;
  __sanitizer_set_death_callback(callback);
  return true;
}

void mlird::writeCoverage() {
  // The limit on a job's output is not meant for its profile.
  rlimit size;
  getrlimit(RLIMIT_FSIZE, &size);
  size.rlim_cur = size.rlim_max;
  setrlimit(RLIMIT_FSIZE, &size);
  // Each runtime says on standard error if it cannot write.
  if (__llvm_profile_write_file)
    __llvm_profile_write_file();
  if (__gcov_dump)
    __gcov_dump();
}

void mlird::resetCoverage() {
  if (__llvm_profile_reset_counters)
    __llvm_profile_reset_counters();
  if (__gcov_reset)
    __gcov_reset();
}
